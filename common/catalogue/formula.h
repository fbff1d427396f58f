/*
 * Arithmetic over named values, such as "L1D_CACHE_REFILL / INST_RETIRED * 1000". A formula lives
 * in the pool that it was parsed into.
 */
#pragma once

#include "util/error.h"
#include "util/pool.h"

#define FORMULA_TERMS_MAX 16

/* A name that a formula uses. */
struct term {
	const char *name;
	bool divides; /* it is part of some divisor */
};

/* Steps are in postfix order. One that is not an operator pushes a value. */
enum { PUSH_NUMBER = 'n', PUSH_TERM = 't' };

struct formula_step {
	char action;
	double number;
	size_t term;
};

struct formula {
	const char *text;
	struct term terms[FORMULA_TERMS_MAX]; /* each once, in order of first use */
	size_t term_count;
	const struct formula_step *steps;
	size_t step_count;
};

/* Takes numbers, names, brackets, + - * / and <, which gives 1 or 0. NULL after an error. */
const struct formula *formula_parse(const char *text, struct pool *pool, struct error *error);

/* `values` has one for each term. The result is NAN if any is, or if a divisor is zero. */
double formula_value(const struct formula *formula, const double *values);
