#include "gator-dump/options.h"

#include "apc/follower.h"
#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "util/text.h"

#include <math.h>
#include <sys/stat.h>

/* The bounds of top's interval and window. It holds the events of both in memory. */
#define PACE_MIN_NS (10 * NS_PER_MS)
#define PACE_MAX_NS (3600 * NS_PER_SEC)

enum {
	OPTION_FROM = 256,
	OPTION_TO,
	OPTION_PID,
	OPTION_TID,
	OPTION_THREAD,
	OPTION_CORE,
	OPTION_IMAGE,
	OPTION_SYSROOT,
	OPTION_SOURCE_DIR,
	OPTION_DEBUG_INFO,
	OPTION_MEASURE,
	OPTION_WITH_IDLE,
	OPTION_STATE,
	OPTION_AT,
	OPTION_METRIC,
	OPTION_HIGH_RESOLUTION,
	OPTION_FORMAT,
	OPTION_FULL_NAMES,
	OPTION_INVERT,
	OPTION_MIN_PERCENT,
	OPTION_BIN,
	OPTION_PER_CORE,
	OPTION_PER_THREAD,
	OPTION_FAIL_ABOVE,
	OPTION_FAIL_INCONCLUSIVE,
	OPTION_SOURCES,
	OPTION_INTERVAL,
	OPTION_WINDOW,
	OPTION_BASELINE,
};

static const struct option long_options[] = {
	{ "from", required_argument, NULL, OPTION_FROM },
	{ "to", required_argument, NULL, OPTION_TO },
	{ "pid", required_argument, NULL, OPTION_PID },
	{ "tid", required_argument, NULL, OPTION_TID },
	{ "thread", required_argument, NULL, OPTION_THREAD },
	{ "core", required_argument, NULL, OPTION_CORE },
	{ "image", required_argument, NULL, OPTION_IMAGE },
	{ "sysroot", required_argument, NULL, OPTION_SYSROOT },
	{ "source-dir", required_argument, NULL, OPTION_SOURCE_DIR },
	{ "parse-debug-info", required_argument, NULL, OPTION_DEBUG_INFO },
	{ "measure", required_argument, NULL, OPTION_MEASURE },
	{ "with-idle", no_argument, NULL, OPTION_WITH_IDLE },
	{ "state", required_argument, NULL, OPTION_STATE },
	{ "at", required_argument, NULL, OPTION_AT },
	{ "metric", required_argument, NULL, OPTION_METRIC },
	{ "high-resolution", optional_argument, NULL, OPTION_HIGH_RESOLUTION },
	{ "format", required_argument, NULL, OPTION_FORMAT },
	{ "output", required_argument, NULL, 'o' },
	{ "top", required_argument, NULL, 'n' },
	{ "full-names", no_argument, NULL, OPTION_FULL_NAMES },
	{ "invert", no_argument, NULL, OPTION_INVERT },
	{ "min-percent", required_argument, NULL, OPTION_MIN_PERCENT },
	{ "bin", required_argument, NULL, OPTION_BIN },
	{ "per-core", no_argument, NULL, OPTION_PER_CORE },
	{ "per-thread", no_argument, NULL, OPTION_PER_THREAD },
	{ "fail-above", required_argument, NULL, OPTION_FAIL_ABOVE },
	{ "fail-inconclusive", no_argument, NULL, OPTION_FAIL_INCONCLUSIVE },
	{ "sources", no_argument, NULL, OPTION_SOURCES },
	{ "interval", required_argument, NULL, OPTION_INTERVAL },
	{ "window", required_argument, NULL, OPTION_WINDOW },
	{ "baseline", required_argument, NULL, OPTION_BASELINE },

	/* Scripts may have these abbreviations, which newer options would make ambiguous. */
	{ "b", required_argument, NULL, OPTION_BIN },
	{ "fa", required_argument, NULL, OPTION_FAIL_ABOVE },
	{ "fai", required_argument, NULL, OPTION_FAIL_ABOVE },
	{ "fail", required_argument, NULL, OPTION_FAIL_ABOVE },
	{ "fail-", required_argument, NULL, OPTION_FAIL_ABOVE },
	{ "in", no_argument, NULL, OPTION_INVERT },
	{ "m", required_argument, NULL, OPTION_MIN_PERCENT },
	{ "w", no_argument, NULL, OPTION_WITH_IDLE },
	{ "wi", no_argument, NULL, OPTION_WITH_IDLE },
	{ "so", required_argument, NULL, OPTION_SOURCE_DIR },
	{ "sou", required_argument, NULL, OPTION_SOURCE_DIR },
	{ "sour", required_argument, NULL, OPTION_SOURCE_DIR },
	{ "sourc", required_argument, NULL, OPTION_SOURCE_DIR },
	{ "source", required_argument, NULL, OPTION_SOURCE_DIR },
	CLI_STANDARD_OPTIONS,
};

