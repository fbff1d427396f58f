/* Lets only a greeting and whole, sound messages through from a client to the capture. */
#pragma once

#include "util/buffer.h"

/* Each client has one. It begins zeroed, and the caller frees `pending`. */
struct sieve {
	struct buffer pending; /* the caller appends what arrives */
	bool greeted, is_rubbish;
	uint32_t skip;    /* the rest of a message that is too long */
	size_t oversized; /* how many of those there were */
};

/* Moves what may be stored to `accepted`. Nothing passes once the stream has proved rubbish. */
void sieve_filter(struct sieve *sieve, struct buffer *accepted);
