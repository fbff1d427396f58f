#include "gator-record/options.h"

#include "capture/event.h"
#include "cli/cli.h"
#include "gator-record/energy/probe-port.h"
#include "util/text.h"

#include <wordexp.h>

enum {
	OPTION_TITLE = 256,
	OPTION_FORCE,
	OPTION_IMAGE,
	OPTION_PERIOD_PER,
	OPTION_UNWIND,
	OPTION_STACK_SIZE,
	OPTION_WAITS,
	OPTION_MIN_WAIT,
	OPTION_ENERGY,
	OPTION_ENERGY_CHANNEL,
	OPTION_ENERGY_DEVICE,
	OPTION_ENERGY_COMMAND,
	OPTION_ANNOTATIONS,
	OPTION_MARK,
	OPTION_HIGH_RESOLUTION,
	OPTION_DEBUG_INFO,
	OPTION_METRIC,
	OPTION_BY_FUNCTION,
	OPTION_SAMPLE,
};

/* The leading "-" keeps operands in place, so that the command's own options are left alone. */
static const char letters[] = "-o:Aw:i:Q:S:k:s:d:t:x:r:b:u:c:C:hV" INVENTORY_LETTERS;

static const struct option long_options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "title", required_argument, NULL, OPTION_TITLE },
	{ "force", no_argument, NULL, OPTION_FORCE },
	{ "image", required_argument, NULL, OPTION_IMAGE },
	{ "app", no_argument, NULL, 'A' },
	{ "app-cwd", required_argument, NULL, 'w' },
	{ "pid", required_argument, NULL, 'i' },
	{ "wait-process", required_argument, NULL, 'Q' },
	{ "system-wide", required_argument, NULL, 'S' },
	{ "exclude-kernel", required_argument, NULL, 'k' },
	{ "session-xml", required_argument, NULL, 's' },
	{ "duration", required_argument, NULL, 'd' },
	{ "max-duration", required_argument, NULL, 't' },
	{ "stop-on-exit", required_argument, NULL, 'x' },
	{ "sample-rate", required_argument, NULL, 'r' },
	{ "period-per", required_argument, NULL, OPTION_PERIOD_PER },
	{ "buffer-mode", required_argument, NULL, 'b' },
	{ "call-stack-unwinding", required_argument, NULL, 'u' },
	{ "unwind", required_argument, NULL, OPTION_UNWIND },
	{ "stack-size", required_argument, NULL, OPTION_STACK_SIZE },
	{ "waits", no_argument, NULL, OPTION_WAITS },
	{ "min-wait", required_argument, NULL, OPTION_MIN_WAIT },
	{ "energy", required_argument, NULL, OPTION_ENERGY },
	{ "energy-channel", required_argument, NULL, OPTION_ENERGY_CHANNEL },
	{ "energy-device", required_argument, NULL, OPTION_ENERGY_DEVICE },
	{ "energy-command", required_argument, NULL, OPTION_ENERGY_COMMAND },
	{ "annotations", required_argument, NULL, OPTION_ANNOTATIONS },
	{ "mark", required_argument, NULL, OPTION_MARK },
	{ "high-resolution", optional_argument, NULL, OPTION_HIGH_RESOLUTION },
	{ "parse-debug-info", required_argument, NULL, OPTION_DEBUG_INFO },
	{ "config-xml", required_argument, NULL, 'c' },
	{ "counters", required_argument, NULL, 'C' },
	{ "metric", required_argument, NULL, OPTION_METRIC },
	{ "by-function", required_argument, NULL, OPTION_BY_FUNCTION },
	{ "sample", required_argument, NULL, OPTION_SAMPLE },
	{ "keep-last", required_argument, NULL, OPTION_KEEP_LAST },
	{ "keep-size", required_argument, NULL, OPTION_KEEP_SIZE },
	{ "trigger", required_argument, NULL, OPTION_TRIGGER },
	{ "after", required_argument, NULL, OPTION_AFTER },
	{ "hold-off", required_argument, NULL, OPTION_HOLD_OFF },
	{ "max-snapshots", required_argument, NULL, OPTION_MAX_SNAPSHOTS },
	{ "snapshot", optional_argument, NULL, OPTION_SNAPSHOT },
	INVENTORY_FILE_OPTIONS,

	/* Scripts may have these abbreviations, which newer options would make ambiguous. */
	{ "b", required_argument, NULL, 'b' },
	{ "max", required_argument, NULL, 't' },
	{ "max-", required_argument, NULL, 't' },
	{ "sa", required_argument, NULL, 'r' },
	{ "sam", required_argument, NULL, 'r' },
	{ "samp", required_argument, NULL, 'r' },
	{ "sampl", required_argument, NULL, 'r' },
	{ "t", required_argument, NULL, OPTION_TITLE },
	{ "w", required_argument, NULL, 'Q' },
	{ "wa", required_argument, NULL, 'Q' },
	{ "wai", required_argument, NULL, 'Q' },
	{ "wait", required_argument, NULL, 'Q' },
	CLI_STANDARD_OPTIONS,
};

