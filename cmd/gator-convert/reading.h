/* Running a reader over a log. */
#pragma once

#include "gator-convert/readers/reader.h"

/* The start of a log, which is read ahead of the rest. All of it is borrowed. */
struct head {
	const struct options *options;
	const char *name;
	struct slice bytes, lines;
};

/* A reading owns its reader's state, and borrows the log until it is closed. */
struct reading {
	struct log *log;
	const struct reader *reader;
	void *self;
};

void reading_open(struct reading *reading, struct log *log, const struct format *format);
void reading_close(struct reading *reading);

/* A block of whole lines, or of bytes if the reader takes those. The last is empty. */
void reading_feed(struct reading *reading, struct slice block);

/* Initialises `trial` with what the head holds, such as a header. The caller frees it. */
void reading_try(struct log *trial, const struct head *head, const struct format *format);
