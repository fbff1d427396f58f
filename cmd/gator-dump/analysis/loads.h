/* How each core spent its time. It is begun by making its observer, and borrows the view. */
#pragma once

#include "gator-dump/analysis/replay.h"

/* A time is -1 where the capture cannot know it. */
struct core_load {
	int32_t core;
	int64_t running_ns, user_ns, system_ns, idle_ns;
	int64_t unknown_ns; /* in gaps */
};

struct loads {
	const struct view *view;
	VEC(struct core_load) cores; /* at the end, those that the filter keeps */
	bool is_polled;              /* their times come from counters, for want of switches */
};

struct observer loads_observer(struct loads *loads, const struct view *view);
void loads_free(struct loads *loads);
