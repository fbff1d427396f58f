/*
 * Energy over a view's range: from a probe, and from any counter in watts or joules. The meters
 * borrow the view.
 */
#pragma once

#include "gator-dump/analysis/replay.h"

struct meter {
	const struct capture_counter *counter;
	double sum;  /* of the quantity over seconds, which for power is joules */
	double peak; /* NAN if nothing was measured */
	int64_t measured_ns, measured_until;
};

struct meters {
	const struct view *view;
	VEC(struct meter) all; /* by counter; those that measure nothing electrical stay empty */
};

struct observer meters_observer(struct meters *meters, const struct view *view);
void meters_free(struct meters *meters);

bool counter_measures_power(const struct capture_counter *counter);

/* Both are NAN if nothing was measured. The second accepts NULL. */
double meter_sum(const struct meter *meter);
double meter_mean(const struct meter *meter);
