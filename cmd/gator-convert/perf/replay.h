/*
 * Turns a recording's records, in time order, into a capture's events. It owns its parts, and
 * borrows the file, the options and the capture. A zeroed one can be freed.
 */
#pragma once

#include "gator-convert/perf/file.h"
#include "gator-convert/perf/images.h"
#include "gator-convert/perf/kernel.h"
#include "gator-convert/perf/measures.h"
#include "gator-convert/perf/stacks.h"
#include "gator-convert/perf/waits.h"

/* A thread that perf found running when it began. */
struct existing_thread {
	int32_t pid, tid;
	char name[16];
};

struct replay {
	const struct perf_file *file;
	struct capture *capture;
	struct event_sink sink; /* the owner sets it before the first record */

	struct recorded_images *images;
	struct recorded_kernel kernel;
	struct measures measures;
	struct switches switches;
	struct waits waits;
	struct stack_finder stacks;
	struct tracker *tracker;

	uint64_t start; /* perf's time at the capture's zero */
	bool has_begun; /* perf's account of what existed is over */
	VEC(struct existing_thread) existing;
	uint64_t records, unparsed;
};

/* Adds the counters to the capture. The replay must then stay where it is. */
void replay_init(struct replay *replay, const struct perf_file *file, const struct options *options,
		 struct capture *capture);
void replay_free(struct replay *replay);

void replay_take(struct replay *replay, const struct stamped *stamped);
void replay_finish(struct replay *replay);

/* The images that the events name. */
static inline const struct intern *replay_images(const struct replay *replay)
{
	return tracker_tasks(replay->tracker)->namer.images;
}
