/* Turns events into the frames of protocol 23, in memory. */
#pragma once

#include "capture/facts.h"
#include "util/buffer.h"

/* Both arguments must outlive the encoder. */
struct apc_encoder *apc_encoder_new(const struct capture_facts *facts, const struct intern *images);
/* Accepts NULL. What has not been drained is dropped. */
void apc_encoder_free(struct apc_encoder *encoder);

/*
 * Events should come in time order. One that is a little late takes its stream's latest time.
 * The protocol has no place for losses. A gap becomes a switch to the idle thread, so that a reader
 * who knows no better does not give it to the thread that ran last.
 */
void apc_encode(struct apc_encoder *encoder, const struct event *event);

/* Passes on a piece of an annotation client's stream. An empty piece says that it has gone. */
void apc_encode_external(struct apc_encoder *encoder, int32_t source, struct slice bytes);
int32_t apc_encoder_new_client(struct apc_encoder *encoder);

/* Points to the count of bytes that are encoded and not yet drained, until the encoder is freed. */
const size_t *apc_encoder_pending(const struct apc_encoder *encoder);

/* No more switches will come, so what waits for one is encoded. */
void apc_encoder_end(struct apc_encoder *encoder);

/*
 * Appends all that is pending as whole frames, with each name before its first use. Charges and
 * waits go to `extras`, for the file of that name.
 */
void apc_encoder_drain(struct apc_encoder *encoder, struct buffer *out, struct buffer *extras);

void apc_encode_summary(const struct capture_facts *facts, struct buffer *out);
