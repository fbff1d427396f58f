/* The longest stretches that threads spent in one state off the cores, and who held the cores. */
#pragma once

#include "gator-dump/analysis/replay.h"

#define ANY_WAIT SPAN_RUNNING

/* As options and reports spell them. */
extern const char *const span_state_names[SPAN_STATES];

/* A span that is kept, with its wait. It borrows the view's threads and stacks. */
struct stall {
	enum span_state state;
	int32_t core;
	int64_t start, end;
	struct wait wait;

	struct holding holding; /* of the core; for a sleep, between its wake-up and its run */
};

typedef VEC(struct stall) stall_list;

/* Takes what an observer that needs waits is told. */
struct stall stall_of(const struct span *span, enum span_state state);

static inline int64_t stall_length(const struct stall *stall)
{
	return stall->end - stall->start;
}

/* Whether a wait was in a state for longer than a span shows, or than the capture knows. */
bool wait_goes_beyond(const struct wait *wait, enum span_state state, int64_t start, int64_t end);

static inline bool stall_is_cut(const struct stall *stall)
{
	return wait_goes_beyond(&stall->wait, stall->state, stall->start, stall->end);
}

struct stall_search {
	enum span_state state; /* or ANY_WAIT */
	size_t limit;
	bool wants_whole; /* the range only chooses and ranks them, and does not cut them */

	bool wants_trigger; /* only the wait that set off the snapshot */

	/* Unless this is negative, the nearest come first, and only those at it have holders. */
	int64_t near;
};

/* At the end of the replay `found` has them, the longest first. The caller frees it. */
struct observer stalls_observer(stall_list *found, struct view *view, struct stall_search search);

static inline void stalls_find(stall_list *found, struct view *view, struct stall_search search)
{
	replay_for(view, stalls_observer(found, view, search));
}
