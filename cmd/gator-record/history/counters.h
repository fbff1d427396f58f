/*
 * The counters as they stood once the forgotten entries were over: each level, and when each
 * increment was last read. It begins zeroed but for the threads, which it borrows.
 */
#pragma once

#include "gator-record/history/threads.h"

struct past_counters {
	const struct past_threads *threads;
	struct idmap levels;   /* by counter, core and thread */
	struct idmap polls;    /* by counter and core */
	VEC(bool) has_threads; /* by counter: its values say whose they are */
};

void past_counters_free(struct past_counters *counters);

/* Takes any event. */
void past_counters_take(struct past_counters *counters, const struct event *event);

/* Forgets the levels of processes that have ended. The threads must be swept first. */
void past_counters_sweep(struct past_counters *counters);

/* Says each level again as of time zero. */
void past_counters_tell(const struct past_counters *counters, const struct event_sink *sink);

/*
 * Takes the readings that follow, in turn. Returns the part of each that came from `start` on,
 * which for an increment is shared out as a report on a range does it.
 */
int64_t past_counters_trim(struct past_counters *counters, const struct event *reading,
			   int64_t start);
