/* Reads energy/ as counters that are levels, so that every report shows it. */
#pragma once

#include "capture/capture.h"

/*
 * Adds the counters to the capture, and keeps neither argument. Returns NULL if there is no folder,
 * or if it cannot be used, which a doubt then explains.
 */
struct energy_reader *energy_reader_open(const char *path, struct capture *capture);

/* Accepts NULL. */
void energy_reader_close(struct energy_reader *reader);

/* Whether a capture that is being written has enough readings yet to be opened. */
bool energy_has_begun(const char *path);

/* Takes in the rows that were appended, and returns the time at which they end. */
int64_t energy_reader_grow(struct energy_reader *reader, struct capture_facts *facts);

/* Emits the values in force at `from`, and then each change before `to`. */
void energy_reader_run(const struct energy_reader *reader, int64_t from, int64_t to,
		       struct event_sink sink);
