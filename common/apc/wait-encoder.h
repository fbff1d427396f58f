/*
 * Packs waits, wake-ups and strangers for the extras file. They are many and much alike, so a frame
 * spells out each stack and each name once, and from then on gives its number. A zeroed encoder is
 * ready, and owns the frame that it is filling.
 */
#pragma once

#include "apc/cookies.h"

struct wait_encoder {
	struct buffer messages;
	int64_t latest;
	struct intern stacks, names; /* that the frame has so far */
};

/* Returns the number of bytes that it added. */
size_t wait_encode(struct wait_encoder *waits, struct cookies *cookies, const struct event *event);

/* Appends the frame, unless it is empty, and begins another. */
void wait_encoder_drain(struct wait_encoder *waits, struct buffer *extras);
void wait_encoder_free(struct wait_encoder *waits);
