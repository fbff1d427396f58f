/*
 * A capture as a filter leaves it: what every analysis works on. The view borrows its source and
 * its filter. It owns the threads and stacks that results point to, so it must outlive those.
 */
#pragma once

#include "capture/source.h"
#include "gator-dump/analysis/measure.h"
#include "gator-dump/analysis/threads.h"

struct view {
	const struct event_source *source;
	const struct capture_facts *facts;
	const struct filter *filter;
	int64_t from, to;       /* the filter's range, within the capture */
	struct measure measure; /* of its profiles: samples, until its user puts another here */

	/* For idlers.h. Its user may set the first two, and the symbols are borrowed. */
	bool keeps_idlers;
	struct symbols *symbols;
	size_t idlers_left_out; /* of the latest result that they would have drowned */

	/* What all its replays so far have taken. Each takes a step for every event and thread. */
	uint64_t steps, bytes_read;

	struct threads threads;
	struct stacks stacks;
	struct doubts doubts; /* the capture's for the first filter, and those met since */
};

/* Reads the source's thread events, so that threads can be chosen by their last names. */
void view_open(struct view *view, const struct event_source *source, const struct filter *filter);
void view_close(struct view *view);

/* For the replays that follow. */
void view_set_filter(struct view *view, const struct filter *filter);

bool view_has_any_thread(const struct view *view);

static inline int64_t view_length(const struct view *view)
{
	return view->to - view->from;
}

static inline bool view_knows_idle(const struct view *view)
{
	return facts_cover_all_threads(view->facts) && threads_idle(&view->threads)->selected;
}

static inline bool view_is_kernels(const struct view *view, const struct thread *thread)
{
	return thread->in_kernel && !view->facts->no_programs;
}

/* Damage may lie in a part of the capture that opening did not need to read. */
static inline bool view_is_complete(const struct view *view)
{
	return view->facts->complete && !doubts_count(&view->doubts, DOUBT_DAMAGE);
}

/* What was lost in the view's range and cores. Each is -1 if it is not known. */
struct view_losses {
	int64_t lost, throttled, unknown_ns;
};

struct view_losses view_losses(const struct view *view);

static inline bool view_has_all_threads(const struct view *view)
{
	return facts_cover_all_threads(view->facts) && !filter_chooses_threads(view->filter);
}

/* Whether a counter takes in more than the threads that the view is about. */
static inline bool view_is_machine_wide(const struct view *view,
					const struct capture_counter *counter)
{
	return counter->is_machine_wide && !view_has_all_threads(view);
}

/* Whether the filter keeps what a thread did on a core. `thread` is NULL for what is nobody's. */
static inline bool view_has(const struct view *view, const struct thread *thread, int32_t core)
{
	return (!thread || thread->selected) && filter_has_core(view->filter, core);
}