/* The options that stand for an attribute of session.xml. */
static const struct session_option {
	int option;
	const char *attribute;
} session_options[] = {
	{ .option = 'o', .attribute = "target_path" },
	{ .option = OPTION_TITLE, .attribute = "title" },
	{ .option = 'w', .attribute = "capture_working_dir" },
	{ .option = 'k', .attribute = "exclude_kernel_events" },
	{ .option = 'd', .attribute = "duration" },
	{ .option = 't', .attribute = "duration" },
	{ .option = 'x', .attribute = "stop_gator" },
	{ .option = 'r', .attribute = "sample_rate" },
	{ .option = 'b', .attribute = "buffer_mode" },
	{ .option = 'u', .attribute = "call_stack_unwinding" },
	{ .option = OPTION_ENERGY, .attribute = "type" },
	{ .option = OPTION_ENERGY_COMMAND, .attribute = "command_path" },
	{ .option = OPTION_HIGH_RESOLUTION, .attribute = "high_resolution" },
	{ .option = OPTION_DEBUG_INFO, .attribute = "parse_debug_info" },
};

struct override {
	const struct session_option *option;
	const char *value;
};

struct parser {
	struct options *options;
	struct settings *settings;
	const char *session_file, *system_wide;
	VEC(struct override) overrides;
	const char *energy_device;
	string_list energy_channels;
};

static const char *long_name(int option)
{
	const struct option *entry = long_options;

	while (entry->val != option)
		entry++;
	return entry->name;
}

static void add_pids(struct parser *parser, const char *list)
{
	char *rest = pool_strdup(&parser->settings->pool, list);

	for (char *item; (item = strsep(&rest, ","));) {
		int32_t pid = (int32_t)integer_or_die("--pid", text_trim(item), 1, INT32_MAX);

		vec_push(&parser->options->pids, pid);
	}
}

static void add_items(struct parser *parser, string_list *items, const char *list)
{
	char *rest = pool_strdup(&parser->settings->pool, list);

	for (char *item; (item = strsep(&rest, ","));)
		if (*(item = text_trim(item)))
			vec_push(items, item);
}

static struct counted_spec split_period(struct parser *parser, const char *option, const char *text)
{
	char *spec = pool_strdup(&parser->settings->pool, text), *equals = strrchr(spec, '=');

	if (!equals)
		return (struct counted_spec){ .spec = spec };
	*equals = '\0';
	return (struct counted_spec){
		.spec = text_trim(spec),
		.period = integer_or_die(option, text_trim(equals + 1), 1, AMOUNT_MAX),
	};
}

static void take_counter_option(struct parser *parser, int option)
{
	struct options *options = parser->options;
	string_list items = { 0 };

	switch (option) {
	case 'c':
		options->configuration = optarg;
		break;
	case 'C':
		add_items(parser, &options->counters, optarg);
		break;
	case OPTION_METRIC:
		add_items(parser, &options->metrics, optarg);
		break;
	case OPTION_BY_FUNCTION:
		add_items(parser, &items, optarg);
		vec_foreach(item, &items) {
			struct counted_spec wanted = split_period(parser, "--by-function", *item);

			vec_push(&options->by_function, wanted);
		}
		vec_free(&items);
		break;
	case OPTION_SAMPLE:
		if (options->trigger.spec)
			cli_usage_error(
				"only one event can trigger samples; --by-function takes several");
		options->trigger = split_period(parser, "--sample", optarg);
		if (!options->trigger.period)
			cli_usage_error("--sample takes SPEC=N, as in Clock:Cycles=1000000");
		break;
	}
}

/* In 1.0.0, --sample was short for --sample-rate. */
static bool is_sample_rate(const char *text)
{
	struct settings trial;
	struct error ignored;

	settings_init(&trial);

	bool is_rate = settings_set(&trial, "sample_rate", text, &ignored) == 0;

	settings_free(&trial);
	return is_rate;
}

