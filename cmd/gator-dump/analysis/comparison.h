/*
 * Runs side by side: a row for the running time, for each function and for each counter. It borrows
 * the runs, and owns its rows.
 */
#pragma once

#include "gator-dump/analysis/run.h"
#include "gator-dump/analysis/statistics.h"

enum compared_kind { COMPARED_TIME, COMPARED_FUNCTION, COMPARED_COUNTER };

/* What a row says of each run. */
enum quantity {
	QUANTITY_VALUE, /* seconds, self samples, a counter's total, or a level's mean */
	QUANTITY_TOTAL, /* a function's total samples */

	/* The same two as they are judged: without interrupts, and without rounding. */
	QUANTITY_OWN_VALUE,
	QUANTITY_OWN_TOTAL,
	QUANTITIES,
};

struct compared {
	enum compared_kind kind;
	const char *name, *image, *units;
	const struct function *function; /* as the last run that has it knows it; or NULL */
	uint32_t number;                 /* of that function, whichever run it is in */
	enum inlining inlining;
	struct spread quantities[QUANTITIES][SIDES]; /* over the runs that measured it */
	bool is_cost;                                /* more of it is worse */
	bool is_machine_wide;                        /* other programs add to it */
};

/* Of each run's functions in turn. */
typedef VEC(uint32_t) function_numbers;

struct comparison {
	const run_list *runs;
	size_t run_counts[SIDES];
	VEC(struct compared) rows; /* the time, the functions by how much they changed, counters */
	function_numbers numbers;
};

void comparison_make(struct comparison *comparison, const run_list *runs);
void comparison_free(struct comparison *comparison);

/* What a run's samples are multiplied by, to match the first run's rate. */
double comparison_scale(const struct comparison *comparison, const struct run *run);

/* NAN if no run of that side measured it. */
double compared_mean(const struct compared *row, enum quantity quantity, enum side side);
