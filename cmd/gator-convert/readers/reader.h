/* The kinds of log. Each turns its text into calls on the log. */
#pragma once

#include "gator-convert/input.h"
#include "gator-convert/log.h"

struct dialect {
	const char *name;
	const struct reader *reader;
	char separator;   /* a table's; a space stands for any run of white space */
	bool is_distinct; /* nothing else reads as it does, so one record settles the matter */
};

struct reader {
	/*
	 * `open` makes `self`, which borrows the log, and `close` frees it. Without them, `self` is
	 * the log.
	 */
	void *(*open)(struct log *log, const struct dialect *dialect);
	void (*close)(void *self);

	/*
	 * A reader has one of these two, whose text lasts only for the call. Lines are trimmed and
	 * never empty; the last block is empty.
	 */
	void (*line)(void *self, struct slice line);
	void (*block)(void *self, struct slice bytes);

	/* Optional: takes whatever lines it can read faster than `line` off the front. */
	void (*take_simple_lines)(void *self, struct slice *lines);

	/* Optional: follows the last line of the log. */
	void (*end)(void *self);
};

extern const struct reader table_reader, pairs_reader, xml_reader, ftrace_reader, btf_reader;

static inline bool is_comment(struct slice line)
{
	return *line.data == '#' || *line.data == '%' ||
	       (line.size > 1 && *line.data == '/' && line.data[1] == '/');
}
