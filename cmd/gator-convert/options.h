/* gator-convert's command line. The options own their lists, and their strings point into argv. */
#pragma once

#include "gator-convert/template.h"

#define COUNTERS_MAX 64
#define DRY_RUN_ROWS 20

struct counter_option {
	struct slice name;
	bool is_delta;
};

struct options {
	const char *log, *output, *columns;
	const struct format *format; /* NULL unless --format was given */
	string_list patterns;
	VEC(struct template) templates; /* one for each pattern */
	struct time_unit unit;          /* without a name unless one was given */
	uint64_t wrap;                  /* or 0 */
	char decimal_mark;              /* or 0 */
	string_list idle_names;
	VEC(struct counter_option) counters;
	string_list images, sysroots; /* these three are for perf's recordings */
	const char *kallsyms;
	const char *for_logs, *for_recordings; /* an option that suits only those, or NULL */
	bool skip_bad, force, dry_run;
};

/* Exits on a usage error. */
void options_parse(int argc, char **argv, struct options *options);
void options_free(struct options *options);

/* What a column or key of this name holds, the counters that were asked for included. */
struct field_name options_field(const struct options *options, struct slice name);

/* The same for a name that the user gave to `option`, where an unknown one is a usage error. */
struct field_name options_field_or_die(const struct options *options, const char *option,
				       struct slice name);
