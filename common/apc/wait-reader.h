/*
 * Reads the waits, wake-ups and strangers in the extras file, which are in time order, for one
 * pass. It borrows the delivery and the query.
 */
#pragma once

#include "apc/reader-internal.h"

struct wait_reader {
	const struct delivery *delivery;
	const struct event_query *query;
	int64_t time; /* of the next event; INT64_MAX after the last */

	size_t next_frame;
	struct buffer bytes;
	struct cursor in;

	/* What the frame has spelt out so far. */
	VEC(struct known_stack) stacks;
	location_list frames; /* of them all */
	string_list names;
	struct pool pool;
};

/* If the query does not want such events, there are none. */
void wait_reader_begin(struct wait_reader *waits, const struct delivery *delivery,
		       const struct event_query *query);

/* Emits the next event, and advances. Damage gives up the rest of its frame. */
void wait_reader_deliver(struct wait_reader *waits);

/* For a reader that had run out: goes on with the frames that have been indexed since. */
void wait_reader_resume(struct wait_reader *waits);

void wait_reader_free(struct wait_reader *waits);
