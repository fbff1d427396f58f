/* Energy over the filter's range: from energy/, and from any counter in watts or joules. */
#pragma once

#include "gator-dump/analysis/replay.h"

struct meter {
	const struct capture_counter *counter;
	double sum;  /* of the quantity over seconds, which for power is joules */
	double peak; /* NAN if nothing was measured */
	int64_t measured_ns;

	double level;
	int64_t level_since; /* -1 before the first value */
};

/* One for each of the capture's counters. Those that measure nothing electrical stay empty. */
typedef VEC(struct meter) meter_list;

void meters_read(meter_list *meters, const struct dump *dump);

bool counter_measures_power(const struct capture_counter *counter);

/* NAN if nothing was measured. */
double meter_mean(const struct meter *meter);
