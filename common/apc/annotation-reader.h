/* Decodes the annotation streams of a capture into events, and their counters into its list. */
#pragma once

#include "apc/meta.h"

struct annotations *annotations_new(struct capture_meta *meta);
void annotations_free(struct annotations *annotations);

/* The next piece of a client's stream. An empty one says that it has gone. */
void annotations_feed(struct annotations *annotations, int32_t source, struct slice bytes);

/* Whether one whole message, with its header, would be read or skipped without complaint. */
bool annotation_is_sound(struct slice message);

/* Notes what was skipped, and returns the events in time order. */
const struct event *annotations_finish(struct annotations *annotations, size_t *count);
