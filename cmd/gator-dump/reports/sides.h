/* The captures on both sides of a change, measured and compared. It must not move once made. */
#pragma once

#include "gator-dump/analysis/comparison.h"
#include "gator-dump/dump.h"

struct sides {
	run_list runs;
	struct comparison comparison;
	const char **labels; /* by row */
	struct labels function_labels;
};

/* The dump is of the last capture, and its options name the others. Exits if one is unreadable. */
void sides_compare(struct sides *sides, struct dump *dump, enum run_detail detail);
void sides_free(struct sides *sides);
