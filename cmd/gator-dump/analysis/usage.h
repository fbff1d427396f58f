/*
 * How each thread spent its time. A time is -1 where the capture cannot know it. It is begun by
 * making its observer, and borrows the view.
 */
#pragma once

#include "gator-dump/analysis/durations.h"
#include "gator-dump/analysis/replay.h"

struct thread_usage {
	const struct thread *thread;
	int64_t samples, switches;
	int64_t time[SPAN_STATES];
	int64_t life; /* the sum of those, even if some cannot be told apart */
	struct quantiles runnable;
};

struct usage {
	const struct view *view;
	VEC(struct thread_usage) threads; /* at the end, the active ones, busiest first */
	VEC(struct durations) runnable;   /* by index, until the end */
	int64_t samples, switches;
	int64_t idle_ns, busy_ns;
};

struct observer usage_observer(struct usage *usage, const struct view *view);
void usage_free(struct usage *usage);
