/* Something that calls for a snapshot. */
#pragma once

#include "util/vec.h"

struct occasion {
	const char *trigger; /* lasts as long as the recorder */
	char cause[200];     /* a clause that says what happened */
	int64_t time;
	int32_t tid;       /* whose marker it gets */
	bool is_stall;     /* of that thread */
	int client;        /* a descriptor that waits for the answer, or -1 */
	bool is_automatic; /* from --trigger, so --hold-off and --max-snapshots limit it */
};

typedef VEC(struct occasion) occasion_list;

struct occasion_sink {
	/* Returns whether it will get a snapshot. */
	bool (*take)(void *context, const struct occasion *occasion);
	void *context;
};
