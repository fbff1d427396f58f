/* Metrics over time, worked out bin by bin from the series of their counters. */
#pragma once

#include "capture/ratios.h"
#include "gator-dump/analysis/series.h"

/* A made-up counter with the ratio's name and units, which the ratios hold. */
const struct capture_counter *ratio_counter(struct ratios *ratios, const struct ratio *ratio);

/*
 * Appends a series for each ratio, for each core or thread that the binning has apart. It follows
 * the replay. The ratios must outlive the binning.
 */
void binning_add_ratios(struct binning *binning, struct ratios *ratios);
