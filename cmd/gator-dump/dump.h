/*
 * A capture that is open for reports. It joins the command line to the analysis, which knows
 * nothing of it, and owns the opened capture, the view and the symbols.
 */
#pragma once

#include "capture/ratios.h"
#include "gator-dump/analysis/view.h"
#include "gator-dump/opened.h"
#include "gator-dump/options.h"
#include "gator-dump/symbols/labels.h"
#include "gator-dump/symbols/source.h"

struct dump {
	const struct options *options;
	struct opened opened;
	struct symbol_search search;
	struct view view;
	struct symbols *symbols;
	int64_t finest_bin;     /* in nanoseconds */
	bool doubts_shown;      /* by the report, so that they need not be repeated as warnings */
	bool name_in_warnings;  /* for a report on several captures */
	struct intern measured; /* the names of the counters that the report shows by function */
};

/* Exits if the capture cannot be read. The options must outlive the dump. */
void dump_open(struct dump *dump, const char *path, const struct options *options);

/* Warns of the doubts that touch the report, and advises on missing symbols. */
void dump_close(struct dump *dump);

/* Parts of opening, for a report with a source of its own. The symbols borrow both arguments. */
void dump_find_symbols(struct dump *dump, const struct event_source *source, struct doubts *doubts);
void dump_warn_of_absent_cores(const struct filter *filter, const struct capture_facts *facts);
void dump_warn_of_late_start(int64_t duration_ns);

/* Makes the doubts about the measure's counters the report's own. */
void dump_show_measure(struct dump *dump, const struct measure *measure);

/* Both exit if --metric names no metric. The second drops the ratios that it does not name. */
void dump_find_metrics(const struct dump *dump, const struct ratios *ratios, metric_list *found);
void dump_choose_ratios(const struct dump *dump, struct ratios *ratios);

/* An empty set, which looks for its files where the options and the capture say. */
static inline struct sources dump_sources(const struct dump *dump)
{
	return (struct sources){ .directories = &dump->options->source_directories,
				 .folder = dump->opened.folder };
}

/* How functions are named for people to read. CSV and JSON have no use for short names. */
static inline enum label_style dump_label_style(const struct dump *dump)
{
	return dump->options->full_names || !table_is_for_people(dump->options->format)
		       ? LABEL_WHOLE
		       : LABEL_SHORT;
}

/* How many of `count` rows --top leaves, given the report's own limit, where 0 is none. */
static inline size_t dump_rows(const struct dump *dump, size_t count, size_t limit)
{
	limit = dump->options->top ? dump->options->top : limit;
	return limit ? MIN(count, limit) : count;
}