static void add_ids(id_list *ids, const char *option, const char *list)
{
	char *copy = xstrdup(list), *rest = copy;

	for (char *item; (item = strsep(&rest, ","));) {
		int32_t id = (int32_t)integer_or_die(option, text_trim(item), 0, INT32_MAX);

		vec_push(ids, id);
	}
	free(copy);
}

static double percent_or_die(const char *option, const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || end[*end == '%'] || !isfinite(value) || value < 0)
		cli_usage_error("%s: '%s' is not a percentage such as 5 or 2.5", option, text);
	return value;
}

static int64_t pace_or_die(const char *option, const char *text)
{
	int64_t ns = duration_or_die(option, text);

	if (ns < PACE_MIN_NS || ns > PACE_MAX_NS)
		cli_usage_error("%s must be from 10 ms to an hour", option);
	return ns;
}

static const char *existing_or_die(const char *option, const char *path, bool directory)
{
	struct stat status;
	struct error error;

	if (stat(path, &status) < 0)
		error_set(&error, "%s %s: %m", option, path);
	else if (directory ? !S_ISDIR(status.st_mode) : !S_ISREG(status.st_mode))
		error_set(&error, "%s %s: not a %s", option, path,
			  directory ? "directory" : "regular file");
	else
		return path;
	cli_die(&error);
}

static void take_filter_option(struct filter *filter, int option)
{
	switch (option) {
	case OPTION_FROM:
		filter->from = duration_or_die("--from", optarg);
		break;
	case OPTION_TO:
		filter->to = duration_or_die("--to", optarg);
		break;
	case OPTION_PID:
		add_ids(&filter->pids, "--pid", optarg);
		break;
	case OPTION_TID:
		add_ids(&filter->tids, "--tid", optarg);
		break;
	case OPTION_THREAD:
		vec_push(&filter->names, optarg);
		break;
	case OPTION_CORE:
		filter->has_cores = true;
		if (!cpu_set_parse(&filter->cores, optarg))
			cli_usage_error("--core: '%s' is not a list of cores such as 0,2-3",
					optarg);
		break;
	}
}

static void take_analysis_option(struct options *options, int option)
{
	switch (option) {
	case OPTION_IMAGE:
		vec_push(&options->search.images, existing_or_die("--image", optarg, false));
		break;
	case OPTION_SYSROOT:
		vec_push(&options->search.sysroots, existing_or_die("--sysroot", optarg, true));
		break;
	case OPTION_SOURCE_DIR:
		vec_push(&options->source_directories,
			 existing_or_die("--source-dir", optarg, true));
		break;
	case OPTION_DEBUG_INFO:
		options->debug_info = SETTING_NO + boolean_or_die("--parse-debug-info", optarg);
		break;
	case OPTION_MEASURE:
		options->measure = optarg;
		break;
	case OPTION_BASELINE:
		vec_push(&options->before, optarg);
		break;
	case OPTION_WITH_IDLE:
		options->with_idle = true;
		break;
	case OPTION_STATE:
		options->state = SPAN_RUNNABLE + choice_or_die("--state", optarg,
							       &span_state_names[SPAN_RUNNABLE],
							       SPAN_UNKNOWN - SPAN_RUNNABLE);
		break;
	case OPTION_AT:
		options->at = duration_or_die("--at", optarg);
		break;
	case OPTION_METRIC:
		for (char *rest = optarg, *name; (name = strsep(&rest, ","));)
			vec_push(&options->metrics, text_trim(name));
		break;
	case OPTION_HIGH_RESOLUTION:
		options->high_resolution =
			SETTING_NO + (!optarg || boolean_or_die("--high-resolution", optarg));
		break;
	}
}

