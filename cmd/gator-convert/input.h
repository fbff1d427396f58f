/* A log's bytes, as UTF-8, a block at a time. It reads a pipe as well as a file. */
#pragma once

#include "util/error.h"
#include "util/slice.h"

#include <iconv.h>

#define LINE_MAX_BYTES MIB

struct input {
	const char *name;
	int fd;
	int folder;              /* the one that was named, if it holds a recording; or -1 */
	bool is_recording;       /* it is perf's, and not text */
	uint64_t size, consumed; /* the size is 0 for a pipe */
	bool at_end;
	struct buffer text;
	size_t given; /* of `text`, in the last block */

	bool is_utf16;
	iconv_t decoder;
	struct buffer undecoded;
};

/*
 * Reads the head of the log into `text`. The path is borrowed, and "-" is standard input. The input
 * must be closed even after a failure.
 */
int input_open(struct input *input, const char *path, struct error *error);
void input_close(struct input *input);

/*
 * A block belongs to the input and lasts until the next call. At the end it is empty. The second
 * function gives whole lines, made plain.
 */
int input_next_bytes(struct input *input, struct slice *block, struct error *error);
int input_next_lines(struct input *input, struct slice *block, struct error *error);

/* Drops terminal escapes and NULs, and makes every line end a newline. Returns the new size. */
size_t make_plain(char *text, size_t size);
