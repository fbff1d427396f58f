/* Turns the probe's frames into rows on the capture's clock, whose row 0 is at time zero. */
#pragma once

#include "apc/energy.h"
#include "gator-record/energy/probe-port.h"

struct probe_frames {
	const struct energy_layout *layout;
	struct buffer rows; /* the caller writes them out, and resets the size */
	int64_t next_row;   /* negative for frames from before the capture */
	int64_t gaps, missing;
	bool lost_framing; /* nothing more can be read, and rows from next_row on are false */

	int64_t sound_rows; /* a frame is known to be whole when the next follows in sequence */
	struct buffer partial;
	bool started;
	uint16_t expected;
	uint32_t values[PROBE_CHANNELS * ENERGY_FIELDS]; /* the last row, little-endian */
	int64_t least_lag, window_end, surplus;
};

/* A sequence number, and a value for each column. */
static inline size_t probe_frame_size(const struct energy_layout *layout)
{
	return sizeof(uint16_t) * (1 + layout->count);
}

/*
 * Borrows the layout until it is freed. `started` is when the probe began, on the capture's clock.
 */
void probe_frames_init(struct probe_frames *frames, const struct energy_layout *layout,
		       int64_t started);
void probe_frames_free(struct probe_frames *frames);

/* Takes bytes that had arrived by `now`. */
void probe_frames_feed(struct probe_frames *frames, struct slice bytes, int64_t now);
