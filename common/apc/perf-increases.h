/*
 * The counts that ride on gatord's samples only grow. This turns them into increments, for one
 * pass. It begins zeroed but for the delivery, which it borrows.
 */
#pragma once

#include "apc/reader-internal.h"

/* An inherited event has a count for each thread, which is then its owner. Others have none. */
#define NO_OWNER 0

struct increases {
	const struct delivery *delivery;
	VEC(struct track) tracks;
	VEC(uint64_t) counts;
	struct idmap track_by_event, count_by_owner; /* a place in those, plus one */
	struct idmap owner_by_stream, owner_by_tid;
	uint32_t owners;
	VEC(size_t) gaps; /* by core */
};

void increases_free(struct increases *increases);

/* Numbers the thread that a record is of. `stream_id` is 0 if the record does not say. */
uint32_t increases_owner(struct increases *increases, int32_t tid, uint64_t stream_id);

/* A thread was created, so whoever had that tid before is another. */
void increases_note_fork(struct increases *increases, int32_t tid);
void increases_note_gap(struct increases *increases, int32_t core);

/* Takes a MESSAGE_COUNTER whose value is all that the event `id` has counted, and delivers it. */
void increases_feed(struct increases *increases, struct message reading, uint64_t id,
		    uint32_t owner);
