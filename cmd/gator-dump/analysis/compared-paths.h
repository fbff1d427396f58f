/* The call paths of a comparison's runs as one tree. Threads are merged, as their ids change. */
#pragma once

#include "gator-dump/analysis/comparison.h"

/* Steps count from 1, and callers come first. Weights are the means of a side's runs. */
struct compared_step {
	uint32_t caller; /* or EMPTY_PATH */
	uint32_t row;    /* of its function, in the comparison */
	double self[SIDES];
};

typedef VEC(struct compared_step) compared_steps;

/*
 * The runs must have their paths. A path with less than `least_share` of both sides together is
 * counted as its caller's own. The caller frees the steps.
 */
void compare_paths(compared_steps *steps, const struct comparison *comparison, double least_share);
