/*
 * All that the page draws over time. A lane is a run of intervals that do not overlap: one
 * thread's time in one state on one core, or one counter's values for one core and thread. The
 * lanes borrow the view. Begin with the observer, replay, and then pack.
 */
#pragma once

#include "gator-dump/analysis/replay.h"

struct lanes {
	const struct view *view;
	int64_t finest;  /* the least quantum */
	int64_t quantum; /* 0 keeps every interval; otherwise those within this time are merged */
	VEC(struct lane *) all;
	struct idmap by_key;
	size_t size, limit; /* in bytes, once packed */
};

/* Whenever the lanes outgrow `limit` they are coarsened, so one pass is enough. */
struct observer lanes_observer(struct lanes *lanes, const struct view *view, int64_t finest,
			       size_t limit);
void lanes_free(struct lanes *lanes);

/* Appends them as varints, in the order that page/lane.js reads. */
void lanes_pack(struct lanes *lanes, struct buffer *out);
