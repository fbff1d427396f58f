/* Reads energy/ as counters that are levels, so that every report shows it. */
#pragma once

#include "apc/meta.h"

/* Adds the counters to `meta`. NULL without a folder, or with a bad one that `meta` explains. */
struct energy_reader *energy_reader_open(const char *capture, struct capture_meta *meta);
void energy_reader_close(struct energy_reader *reader);

/* Emits each value that differs from the one before it, up to a time. */
void energy_reader_run(const struct energy_reader *reader, int64_t until, struct event_sink sink);
