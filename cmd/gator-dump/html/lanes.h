/*
 * What the page draws over time, apart from the lives. A lane is a run of intervals that do not
 * overlap: a core's gaps, one counter's values for one core and thread, or one thread's time in one
 * state on one core. The lanes borrow the view. Begin with an observer, replay, and then pack.
 */
#pragma once

#include "gator-dump/analysis/series.h"

/* A lane's source is a mode, a gap, a thread's state, or a counter. */
#define STATE_SOURCE(state)   ((uint32_t)ACTIVITY_RUNNING + (state))
#define COUNTER_SOURCE(index) (STATE_SOURCE(SPAN_STATES) + (index))

struct lanes {
	const struct view *view;
	int64_t finest;  /* the least quantum */
	int64_t quantum; /* 0 keeps every interval; otherwise those within this time are merged */
	VEC(struct lane *) all;
	struct idmap by_key;
	size_t size, limit;         /* in bytes, once packed */
	VEC(int64_t) last_readings; /* by counter: the end of its latest amount, even of nothing */
};

/*
 * The first gathers the counters and the gaps, and the second the threads' time. Whenever the lanes
 * outgrow `limit` they are coarsened, so one pass is enough. The second's are coarse from the
 * start.
 */
struct observer lanes_counter_observer(struct lanes *lanes, const struct view *view, int64_t finest,
				       size_t limit);
struct observer lanes_schedule_observer(struct lanes *lanes, const struct view *view,
					int64_t finest, size_t limit);
void lanes_free(struct lanes *lanes);

/* Appends them as varints, in the order that page/lane.js reads. Zeroed lanes are none. */
void lanes_pack(struct lanes *lanes, struct buffer *out);
