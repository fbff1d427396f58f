/* The tables that are reports of their own, and parts of the summary too. */
#pragma once

#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"
#include "gator-dump/reports.h"

/* The last columns of a table that is split by core or by thread, and their cells. */
#define PLACE_COLUMNS                                                                 \
	{ .field = "core", .heading = "CORE" }, { .field = "tid", .heading = "TID" }, \
	{                                                                             \
		.field = "thread", .heading = "THREAD", .alignment = ALIGN_LEFT       \
	}

void add_place_cells(struct table *table, int32_t core, const struct thread *thread);

/* A `limit` of 0 prints every row. A summary leaves out the idle thread. */
void print_threads(const struct dump *dump, const struct usage *usage, size_t limit,
		   bool is_summary);
void print_functions(const struct dump *dump, const function_counts *counts, size_t limit);
void print_counters(const struct dump *dump, const struct binning *binning, bool with_missing);

/* The binning has one bin, and has had its ratios added. */
void print_metrics(const struct dump *dump, const struct binning *binning);
