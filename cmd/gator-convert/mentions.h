/*
 * What the records that switch nothing call their threads and wakers. Such a name may as well be a
 * semaphore's or an interrupt's, so it is looked up once the whole log has been read, and never
 * makes a thread. A zeroed table is empty, and it owns copies of the texts.
 */
#pragma once

#include "capture/event.h"
#include "gator-convert/threads.h"

struct mention {
	bool is_born; /* a record tells of its creation */

	/* After mentions_resolve() */
	uint32_t thread; /* or THREAD_NONE */
	struct waker waker;
};

struct mentions {
	struct intern texts;
	VEC(struct mention) all;
};

void mentions_free(struct mentions *mentions);

/* Returns the text's index, or THREAD_NONE if it stands for nothing or there are too many. */
uint32_t mentions_add(struct mentions *mentions, struct slice text);

/* Finds the threads, which have their tids, and marks those that are born. `mark` is the log's
 * decimal mark, or 0. */
void mentions_resolve(struct mentions *mentions, struct log_threads *threads, char mark);
