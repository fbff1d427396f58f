/*
 * All that the page draws over time. A lane is a run of intervals that do not overlap: one
 * thread's time in one state on one core, or one counter's values for one core and thread.
 */
#pragma once

#include "gator-dump/analysis/replay.h"

struct lanes {
	struct dump *dump;
	int64_t quantum; /* 0 keeps every interval; otherwise they are summed over bins this wide */
	VEC(struct lane *) all;
	struct idmap by_key;
	size_t size, limit; /* in bytes, once packed */
};

/* Reads the capture as often as it takes to find a quantum that fits in `most` bytes. */
void lanes_gather(struct lanes *lanes, struct dump *dump, size_t most);
void lanes_free(struct lanes *lanes);

/* Appends them as varints, in the order that page/lane.js reads. */
void lanes_pack(const struct lanes *lanes, struct buffer *out);
