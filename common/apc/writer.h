/*
 * Writes a capture: its XML first, then whole frames, so that it is valid at every moment. The
 * writer owns its buffered frames and the data file's descriptor, but not the directory.
 */
#pragma once

#include "apc/encoder.h"
#include "apc/output.h"
#include "capture/capture.h"

/*
 * All three arguments must outlive the writer. It heeds the capture's buffer mode, counts losses
 * and coverage in the capture, and records there how the writing ended.
 */
struct apc_writer *apc_writer_new(const struct apc_output *output, struct capture *capture,
				  const struct intern *images);
/* Accepts NULL. Frames that are still buffered are dropped. */
void apc_writer_free(struct apc_writer *writer);

/* Writes the XML files, and the summary frame from the clocks in the facts. */
int apc_writer_start(struct apc_writer *writer, struct error *error);

/* These cannot fail. After a failed write they drop what comes, and the next flush says why. */
void apc_write(struct apc_writer *writer, const struct event *event);
struct event_sink apc_writer_sink(struct apc_writer *writer);
int32_t apc_writer_new_client(struct apc_writer *writer);
void apc_write_external(struct apc_writer *writer, int32_t source, struct slice bytes);

/* When streaming, appends what is buffered. Brings the side file up to date. */
int apc_writer_flush(struct apc_writer *writer, struct error *error);

/* Whether a store-and-forward buffer has no room for more, or a write has failed. */
bool apc_writer_is_full(const struct apc_writer *writer);

/* Bytes of frames, both written and buffered. */
uint64_t apc_writer_size(const struct apc_writer *writer);

/* Writes the remaining frames, and gives up the room kept for the files that others add. */
int apc_writer_end_data(struct apc_writer *writer, struct error *error);

/* Writes the XML files again, as the capture now stands, and marks the capture complete. */
int apc_writer_finish(struct apc_writer *writer, struct error *error);