static void take_output_option(struct options *options, int option)
{
	switch (option) {
	case OPTION_FORMAT:
		options->format_name = optarg;
		break;
	case 'o':
		options->stdout_is_named = text_equal(optarg, "-");
		options->output = options->stdout_is_named ? NULL : optarg;
		break;
	case 'n':
		options->top = integer_or_die("--top", optarg, 1, INT32_MAX);
		break;
	case OPTION_FULL_NAMES:
		options->full_names = true;
		break;
	case OPTION_INVERT:
		options->invert = true;
		break;
	case OPTION_MIN_PERCENT:
		options->least_percent = percent_or_die("--min-percent", optarg);
		break;
	case OPTION_BIN:
		options->bin_ns = duration_or_die("--bin", optarg);
		if (!options->bin_ns)
			cli_usage_error("--bin must be more than zero");
		break;
	case OPTION_INTERVAL:
		options->interval_ns = pace_or_die("--interval", optarg);
		break;
	case OPTION_WINDOW:
		options->window_ns = pace_or_die("--window", optarg);
		break;
	case OPTION_PER_CORE:
		options->per_core = true;
		break;
	case OPTION_PER_THREAD:
		options->per_thread = true;
		break;
	case OPTION_FAIL_ABOVE:
		options->fail_above = percent_or_die("--fail-above", optarg);
		break;
	case OPTION_FAIL_INCONCLUSIVE:
		options->fail_inconclusive = true;
		break;
	case OPTION_SOURCES:
		options->with_sources = true;
		break;
	case 'h':
		options_help();
	}
}

static const struct report *find_report(const struct report *among, const char *name)
{
	for (const struct report *report = among; report->name; report++)
		if (text_equal(report->name, name))
			return report;
	return NULL;
}

/* Two words are always two captures, whatever they are called. */
static void take_sides(struct options *options, char **words, int count)
{
	string_list *side = &options->before;

	options->capture = words[count - 1];
	if (count == 2) {
		vec_push(&options->before, words[0]);
		vec_push(&options->after, words[1]);
		return;
	}
	for (int i = 0; i < count; i++) {
		if (!text_equal(words[i], "vs"))
			vec_push(side, words[i]);
		else if (side == &options->before)
			side = &options->after;
		else
			cli_usage_error("diff takes only one 'vs'");
	}
	if (side == &options->before)
		cli_usage_error(
			"unexpected argument '%s'; put 'vs' between the earlier captures and the later",
			words[2]);
	if (!options->before.count || !options->after.count)
		cli_usage_error("diff needs a capture on each side of 'vs'");
}

static void take_operands(struct options *options, char **words, int count)
{
	/* A capture may have had its name before a report did. */
	bool is_only_capture = count == 1 && apc_is_ready(words[0]);
	const struct report *named =
		count && !is_only_capture ? find_report(reports, words[0]) : NULL;

	if (!named && count > 1)
		cli_usage_error("there is no report named '%s'", words[0]);
	options->report = named ? named : &reports[0];

	if (options->before.count && options->report->run != report_html)
		cli_usage_error("--baseline applies only to html");

	const char *operand = options->report->operand;
	int wanted = 1 + (named != NULL) + (operand != NULL);

	if (count < wanted && operand)
		cli_usage_error("%s needs %s and then a capture", options->report->name, operand);
	if (count < wanted)
		cli_usage_error("a capture must be named");
	if (options->report->run == report_diff) {
		take_sides(options, words + 1, count - 1);
		return;
	}
	if (count > wanted)
		cli_usage_error("unexpected argument '%s'", words[wanted]);
	options->operand = operand ? words[1] : NULL;
	options->capture = words[wanted - 1];
}

static void take_format(struct options *options)
{
	const struct report *formats = options->report->formats;
	const char *name = options->format_name;
	struct buffer names = { 0 };

	if (name && options->report->run == report_diff) {
		options->format = table_format_or_markdown_or_die(name);
		return;
	}
	if (!formats) {
		options->format = name ? table_format_or_die(name) : TABLE_TEXT;
		return;
	}
	const struct report *chosen = name ? find_report(formats, name) : NULL;

	for (const struct report *format = formats; !chosen && format->name; format++)
		buffer_join(&names, format[1].name ? ", " : " or ", format->name);
	if (!chosen)
		cli_usage_error("%s needs --format %s", options->report->name, buffer_text(&names));
	options->report = chosen;
}

static void list_heeding(struct buffer *names, const struct report *among, unsigned option)
{
	for (const struct report *report = among; report->name; report++) {
		if (report->formats)
			list_heeding(names, report->formats, option);
		else if (report->heeds & option)
			buffer_join(names, ", ", report->name);
	}
}

