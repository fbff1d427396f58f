/* What a recording failed to keep. A zeroed one has lost nothing. */
#pragma once

#include "capture/event.h"

struct core_losses {
	uint64_t lost, throttled;
};

/* The stacks that were cut for one reason in one image. The strings outlive the losses. */
struct cut {
	const char *cause; /* one of the words that gator-stacks(7) lists */
	const char *image; /* of the outermost frame that was found */
	int64_t samples;
};

struct losses {
	bool is_uncounted; /* the counts have themselves been lost */
	VEC(struct core_losses) cores;

	/* A source also has the same losses as events, in time order, as far as it knows when. */
	VEC(struct event) timed;
	bool lacks_gaps; /* some that it cannot place may have been gaps */

	int64_t cut_stacks;   /* samples whose outer frames are missing */
	VEC(struct cut) cuts; /* the same samples, where the producer told them apart */
};

/* What one core lost in a range. */
struct range_losses {
	uint64_t lost, throttled;
	int64_t unknown_ns;
	size_t gaps;
	int64_t from, to; /* from the first gap's start to the last one's end */
};

/* Counts an EVENT_LOSS. */
void losses_add(struct losses *losses, const struct event *loss);

struct core_losses losses_total(const struct losses *losses);

/* How many of a loss's records came before a time. The counts of adjacent ranges add up. */
uint64_t loss_before(const struct event *loss, int64_t time);

/*
 * A gap's records are shared out in proportion to time. Those that have no time may have been lost
 * in any range, and count in all.
 */
struct range_losses losses_in_range(const struct losses *losses, int32_t core, int64_t from,
				    int64_t to);

void losses_free(struct losses *losses);
