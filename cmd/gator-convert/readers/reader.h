/* The kinds of log. Each turns its text into calls on the log. */
#pragma once

#include "gator-convert/input.h"
#include "gator-convert/log.h"
#include "gator-convert/remarks.h"

struct format {
	const char *name;        /* for --format */
	const char *description; /* for messages */
	const struct reader *reader;
	char separator; /* a table's; a space stands for any run of white space */
};

/* What one line shows of its log's format. */
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_SHAPE,  /* it has the grammar, but says nothing of scheduling */
	EVIDENCE_RECORD, /* it is a record, though other text could look the same */
	EVIDENCE_PROOF,  /* nothing else writes such a line */
};

struct reader {
	/* Optional: judges a line, which is trimmed and not empty, by its grammar alone. */
	enum evidence (*recognise)(const struct options *options, struct slice line);

	/*
	 * `open` makes `self`, which borrows the log, and `close` frees it. Without them, `self` is
	 * the log.
	 */
	void *(*open)(struct log *log, const struct format *format);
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

	bool has_fixed_unit; /* its timestamps need no word about --unit */
};

extern const struct reader table_reader, pairs_reader, xml_reader, ftrace_reader, timehist_reader,
	btf_reader, pattern_reader;

static inline struct slice take_token(struct slice *rest)
{
	*rest = slice_trim(*rest);
	return slice_take(rest, ' ');
}
