/*
 * Reads backtrace frames as sample events. They are most of a capture, so this passes over the
 * frames outside the query's range, works in batches, and decodes a stack that repeats only once.
 */
#pragma once

#include "apc/reader-internal.h"
#include "apc/stack-cache.h"

#define SAMPLE_BATCH 32

/*
 * What the cores share during one pass. It begins zeroed but for `delivery` and `query`, which it
 * borrows for the pass.
 */
struct sample_reader {
	const struct delivery *delivery;
	const struct event_query *query;
	location_list frames; /* of the sample that is being delivered */

	/* A body that is new often has callers that are not. */
	struct stack_cache bodies, callers;
};

/* Some samples of one frame, which point into its decoder. A zeroed batch is empty. */
struct sample_batch {
	size_t next, count;
	struct batched_sample {
		uint64_t offset;
		int64_t time;
	} samples[SAMPLE_BATCH];
	struct stack_key bodies[SAMPLE_BATCH];
};

void sample_reader_free(struct sample_reader *reader);

/* The first of a stream's frames that the query needs. */
size_t sample_reader_first_frame(const struct sample_reader *reader,
				 const struct frame_stream *stream);

/* Replaces the batch with the frame's next samples. Returns false if it has no more. */
bool sample_batch_fill(struct sample_batch *batch, const struct sample_reader *reader,
		       struct decoder *decoder);

/* Takes the next sample off the batch. Damage gives up the rest of the batch and of the frame. */
void sample_batch_deliver(struct sample_batch *batch, struct sample_reader *reader,
			  struct decoder *decoder);
