/* Writes the end of a flight recorder's history as a capture. */
#pragma once

#include "gator-record/flight/occasion.h"
#include "gator-record/history/history.h"
#include "gator-record/recorder.h"

/* What all snapshots of one recording have in common. It borrows what it points to. */
struct snapshot_setup {
	char *pattern;                      /* for the output; it has @N */
	size_t early_doubts;                /* how many there were as the recording began */
	const struct energy_layout *energy; /* or NULL */
	const char *energy_meter;
};

/*
 * The recording must have ended, or seem to have, and its facts must have its duration. From then
 * on the recorder's capture, output and writer are the snapshot's, and the history is used up. So
 * only the last snapshot is written by the recorder itself, and each other by a child.
 *
 * A failure leaves nothing on the disk.
 */
int snapshot_write(struct recorder *recorder, struct history *history,
		   const struct snapshot_setup *setup, const struct occasion *occasion,
		   struct error *error);
