/* A capture that is open for analysis, and the reports on it. */
#pragma once

#include "apc/reader.h"
#include "gator-dump/analysis/threads.h"
#include "gator-dump/options.h"

struct dump {
	const struct options *options;
	const struct filter *filter;
	struct apc_reader *reader;
	struct capture_meta *meta;
	struct threads threads;
	struct symbols *symbols;
	int64_t from, to; /* the filter's range, within the capture */
	bool high_resolution;
};

/* Exits if the capture cannot be read. */
void dump_open(struct dump *dump, const char *path, const struct options *options);

/* Prints what the reader and the symbol search had to say, unless the report has. */
void dump_close(struct dump *dump, bool notes_shown);

/* Prints to stdout, and returns the exit status. */
typedef int report_function(struct dump *dump);

struct report {
	const char *name, *operand, *purpose;
	report_function *run;
	const struct report *formats; /* its own, in place of text, CSV and JSON; or NULL */
};

/* The first is the default, and the last has no name. */
extern const struct report reports[];

report_function report_summary, report_threads, report_functions, report_counters;
report_function report_callpaths, report_code, report_timeline, report_diff, report_html;
report_function report_energy, report_log, report_frames, report_check;

static inline bool dump_knows_idle(const struct dump *dump)
{
	return meta_sees_all_threads(dump->meta) && dump->threads.all.items[0]->selected;
}

/* How many of `count` rows --top leaves, given the report's own limit, where 0 is none. */
static inline size_t dump_rows(const struct dump *dump, size_t count, size_t limit)
{
	limit = dump->options->top ? dump->options->top : limit;
	return limit ? MIN(count, limit) : count;
}
