/* Reads a capture, ours or gatord's, as events. It never writes to the capture. */
#pragma once

#include "apc/frames.h"
#include "apc/meta.h"

#define EVENT_BIT(kind) (1U << (kind))
#define ALL_EVENTS      (~0U)

/* The counter values in energy/, which are many and belong to no thread. They come last. */
#define ENERGY_EVENTS (1U << 31)

/* A capture that is cut short or damaged still opens; its notes then say so. */
struct apc_reader *apc_reader_open(const char *path, struct error *error);
void apc_reader_close(struct apc_reader *reader);

/*
 * One streaming pass, which may be repeated. Threads, switches and samples come in time order
 * across all cores, and annotations among them; counter values are in order on each core.
 * `kinds` lets the reader pass over frames that hold nothing wanted.
 */
void apc_reader_run(struct apc_reader *reader, unsigned kinds, struct event_sink sink);

/* If the capture does not state its duration, the first pass with ALL_EVENTS finds it. */
struct capture_meta *apc_reader_meta(struct apc_reader *reader);
const struct intern *apc_reader_images(const struct apc_reader *reader);
const struct apc_data *apc_reader_data(const struct apc_reader *reader);
const char *apc_reader_path(const struct apc_reader *reader);

/* The target's kernel symbols, in the format of /proc/kallsyms. May be empty. */
const char *apc_reader_kallsyms(struct apc_reader *reader);
