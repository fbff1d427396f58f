/* How each thread and each core spent its time. A time is -1 where the capture cannot know it. */
#pragma once

#include "gator-dump/analysis/replay.h"

struct thread_usage {
	const struct thread *thread;
	int64_t samples, switches;
	int64_t time[SPAN_STATES];
	int64_t longest_runnable;
};

struct usage {
	struct dump *dump;
	VEC(struct thread_usage) threads; /* once finished, the active ones, busiest first */
	int64_t samples, switches;
	int64_t idle_ns, busy_ns;
};

struct observer usage_observer(struct usage *usage, struct dump *dump);
void usage_finish(struct usage *usage);
void usage_free(struct usage *usage);
