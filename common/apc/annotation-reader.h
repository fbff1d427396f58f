/* Decodes the annotation streams of a capture into events, and their counters into its facts. */
#pragma once

#include "capture/capture.h"

/* The capture must outlive the decoder. */
struct annotations *annotations_new(struct capture *capture);

/* Accepts NULL. */
void annotations_free(struct annotations *annotations);

/* The next piece of a client's stream. An empty one says that it has gone. */
void annotations_feed(struct annotations *annotations, int32_t source, struct slice bytes);

/* Whether one whole message, with its header, would be read or skipped without complaint. */
bool annotation_is_sound(struct slice message);

/* From now on only counters are kept, so that memory need not grow with the capture. */
void annotations_skip_text(struct annotations *annotations);

/* The events that have been fed and not dropped, in time order. They last until the next call. */
const struct event *annotations_collect(struct annotations *annotations, size_t *count);

/* Drops the first `count` of those. */
void annotations_drop(struct annotations *annotations, size_t count);

/*
 * Adds doubts about what was skipped. gatord passes other tools' data in such streams, but with
 * `only_annotations` that is a flaw.
 */
void annotations_doubt(const struct annotations *annotations, bool only_annotations,
		       struct doubts *doubts);
