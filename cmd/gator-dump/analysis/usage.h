/*
 * How each thread spent its time. A time is -1 where the capture cannot know it. Begin with the
 * observer, replay, and then finish. It borrows the view.
 */
#pragma once

#include "gator-dump/analysis/replay.h"

struct thread_usage {
	const struct thread *thread;
	int64_t samples, switches;
	int64_t time[SPAN_STATES];
	int64_t longest_runnable;
};

struct usage {
	const struct view *view;
	VEC(struct thread_usage) threads; /* once finished, the active ones, busiest first */
	int64_t samples, switches;
	int64_t idle_ns, busy_ns;
};

struct observer usage_observer(struct usage *usage, const struct view *view);
void usage_finish(struct usage *usage);
void usage_free(struct usage *usage);
