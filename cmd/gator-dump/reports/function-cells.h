/* What every table of functions says about one, besides its name. */
#pragma once

#include "cli/table.h"
#include "gator-dump/analysis/call-paths.h"

#define FUNCTION_COLUMNS                          \
	{ .field = "file" }, { .field = "line" }, \
	{                                         \
		.field = "inlined"                \
	}

/* Fills those columns. They are null if `function` is. */
void add_function_cells(struct table *table, const struct function *function,
			enum inlining inlining);

/* What follows a label in text. It may be empty. */
const char *inlining_mark(enum inlining inlining);
