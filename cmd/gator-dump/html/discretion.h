/* The page may be passed on, so it tells nothing of a thread that the filter leaves out. */
#pragma once

#include "gator-dump/analysis/view.h"

/* `thread` may be NULL. */
static inline bool page_may_name(const struct view *view, const struct thread *thread)
{
	return !thread || thread->selected || thread_is_idle(thread) ||
	       !filter_chooses_threads(view->filter);
}
