/*
 * A capture as a filter leaves it: what every analysis works on. The view borrows its source and
 * its filter. It owns the threads and stacks that results point to, so it must outlive those.
 */
#pragma once

#include "capture/source.h"
#include "gator-dump/analysis/threads.h"

struct view {
	const struct event_source *source;
	const struct capture_facts *facts;
	const struct filter *filter;
	int64_t from, to; /* the filter's range, within the capture */
	struct threads threads;
	struct stacks stacks;
	struct doubts doubts; /* the capture's, and those that replays have met since */
};

/* Reads the source's thread events, so that threads can be chosen by their last names. */
void view_open(struct view *view, const struct event_source *source, const struct filter *filter);
void view_close(struct view *view);

/* For the replays that follow. */
void view_set_filter(struct view *view, const struct filter *filter);

static inline int64_t view_length(const struct view *view)
{
	return view->to - view->from;
}

static inline bool view_knows_idle(const struct view *view)
{
	return facts_cover_all_threads(view->facts) && threads_idle(&view->threads)->selected;
}

/* Damage may lie in a part of the capture that opening did not need to read. */
static inline bool view_is_complete(const struct view *view)
{
	return view->facts->complete && !doubts_count(&view->doubts, DOUBT_DAMAGE);
}

/* Whether the filter keeps what a thread did on a core. `thread` is NULL for what is nobody's. */
static inline bool view_has(const struct view *view, const struct thread *thread, int32_t core)
{
	return (!thread || thread->selected) && filter_has_core(view->filter, core);
}
