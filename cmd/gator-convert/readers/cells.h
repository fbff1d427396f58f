/* Splitting a line of a table. */
#pragma once

#include "util/slice.h"
#include "util/vec.h"

#define CELLS_MAX 1024

/*
 * The cells point into the line or into `unquoted`, and last until the next split. This begins
 * zeroed, and the caller frees `unquoted`.
 */
struct cells {
	size_t count; /* without the empty ones at the end */
	struct slice items[CELLS_MAX];
	struct buffer unquoted;
	const char *open_quote; /* a double quote that the line does not close, or NULL */
};

/*
 * Takes the first tuple off a line of several, such as "[(101, 0), (102, 5)]". Any other line is
 * taken whole.
 */
struct slice cells_take_tuple(struct slice *line, char separator);

/* Cells are trimmed and unquoted. Brackets around the row, as in "(101, 0),", are dropped. */
void cells_split(struct cells *cells, struct slice line, char separator);

/* Joins cell `first` and the `extra` cells after it, which a separator had split, into one. */
void cells_merge(struct cells *cells, size_t first, size_t extra);
