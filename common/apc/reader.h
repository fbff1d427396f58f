/* A .apc on disk, ours or gatord's, as a source of events. It never writes to the capture. */
#pragma once

#include "apc/description.h"
#include "apc/frames.h"
#include "capture/source.h"

/*
 * Learns all the facts. For a capture that does not state them, such as gatord's, that takes a
 * pass over it. One that is cut short or damaged still opens, and its doubts then say so.
 */
struct apc_reader *apc_reader_open(const char *path, struct error *error);

/* Accepts NULL. */
void apc_reader_close(struct apc_reader *reader);

/* These belong to the reader. The last two are for reports on the format itself. */
const struct event_source *apc_reader_source(const struct apc_reader *reader);
const struct apc_data *apc_reader_data(const struct apc_reader *reader);
const struct apc_layout *apc_reader_layout(const struct apc_reader *reader);
