/* How to make the runtime that generated some code write a map of it. */
#pragma once

#include "capture/source.h"

/* What is known of each process's runtime. A zeroed one is empty. */
struct runtimes {
	struct idmap by_pid;
	bool is_read;
};

/*
 * What to do, as in "run node with --perf-basic-prof", for the process that has this JIT map; or
 * NULL if none of its images is a known runtime. The first call may read the source's samples.
 */
const char *runtimes_remedy(struct runtimes *runtimes, const struct event_source *source,
			    const char *jit_map);
void runtimes_free(struct runtimes *runtimes);
