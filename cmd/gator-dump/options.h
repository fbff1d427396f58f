/* gator-dump's command line. The options own their lists, whose strings point into argv. */
#pragma once

#include "cli/table.h"
#include "gator-dump/analysis/stalls.h"
#include "gator-dump/symbols/symbols.h"

enum setting { SETTING_UNSET, SETTING_NO, SETTING_YES };

struct options {
	const struct report *report;
	const char *operand; /* what the report takes besides the capture */
	const char *capture;
	string_list before, after; /* those that are compared; `capture` is always the last */
	const char *format_name;   /* NULL for the report's default */
	enum table_format format;
	const char *output; /* NULL for stdout, or for the name that pack chooses */
	bool stdout_is_named;
	struct filter filter;
	bool has_from; /* even if it is 0 */
	struct symbol_search search;
	string_list source_directories;
	const char *measure; /* NULL for samples */
	string_list metrics;
	enum span_state state; /* of the waits to keep, or ANY_WAIT */
	int64_t at;            /* negative if not given */
	enum setting high_resolution, debug_info;
	int64_t bin_ns;                 /* 0: choose */
	int64_t interval_ns, window_ns; /* likewise */
	size_t top;                     /* 0: the report's default */
	bool invert, per_core, per_thread, full_names, fail_inconclusive, with_sources, with_idle;
	double fail_above, least_percent; /* negative if not given */
};

/* Exits on a usage error. */
void options_parse(int argc, char **argv, struct options *options);
void options_free(struct options *options);

_Noreturn void options_help(void);
