#include "gator-record/flight/options.h"

#include "cli/cli.h"
#include "util/number.h"
#include "util/text.h"

#define KEEP_SIZE_DEFAULT 16000000
#define KEEP_SIZE_MIN     64000
#define SNAPSHOTS_DEFAULT 10
#define HOLD_OFF_LEAST_NS NS_PER_SEC

static _Noreturn void refuse_trigger(const struct trigger_spec *trigger, const char *form)
{
	cli_usage_error("--trigger: '%s' is not %s", trigger->text, form);
}

/* Cuts the subject off at its last sign of comparison, and returns what follows, or NULL. */
static const char *split_comparison(struct trigger_spec *trigger, char *rest)
{
	char *sign = NULL;

	for (char *at = rest; (at = strpbrk(at, "<>")); at++)
		sign = at;
	if (!sign)
		return NULL;
	trigger->is_floor = *sign == '<';
	*sign = '\0';
	trigger->subject = text_trim(rest);
	return *trigger->subject ? text_trim(sign + 1) : NULL;
}

static void parse_stall(struct trigger_spec *trigger, char *rest)
{
	const char *limit = split_comparison(trigger, rest);

	if (!limit || trigger->is_floor || !parse_duration(limit, &trigger->limit_ns) ||
	    !trigger->limit_ns)
		refuse_trigger(trigger,
			       "stall:THREAD>TIME, as in 'stall:audio>50ms' with the quotes");
}

static void parse_counter(struct trigger_spec *trigger, char *rest)
{
	const char *units;
	double limit;

	trigger->limit = split_comparison(trigger, rest);
	if (!trigger->limit || !parse_scaled(trigger->limit, SCALE_ANY, &limit, &units))
		refuse_trigger(
			trigger,
			"counter:SPEC>VALUE, as in 'counter:Memory:Used>900MB' with the quotes");
}

static void add_trigger(struct flight_options *options, const char *text)
{
	static const char *const kinds[TRIGGER_KINDS] = { "marker", "stall", "counter" };
	char *rest = pool_strdup(&options->pool, text);
	int kind = text_choose(text_trim(strsep(&rest, ":")), kinds, TRIGGER_KINDS);
	struct trigger_spec trigger = { .text = text, .kind = MAX(kind, 0), .subject = rest };

	if (kind < 0 || !rest)
		refuse_trigger(&trigger, "marker:TEXT, stall:THREAD>TIME or counter:SPEC>VALUE");
	array_foreach(other, kinds)
		if (strcasestr(rest, pool_printf(&options->pool, ",%s:", *other)))
			refuse_trigger(&trigger, "one trigger; give --trigger once for each");
	if (kind == TRIGGER_STALL)
		parse_stall(&trigger, rest);
	else if (kind == TRIGGER_COUNTER)
		parse_counter(&trigger, rest);
	else
		trigger.subject = text_trim(rest);
	vec_push(&options->triggers, trigger);
}

static int64_t size_or_die(const char *text)
{
	int64_t size;

	if (!parse_size(text, &size) || size < KEEP_SIZE_MIN || (uint64_t)size > SIZE_MAX / 2)
		cli_usage_error("--keep-size: '%s' is not a size of 64kB or more, such as 16MB",
				text);
	return size;
}

void flight_options_take(struct flight_options *options, int option, const char *value)
{
	switch (option) {
	case OPTION_KEEP_LAST:
		options->keep_ns = duration_or_die("--keep-last", value);
		if (!options->keep_ns)
			cli_usage_error("--keep-last needs a time of more than 0");
		break;
	case OPTION_KEEP_SIZE:
		options->keep_size = size_or_die(value);
		options->needs_keep_last = "--keep-size";
		break;
	case OPTION_TRIGGER:
		add_trigger(options, value);
		options->needs_keep_last = "--trigger";
		break;
	case OPTION_AFTER:
		options->after_ns = duration_or_die("--after", value);
		options->needs_keep_last = "--after";
		break;
	case OPTION_HOLD_OFF:
		options->hold_off_ns = duration_or_die("--hold-off", value);
		options->has_hold_off = true;
		options->needs_keep_last = "--hold-off";
		break;
	case OPTION_MAX_SNAPSHOTS:
		options->max_snapshots = integer_or_die("--max-snapshots", value, 1, INT32_MAX);
		options->needs_keep_last = "--max-snapshots";
		break;
	case OPTION_SNAPSHOT:
		options->asks_for_snapshot = true;
		if (value)
			options->asked_pid =
				(int32_t)integer_or_die("--snapshot", value, 1, INT32_MAX);
		break;
	}
}

void flight_options_settle(struct flight_options *options)
{
	if (options->needs_keep_last && !options->keep_ns)
		cli_usage_error("%s needs --keep-last TIME", options->needs_keep_last);
	if (!options->keep_size)
		options->keep_size = KEEP_SIZE_DEFAULT;
	if (!options->max_snapshots)
		options->max_snapshots = SNAPSHOTS_DEFAULT;

	/* So that two triggers' snapshots hardly overlap. */
	if (!options->has_hold_off)
		options->hold_off_ns = MAX(options->keep_ns + options->after_ns, HOLD_OFF_LEAST_NS);
}

bool flight_options_have(const struct flight_options *options, enum trigger_kind kind)
{
	vec_foreach(trigger, &options->triggers)
		if (trigger->kind == kind)
			return true;
	return false;
}

void flight_options_free(struct flight_options *options)
{
	vec_foreach(trigger, &options->triggers)
		vec_free(&trigger->events);
	vec_free(&options->triggers);
	pool_free(&options->pool);
}
