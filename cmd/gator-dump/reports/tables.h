/* The tables that are reports of their own, and parts of the summary too. */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"

/* A `limit` of 0 prints every row. */
void print_threads(const struct usage *usage, size_t limit, bool with_idle);
void print_functions(const struct profile *profile, size_t limit, bool with_idle);
void print_counters(const struct binning *binning, bool with_missing);
