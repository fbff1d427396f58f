#include "gator-convert/options.h"

#include "cli/cli.h"
#include "gator-convert/decimal.h"
#include "gator-convert/formats.h"

#define TICK_RATE_MAX UINT64_C(1000000000000000)

static const char usage[] =
	"Usage: gator-convert [OPTION]... LOG\n"
	"  or:  gator-convert [OPTION]... perf.data\n"
	"Turn a log of which thread ran when, or a recording by perf, into a capture.\n"
	"LOG is a table, key=value lines, XML, BTF, or text from ftrace, trace-cmd,\n"
	"perf script or perf sched timehist; - is stdin.\n"
	"\nOutput:\n"
	"  -o, --output PATH          default @F, the log's name; @N is a free number\n"
	"      --force                replace an existing capture\n"
	"      --dry-run              show the first rows as understood; write nothing\n"
	"\nReading the log:\n"
	"      --format NAME          table, pairs, xml, btf, ftrace or timehist\n"
	"      --pattern TEMPLATE     the shape of a line, with fields such as {time}\n"
	"      --columns LIST         as in time,tid,cpu,name; - passes over a column\n"
	"      --unit UNIT            of timestamps: s, ms, us, ns or ps\n"
	"      --tick-rate HZ         timestamps are ticks at this rate\n"
	"      --wrap MODULUS         timestamps start again from 0 at this value\n"
	"      --decimal-mark MARK    point or comma, where 1,500 could be either\n"
	"      --idle NAME            a task, by name or id, that stands for idle\n"
	"      --counter NAME         a column of levels; NAME:delta for increments\n"
	"      --skip-bad             pass over records that do not parse\n"
	"\nReading perf.data from another machine:\n"
	"      --image FILE           a program or library that was sampled\n"
	"      --sysroot DIR          a copy of that machine's files\n"
	"      --kallsyms FILE        a copy of its /proc/kallsyms\n";

static const char examples[] =
	"  gator-convert mylog.txt\n"
	"  gator-convert --tick-rate 32768 --wrap 65536 ticks.txt\n"
	"  gator-convert --dry-run --pattern '[{time}] switch -> {tid}' uart.log\n"
	"  trace-cmd report | gator-convert -o trace -\n"
	"  gator-convert perf.data\n";

enum {
	OPTION_FORCE = 256,
	OPTION_DRY_RUN,
	OPTION_FORMAT,

	/* For logs */
	OPTION_PATTERN,
	OPTION_COLUMNS,
	OPTION_UNIT,
	OPTION_TICK_RATE,
	OPTION_WRAP,
	OPTION_DECIMAL_MARK,
	OPTION_IDLE,
	OPTION_COUNTER,
	OPTION_SKIP_BAD,

	/* For recordings */
	OPTION_IMAGE,
	OPTION_SYSROOT,
	OPTION_KALLSYMS,
};

static const struct option long_options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, OPTION_FORCE },
	{ "dry-run", no_argument, NULL, OPTION_DRY_RUN },
	{ "format", required_argument, NULL, OPTION_FORMAT },
	{ "pattern", required_argument, NULL, OPTION_PATTERN },
	{ "columns", required_argument, NULL, OPTION_COLUMNS },
	{ "unit", required_argument, NULL, OPTION_UNIT },
	{ "tick-rate", required_argument, NULL, OPTION_TICK_RATE },
	{ "wrap", required_argument, NULL, OPTION_WRAP },
	{ "decimal-mark", required_argument, NULL, OPTION_DECIMAL_MARK },
	{ "idle", required_argument, NULL, OPTION_IDLE },
	{ "counter", required_argument, NULL, OPTION_COUNTER },
	{ "skip-bad", no_argument, NULL, OPTION_SKIP_BAD },
	{ "image", required_argument, NULL, OPTION_IMAGE },
	{ "sysroot", required_argument, NULL, OPTION_SYSROOT },
	{ "kallsyms", required_argument, NULL, OPTION_KALLSYMS },
	/* Abbreviations that 1.0.0 takes, and that later options would make ambiguous. */
	{ "f", no_argument, NULL, OPTION_FORCE },
	{ "fo", no_argument, NULL, OPTION_FORCE },
	{ "for", no_argument, NULL, OPTION_FORCE },
	{ "d", required_argument, NULL, OPTION_DECIMAL_MARK },
	{ "i", required_argument, NULL, OPTION_IDLE },
	{ "s", no_argument, NULL, OPTION_SKIP_BAD },
	CLI_STANDARD_OPTIONS,
};

static uint64_t rate_or_die(const char *text)
{
	static const char *const suffixes[] = { "",    "hz", "k",   "khz", "m",
						"mhz", "g",  "ghz", "t",   "thz" };
	struct decimal number;
	int suffix =
		decimal_parse(slice_of(text), '.', &number)
			? text_choose(word_of(number.suffix).text, suffixes, ARRAY_SIZE(suffixes))
			: -1;

	for (int i = 0; i < suffix / 2 && number.whole <= TICK_RATE_MAX; i++) {
		number.whole = number.whole * 1000 + number.billionths / 1000000;
		number.billionths = number.billionths % 1000000 * 1000;
	}
	if (suffix < 0 || number.negative || number.billionths || !number.whole ||
	    number.whole > TICK_RATE_MAX)
		cli_usage_error("--tick-rate: '%s' is not a whole number of hertz from 1 to 1e15",
				text);
	return number.whole;
}

