/* Two captures side by side: running time, functions and counters. It borrows the functions. */
#pragma once

#include "gator-dump/analysis/pairing.h"

enum compared_kind { COMPARED_TIME, COMPARED_FUNCTION, COMPARED_COUNTER };

/* A value is NAN on a side that did not measure it. */
struct compared {
	enum compared_kind kind;
	const char *name, *image, *units;
	const struct function *function; /* the later one, if both sides have it; or NULL */
	enum inlining inlining;
	double value[SIDES];     /* self samples, a counter's total, or a level's mean */
	double total[SIDES];     /* of a function */
	double unrounded[SIDES]; /* a counter's total, as the range's edges cut it */
	bool is_cost;            /* more of it is worse, and it is the recorded programs' doing */
};

struct comparison {
	VEC(struct compared) rows; /* by kind, and functions by how much they changed */
	double samples[SIDES];
	double scale; /* what the later samples were multiplied by, to match the earlier rate */
	struct intern keys;
	struct pool pool;
};

/* Replays each view once. */
void comparison_make(struct comparison *comparison, struct view *const views[SIDES],
		     struct symbols *const symbols[SIDES]);
void comparison_free(struct comparison *comparison);

/* Whether a cost grew by more than `percent`, and by more than chance would explain. */
bool comparison_regressed(const struct comparison *comparison, const struct compared *row,
			  double percent);
