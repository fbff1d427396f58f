/* The little statistics that comparing runs needs. */
#pragma once

#include "util/base.h"

/* Some measurements of one thing. A zeroed one has none. */
struct spread {
	size_t count;
	double mean;
	double squares; /* the sum of the squared distances from the mean */
};

/* A NAN is no measurement, and is left out. */
void spread_add(struct spread *spread, double value);

/* What a standard normal variable exceeds with the given chance, which is at most a half. */
double normal_quantile(double chance);

/* The same for Student's t, with at least one degree of freedom. */
double student_quantile(double chance, size_t freedom);
