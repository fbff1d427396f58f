/* The reports and exports. Each is a file in reports/ or exports/, and a row in reports.c. */
#pragma once

#include "gator-dump/dump.h"

/* Prints to stdout, and returns the exit status. */
typedef int report_function(struct dump *dump);

/* The same for a report that opens the capture itself, because it may still be growing. */
typedef int follow_function(const struct options *options);

/* The options that only some reports heed. */
enum {
	HEEDS_FILTERS = 1 << 0,
	HEEDS_SYMBOLS = 1 << 1,
	HEEDS_SOURCES = 1 << 2,
	HEEDS_RESOLUTION = 1 << 3,
	HEEDS_FORMAT = 1 << 4,
	HEEDS_TOP = 1 << 5,
	HEEDS_TREE = 1 << 6,
	HEEDS_BIN = 1 << 7,
	HEEDS_PER_CORE = 1 << 8,
	HEEDS_PER_THREAD = 1 << 9,
	HEEDS_MEASURE = 1 << 10,
	HEEDS_METRIC = 1 << 11,
	HEEDS_LABELS = 1 << 12,
	HEEDS_PACKING = 1 << 13,
	HEEDS_IDLE = 1 << 14,
	HEEDS_STATE = 1 << 15,
	HEEDS_AT = 1 << 16,
	HEEDS_PACE = 1 << 17,
};

struct report {
	const char *name, *operand, *purpose;
	report_function *run;
	follow_function *follow; /* in place of that */
	unsigned heeds;
	unsigned shows;               /* FIGURE_ bits: the doubts that touch these are its own */
	const struct report *formats; /* its own, in place of text, CSV and JSON; or NULL */
};

/* The first is the default, and the last has no name. */
extern const struct report reports[];

report_function report_summary, report_threads, report_functions, report_counters;
report_function report_callpaths, report_code, report_timeline, report_diff, report_html;
report_function report_metrics, report_energy, report_log, report_frames, report_check;
report_function report_stalls, report_why, report_wakeups;
report_function report_processes;
report_function export_folded, export_pprof, export_trace_json, report_pack;
follow_function report_top;