static void set_session_file(struct parser *parser, const char *path)
{
	if (parser->session_file)
		cli_usage_error("unexpected argument '%s'; a command to record goes after --",
				path);
	parser->session_file = path;
}

static void take_source_option(struct parser *parser, int option)
{
	static const char *const methods[] = { "auto", "fp", "tables" };
	static const char *const timers[] = { "core", "thread" };
	struct options *options = parser->options;

	switch (option) {
	case OPTION_PERIOD_PER:
		options->thread_timers =
			choice_or_die("--period-per", optarg, timers, ARRAY_SIZE(timers));
		break;
	case OPTION_UNWIND:
		options->unwind = choice_or_die("--unwind", optarg, methods, ARRAY_SIZE(methods));
		if (options->unwind == UNWIND_TABLES && !HAVE_UNWIND_TABLES)
			cli_usage_error(
				"--unwind tables needs libdw, which this build was made without");
		break;
	case OPTION_STACK_SIZE:
		/* A whole record, with its call chain, must fit in 64 KiB. */
		options->stack_size =
			integer_or_die("--stack-size", optarg, 1, STACK_SIZE_MAX / KIB) * KIB;
		break;
	case OPTION_WAITS:
		options->waits = true;
		break;
	case OPTION_MIN_WAIT:
		options->waits = true;
		options->min_wait_ns = duration_or_die("--min-wait", optarg);
		break;
	case OPTION_ENERGY_CHANNEL:
		vec_push(&parser->energy_channels, optarg);
		break;
	case OPTION_ENERGY_DEVICE:
		parser->energy_device = optarg;
		break;
	case OPTION_ANNOTATIONS:
		options->ignores_annotations = !boolean_or_die("--annotations", optarg);
		break;
	case OPTION_MARK:
		options->marker = optarg;
		break;
	}
}

static void take_option(struct parser *parser, int option)
{
	struct options *options = parser->options;

	if (option == OPTION_SAMPLE && is_sample_rate(optarg))
		option = 'r';
	array_foreach(entry, session_options)
		if (entry->option == option)
			vec_push(&parser->overrides,
				 (struct override){ .option = entry,
						    .value = optarg ? optarg : "yes" });
	inventory_take_option(&options->inventory, option, optarg);
	flight_options_take(&options->flight, option, optarg);
	take_source_option(parser, option);
	take_counter_option(parser, option);
	switch (option) {
	case 1:
	case 's':
		set_session_file(parser, optarg);
		break;
	case 'i':
		add_pids(parser, optarg);
		break;
	case 'Q':
		options->awaited_process = optarg;
		break;
	case 'S':
		parser->system_wide = optarg;
		break;
	case OPTION_FORCE:
		options->force = true;
		break;
	case OPTION_IMAGE:
		vec_push(&parser->settings->images, optarg);
		break;
	case 'h':
		options_help();
	}
}

static void load_settings(struct parser *parser)
{
	const char *file = parser->session_file;
	struct error error;

	if (file && settings_load(parser->settings, file, &error) < 0) {
		if (!strcasestr(file, ".xml"))
			error_set_remedy(&error, "to record a command, put it after --");
		cli_die(&error);
	}
	vec_foreach(override, &parser->overrides) {
		const char *name = long_name(override->option->option);

		if (!*override->value)
			cli_usage_error("--%s needs a value", name);
		if (settings_set(parser->settings, override->option->attribute, override->value,
				 &error) < 0)
			cli_usage_error("--%s: %s", name, error.cause);
	}
}

static void set_energy_channel(struct settings *settings, const char *text)
{
	char *milliohms = pool_strdup(&settings->pool, text), *id = strsep(&milliohms, ":");

	if (!milliohms)
		cli_usage_error("--energy-channel: '%s' is not ID:MILLIOHMS, as in 0:20", text);
	settings->energy
		.milliohms[integer_or_die("--energy-channel", id, 0, ENERGY_CHANNELS_MAX - 1)] =
		(int32_t)integer_or_die("--energy-channel", milliohms, 1, INT32_MAX);
}

