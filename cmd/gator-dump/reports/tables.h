/* The tables that are reports of their own, and parts of the summary too. */
#pragma once

#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"
#include "gator-dump/reports.h"

/* A `limit` of 0 prints every row. */
void print_threads(const struct dump *dump, const struct usage *usage, size_t limit,
		   bool with_idle);
void print_functions(const struct dump *dump, const function_counts *counts, size_t limit);
void print_counters(const struct dump *dump, const struct binning *binning, bool with_missing);
