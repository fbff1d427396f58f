/*
 * Puts a file's records in time order. perf writes a stretch of one core's ring and then of the
 * next, so the file is a series of sorted runs, which are merged. Memory follows their number, and
 * not that of the records. An order borrows the records. A zeroed one is empty.
 */
#pragma once

#include "gator-convert/perf/recording.h"

struct run {
	struct slice rest;   /* begins with one of the kernel's records */
	struct stamped next; /* of that one, but for its pointer */
	size_t number;       /* records of one time keep the file's order */
};

struct order {
	VEC(struct run) runs;
	uint64_t latest; /* the time of the last record added */
	bool was_loss;   /* that record */
	int32_t core;

	/* While merging */
	size_t begun;
	VEC(void *) heap;
	union record_room room;
};

void order_free(struct order *order);

/* Adds one of the kernel's records. Between two in a row there may only be others, whole. */
void order_add(struct order *order, struct slice record, const struct stamped *stamped);

/* The next record to be added does not follow the last in memory. */
static inline void order_break(struct order *order)
{
	order->latest = UINT64_MAX;
	order->was_loss = false;
}

/* Call it once all are added. The record lasts until the next call. Returns false at the end. */
bool order_next(struct order *order, const struct recording *recording, struct stamped *next);