/* `subject` begins the warning, as in "--bin applies". */
static void warn_if_ignored(const struct report *report, bool is_given, unsigned option,
			    const char *subject)
{
	struct buffer names = { 0 };

	if (!is_given || (report->heeds & option))
		return;
	list_heeding(&names, reports, option);
	cli_warn("%s only to %s, not to %s", subject, buffer_text(&names), report->name);
	buffer_free(&names);
}

static void check_relevance(const struct options *options)
{
	const struct report *report = options->report;
	const struct filter *filter = &options->filter;
	bool is_filtered = filter->from || filter->to != INT64_MAX || filter->has_cores ||
			   filter_chooses_threads(filter);

	/* An error, since a gate that was ignored would always pass. */
	if (options->fail_above >= 0 && !options->before.count)
		cli_usage_error("--fail-above applies only to diff, and to html with --baseline");
	if (options->fail_inconclusive && options->fail_above < 0)
		cli_usage_error("--fail-inconclusive applies only with --fail-above");
	if (report->follow && options->format == TABLE_CSV)
		cli_usage_error("%s has several tables, which CSV cannot hold; use --format json",
				report->name);
	if (is_filtered && !(report->heeds & HEEDS_FILTERS))
		cli_warn("filters do not apply to %s", report->name);
	if (options->format_name && !(report->heeds & HEEDS_FORMAT))
		cli_warn("--format does not apply to %s", report->name);
	if (report->run == report_pack && options->source_directories.count &&
	    !options->with_sources)
		cli_warn("--source-dir applies to pack only with --sources");
	warn_if_ignored(report, options->search.images.count, HEEDS_SYMBOLS, "--image applies");
	warn_if_ignored(report, options->search.sysroots.count, HEEDS_SYMBOLS, "--sysroot applies");
	warn_if_ignored(report, options->debug_info, HEEDS_SYMBOLS, "--parse-debug-info applies");
	warn_if_ignored(report, options->full_names, HEEDS_LABELS, "--full-names applies");
	warn_if_ignored(report, options->with_sources, HEEDS_PACKING, "--sources applies");
	warn_if_ignored(report, options->source_directories.count, HEEDS_SOURCES,
			"--source-dir applies");
	warn_if_ignored(report, options->high_resolution, HEEDS_RESOLUTION,
			"--high-resolution applies");
	warn_if_ignored(report, options->measure, HEEDS_MEASURE, "--measure applies");
	warn_if_ignored(report, options->with_idle, HEEDS_IDLE, "--with-idle applies");
	warn_if_ignored(report, options->state, HEEDS_STATE, "--state applies");
	warn_if_ignored(report, options->at >= 0, HEEDS_AT, "--at applies");
	warn_if_ignored(report, options->metrics.count, HEEDS_METRIC, "--metric applies");
	warn_if_ignored(report, options->top, HEEDS_TOP, "-n (--top) applies");
	warn_if_ignored(report, options->invert || options->least_percent >= 0, HEEDS_TREE,
			"--invert and --min-percent apply");
	warn_if_ignored(report, options->bin_ns, HEEDS_BIN, "--bin applies");
	warn_if_ignored(report, options->interval_ns || options->window_ns, HEEDS_PACE,
			"--interval and --window apply");
	warn_if_ignored(report, options->per_core, HEEDS_PER_CORE, "--per-core applies");
	warn_if_ignored(report, options->per_thread, HEEDS_PER_THREAD, "--per-thread applies");
}

void options_parse(int argc, char **argv, struct options *options)
{
	*options = (struct options){
		.filter.to = INT64_MAX, .at = -1, .fail_above = -1, .least_percent = -1
	};
	for (int option; (option = cli_next_option(argc, argv, "o:n:hV", long_options)) != -1;) {
		options->has_from |= option == OPTION_FROM;
		take_filter_option(&options->filter, option);
		take_analysis_option(options, option);
		take_output_option(options, option);
	}
	take_operands(options, argv + optind, argc - optind);
	if (options->filter.from >= options->filter.to)
		cli_usage_error("--from must be earlier than --to");
	take_format(options);
	check_relevance(options);

	/* A report on the pack may ask for debug information, whatever was chosen when recording.
	 */
	if (options->report->run == report_pack && !options->debug_info)
		options->debug_info = SETTING_YES;
}

void options_free(struct options *options)
{
	vec_free(&options->before);
	vec_free(&options->after);
	vec_free(&options->filter.pids);
	vec_free(&options->filter.tids);
	vec_free(&options->filter.names);
	vec_free(&options->search.images);
	vec_free(&options->search.sysroots);
	vec_free(&options->source_directories);
	vec_free(&options->metrics);
}
