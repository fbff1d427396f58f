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

/*
 * Adds doubts about what was skipped, and returns the events in time order, which the decoder
 * owns. gatord passes other tools' data in such streams, but with `only_annotations` that is a
 * flaw.
 */
const struct event *annotations_finish(struct annotations *annotations, bool only_annotations,
				       size_t *count);