static void set_unit(struct options *options, const struct time_unit *unit)
{
	if (!unit || !unit->per)
		cli_usage_error(
			"--unit: '%s' is not s, ms, us, ns or ps; for ticks, use --tick-rate",
			optarg);
	if (options->unit.name && (options->unit.name == ticks.name) != (unit->name == ticks.name))
		cli_usage_error("--unit and --tick-rate cannot both be given");
	options->unit = *unit;
}

static uint64_t modulus_or_die(const char *text)
{
	if (text_starts_with(text, "2^"))
		return UINT64_C(1) << integer_or_die("--wrap", text + 2, 1, 62);
	return integer_or_die("--wrap", text, 2, INT64_MAX);
}

static void add_counter(struct options *options, const char *text)
{
	struct counter_option counter = { .name = slice_of(text),
					  .is_delta = text_ends_with(text, ":delta") };

	counter.name.size -= counter.is_delta ? strlen(":delta") : 0;
	if (options->counters.count == COUNTERS_MAX)
		cli_usage_error("--counter: the limit is %d", COUNTERS_MAX);
	if (options_field(options, counter.name).role < ROLES)
		vec_push(&options->counters, counter);
}

static const char *name_of(int option)
{
	const struct option *known = long_options;

	while (known->val != option)
		known++;
	return known->name;
}

static void take_option(struct options *options, int option)
{
	static const char *const marks[] = { "point", "comma", ".", "," };

	if (option >= OPTION_IMAGE)
		options->for_recordings = name_of(option);
	else if (option >= OPTION_PATTERN)
		options->for_logs = name_of(option);
	switch (option) {
	case 'o':
		options->output = optarg;
		break;
	case OPTION_FORCE:
		options->force = true;
		break;
	case OPTION_DRY_RUN:
		options->dry_run = true;
		break;
	case OPTION_FORMAT:
		options->format = format_named(optarg);
		break;
	case OPTION_PATTERN:
		vec_push(&options->patterns, optarg);
		break;
	case OPTION_COLUMNS:
		options->columns = optarg;
		break;
	case OPTION_UNIT:
		set_unit(options, time_unit_named(slice_of(optarg)));
		break;
	case OPTION_TICK_RATE:
		set_unit(options, &(struct time_unit){ .name = ticks.name,
						       .ns = ticks.ns,
						       .per = rate_or_die(optarg) });
		break;
	case OPTION_WRAP:
		options->wrap = modulus_or_die(optarg);
		break;
	case OPTION_DECIMAL_MARK:
		options->decimal_mark =
			".,"[choice_or_die("--decimal-mark", optarg, marks, ARRAY_SIZE(marks)) % 2];
		break;
	case OPTION_IDLE:
		vec_push(&options->idle_names, optarg);
		break;
	case OPTION_COUNTER:
		add_counter(options, optarg);
		break;
	case OPTION_SKIP_BAD:
		options->skip_bad = true;
		break;
	case OPTION_IMAGE:
		vec_push(&options->images, optarg);
		break;
	case OPTION_SYSROOT:
		vec_push(&options->sysroots, optarg);
		break;
	case OPTION_KALLSYMS:
		options->kallsyms = optarg;
		break;
	case 'h':
		cli_help(usage, examples);
	}
}

static void check_columns(const struct options *options)
{
	bool has_time = false;

	if (options->format && options->format->reader != &table_reader)
		cli_usage_error("--columns is for tables, and not for --format %s",
				options->format->name);
	for (struct slice rest = slice_of(options->columns); rest.size;) {
		struct slice name = slice_trim(slice_take(&rest, ','));

		has_time |= options_field_or_die(options, "--columns", name).role == ROLE_TIME;
	}
	if (!has_time)
		cli_usage_error("--columns must include time");
}

void options_parse(int argc, char **argv, struct options *options)
{
	*options = (struct options){ .output = "@F" };
	for (int option; (option = cli_next_option(argc, argv, "o:hV", long_options)) != -1;)
		take_option(options, option);
	if (optind == argc)
		cli_usage_error("a log or a perf.data file must be named");
	if (optind + 1 < argc)
		cli_usage_error("unexpected argument '%s'; one log is converted at a time",
				argv[optind + 1]);
	options->log = argv[optind];
	if (options->columns)
		check_columns(options);
	if (options->patterns.count && (options->format || options->columns))
		cli_usage_error("--pattern cannot be given with --format or --columns");
	for (size_t i = 0; i < options->patterns.count; i++)
		template_parse(vec_at(&options->templates, i), options->patterns.items[i], options);
}

void options_free(struct options *options)
{
	vec_free(&options->patterns);
	vec_free(&options->templates);
	vec_free(&options->idle_names);
	vec_free(&options->counters);
	vec_free(&options->images);
	vec_free(&options->sysroots);
}

/* "Temp (C)" is the column that --counter temp means. */
struct field_name options_field(const struct options *options, struct slice name)
{
	struct slice rest = name;

	vec_foreach(counter, &options->counters) {
		struct word wanted = word_of(counter->name);

		rest = name;
		if (*wanted.text && (text_equal(wanted.text, word_of(name).text) ||
				     text_equal(wanted.text, word_of(slice_take(&rest, '(')).text)))
			return (struct field_name){
				.role = ROLES + (int)(counter - options->counters.items)
			};
	}
	return field_name_parse(name);
}

struct field_name options_field_or_die(const struct options *options, const char *option,
				       struct slice name)
{
	struct field_name field = options_field(options, name);

	if (!field.role && name.size && !slice_is(name, "-") && !slice_is(name, "_") &&
	    !slice_is(name, "skip"))
		cli_usage_error("%s: '%.*s' is not tid, task, time, cpu, pid, name, idle, state, "
				"event, waker, marker, end, duration, - or a --counter",
				option, SLICE_SHOWN(name));
	return field;
}
