/* Running a reader over a log, and finding out which reader that should be. */
#pragma once

#include "gator-convert/readers/reader.h"

/* A reading owns its reader's state, and borrows the log until it is closed. */
struct reading {
	struct log *log;
	const struct reader *reader;
	void *self;
};

void reading_open(struct reading *reading, struct log *log, const struct dialect *dialect);
void reading_close(struct reading *reading);

/* A block of whole lines, or of bytes if the reader takes those. The last is empty. */
void reading_feed(struct reading *reading, struct slice block);

/*
 * Tries each dialect on the head of the log, and returns the best, which is a constant, or NULL if
 * the log can be read two ways. In both cases it initialises `trial` with the findings. That
 * borrows `options` and `name`, and the caller frees it.
 */
const struct dialect *choose_dialect(const struct options *options, const char *name,
				     struct slice head, bool is_whole, struct log *trial,
				     struct error *error);