static void choose_energy(struct parser *parser)
{
	struct energy_settings *energy = &parser->settings->energy;
	int highest = -1;

	if (parser->energy_device)
		energy->device = *parser->energy_device ? parser->energy_device : NULL;
	if (parser->energy_channels.count)
		memset(energy->milliohms, 0, sizeof(energy->milliohms));
	vec_foreach(channel, &parser->energy_channels)
		set_energy_channel(parser->settings, *channel);
	for (int channel = 0; channel < ENERGY_CHANNELS_MAX; channel++)
		highest = energy->milliohms[channel] ? channel : highest;
	if (energy->type == ENERGY_NONE && parser->energy_channels.count)
		cli_usage_error("--energy-channel needs --energy energy_probe or ni-daq");
	if (energy->type != ENERGY_NONE && highest < 0)
		cli_usage_error(
			"energy needs a channel and its shunt, as in --energy-channel 0:20");
	if (energy->type == ENERGY_PROBE && highest >= PROBE_CHANNELS)
		cli_usage_error("the energy probe has only channels 0 to %d", PROBE_CHANNELS - 1);
	vec_free(&parser->energy_channels);
}

/* Quoted as a shell would need it, so that the stored session runs the same command. */
static const char *join_command(char **words, struct pool *pool)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
	struct buffer line = { 0 };

	for (; *words; words++) {
		const char *quote = !**words || (*words)[strspn(*words, plain)] ? "'" : "";

		buffer_join(&line, " ", quote);
		for (const char *c = *words; *c; c++)
			buffer_add(&line, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
		buffer_add_text(&line, quote);
	}
	const char *joined = pool_strdup(pool, buffer_text(&line));

	buffer_free(&line);
	return joined;
}

static void set_command(struct options *options, char **words, struct pool *pool)
{
	do
		vec_push(&options->command, pool_strdup(pool, *words));
	while (*words++);
}

static void split_session_command(struct options *options, struct settings *settings)
{
	struct error error;
	wordexp_t words;

	if (wordexp(settings->command, &words, WRDE_NOCMD) != 0 || !words.we_wordc) {
		error_set(&error, "capture_command is not a simple command: %s", settings->command);
		error_set_remedy(&error, "for pipes and redirections, write sh -c '...'");
		cli_die(&error);
	}
	set_command(options, words.we_wordv, &settings->pool);
	wordfree(&words);
}

static void choose_scope(struct parser *parser)
{
	struct options *options = parser->options;
	bool has_subject =
		options->command.count || options->pids.count || options->awaited_process;

	options->system_wide = parser->system_wide
				       ? boolean_or_die("--system-wide", parser->system_wide)
				       : !has_subject;
	if (!options->system_wide && !has_subject)
		cli_usage_error("--system-wide no needs a command, --pid or --wait-process");
}

static void check_flight(struct options *options, const struct settings *settings)
{
	struct flight_options *flight = &options->flight;

	flight_options_settle(flight);
	if (flight->keep_ns && settings->buffer_mode != BUFFER_STREAMING)
		cli_usage_error(
			"--keep-last has a buffer of its own, so it needs --buffer-mode streaming");
	if (flight_options_have(flight, TRIGGER_STALL) && !options->waits)
		cli_usage_error("a stall trigger needs --waits, which records why a thread waited");
	if (flight_options_have(flight, TRIGGER_MARKER) && options->ignores_annotations)
		cli_usage_error("a marker trigger cannot go with --annotations no");
}

void options_parse(int argc, char **argv, struct options *options, struct settings *settings)
{
	struct parser parser = { .options = options, .settings = settings };
	int option, before, taken = 0;

	options->inventory.ignore_driver = true;

	for (before = optind;
	     (option = cli_next_option(argc, argv, letters, long_options)) != -1 && option != 'A';
	     before = optind, taken++)
		take_option(&parser, option);
	if (optind == argc && (option == 'A' || optind > before))
		cli_usage_error("a command must follow %s", argv[optind - 1]);
	if (options->flight.asks_for_snapshot && (taken > 1 || optind < argc))
		cli_usage_error(
			"--snapshot takes nothing else; to choose a recorder, write --snapshot=PID");
	load_settings(&parser);
	if (optind < argc) {
		set_command(options, argv + optind, &settings->pool);
		settings->command = join_command(argv + optind, &settings->pool);
	} else if (settings->command && !options->pids.count && !options->awaited_process) {
		split_session_command(options, settings);
	} else {
		settings->command = NULL;
	}
	choose_scope(&parser);
	choose_energy(&parser);
	check_flight(options, settings);
	if (options->marker && (taken > 1 || optind < argc))
		cli_usage_error(
			"--mark takes one text, in quotes if it has spaces, and nothing else");
	vec_free(&parser.overrides);
}

void options_free(struct options *options)
{
	vec_free(&options->command);
	vec_free(&options->pids);
	vec_free(&options->counters);
	vec_free(&options->metrics);
	vec_free(&options->by_function);
	flight_options_free(&options->flight);
	inventory_options_free(&options->inventory);
}
