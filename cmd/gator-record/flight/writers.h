/*
 * The children that write snapshots. Each has the recorder's memory as it was at the fork, so
 * recording goes on however slow the disk is. It begins zeroed but for its first three fields,
 * which it borrows.
 */
#pragma once

#include "gator-record/flight/control.h"
#include "gator-record/flight/snapshot.h"

struct writers {
	struct recorder *recorder;
	struct history *history;
	const struct snapshot_setup *setup;

	VEC(struct writer) busy;
	int64_t written, automatic; /* snapshots; the latter are those that triggers have used up */
};

bool writers_can_start(const struct writers *writers);

/*
 * Begins a snapshot that ends at `now`, which must be a tick. It takes over the occasions, of which
 * the first is the earliest, and in the end prints the path or the failure, and answers them.
 */
void writers_start(struct writers *writers, occasion_list occasions, int64_t now);

/* After a SIGCHLD. */
void writers_reap(struct writers *writers);

/* Waits for all of them, and leaves nothing to free. */
void writers_await(struct writers *writers);
