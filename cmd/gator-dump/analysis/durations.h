/*
 * The spread of many durations, in memory that does not grow with their number. Those within 1% of
 * each other may be counted as one, the longest of them. A zeroed set is empty.
 */
#pragma once

#include "util/idmap.h"
#include "util/vec.h"

struct durations {
	VEC(struct duration_class) classes;
	struct idmap by_key; /* a place in those */
	int64_t count;
};

/* Each is a duration that occurred. With none, the first two are -1 and the last is 0. */
struct quantiles {
	int64_t median, p99, longest;
};

void durations_add(struct durations *durations, int64_t ns);

/* Frees the set. */
struct quantiles durations_finish(struct durations *durations);
