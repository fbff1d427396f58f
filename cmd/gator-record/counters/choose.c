/* Turns configuration.xml, the options or the defaults into requests that this machine can meet. */
#include "cli/cli.h"
#include "gator-record/flight/counter-watch.h"
#include "target/other.h"
#include "target/slots.h"
#include "util/text.h"

#include <unistd.h>

#define DEFAULT_FILE "configuration.xml"

struct chooser {
	struct recorder *recorder;
	struct inventory *inventory;
	struct configuration configuration;
	struct metrics metrics;      /* empty unless an option may name one */
	VEC(int64_t) charge_periods; /* by entry, as a request has them */
};

static void skip_named(struct chooser *chooser, const char *name, struct counter_style style,
		       const char *reason)
{
	request_skip(chooser->recorder,
		     &(struct request){ .counter = { .name = name, .style = style } }, reason);
}

/* Leaves the match empty if this machine lacks it. The caller always frees its list. */
static int add_spec(struct chooser *chooser, const char *spec, struct spec_match *match,
		    struct error *error)
{
	if (inventory_match(chooser->inventory, spec, match, error) < 0)
		return -1;
	if (match->left_out)
		cli_note("%s", match->left_out);
	if (!match->lacking)
		return configuration_add_in_turns(&chooser->configuration, chooser->inventory,
						  match, error);
	const struct countable *first = match->countables.items;

	skip_named(chooser, match->countables.count == 1 ? countable_name(first) : spec,
		   first->event->style, match->lacking);
	match->countables.count = 0;
	return 0;
}

static int charge(struct chooser *chooser, const struct countable *countable, int64_t period,
		  struct error *error)
{
	const struct catalogue_event *event = countable->event;
	const struct entry *entry =
		configuration_find(&chooser->configuration, chooser->inventory, countable);
	struct binding binding;

	machine_bind(chooser->inventory->target.machine, event, &binding);
	if (!binding_can_sample(&binding)) {
		error_set(error, "%s: %s cannot be counted by function", event->style.title,
			  event->style.name);
		return fail_remedy(
			error,
			"only a core's events, perf's software events and tracepoints can; -C counts the others");
	}
	*vec_at(&chooser->charge_periods, entry - chooser->configuration.entries.items) = period;
	return 0;
}

/* `period` is 0 unless the metric's events are to be charged. */
static int add_metric(struct chooser *chooser, const struct metric *metric, int64_t period,
		      struct error *error)
{
	struct pool *pool = &chooser->recorder->capture.facts.pool;
	const char *name = pool_strdup(pool, metric->name);
	struct metric_match match;

	inventory_match_metric(chooser->inventory, metric, &match);

	int result = configuration_add_metric(&chooser->configuration, chooser->inventory, &match,
					      error);

	if (match.lacking)
		skip_named(chooser, name, style_plain("Metric", name), match.lacking);
	vec_foreach(choice, &match.choices) {
		if (choice->lacking && !match.lacking)
			recorder_warn(chooser->recorder, DOUBT_COUNTER, NULL,
				      "%s leaves out a cluster: %s", name, choice->lacking);
		for (size_t i = 0; period && result == 0 && i < choice->event_count; i++)
			result = charge(chooser, &choice->events[i], period, error);
	}
	vec_free(&match.choices);
	return result;
}

static int add_metrics(struct chooser *chooser, const char *name, int64_t period,
		       struct error *error)
{
	metric_list found = { 0 };
	int result = metrics_find(&chooser->metrics, name, &found)
			     ? 0
			     : metrics_fail_unknown(&chooser->metrics, name, error);

	vec_foreach(metric, &found)
		if (result == 0)
			result = add_metric(chooser, *metric, period, error);
	vec_free(&found);
	return result;
}

static int add_charged(struct chooser *chooser, const struct counted_spec *wanted,
		       struct error *error)
{
	int64_t period = wanted->period ? wanted->period : PERIOD_UNCHOSEN;
	struct spec_match match;

	if (is_metric_name(&chooser->inventory->catalogue.metrics, wanted->spec))
		return add_metrics(chooser, wanted->spec, period, error);
	int result = add_spec(chooser, wanted->spec, &match, error);

	vec_foreach(countable, &match.countables)
		if (result == 0)
			result = charge(chooser, countable, period, error);
	vec_free(&match.countables);
	return result;
}

/* `period` is 0 unless it is to trigger the samples. */
static int add_counted(struct chooser *chooser, const char *spec, int64_t period,
		       struct error *error)
{
	struct spec_match match;
	int result = add_spec(chooser, spec, &match, error);

	if (result == 0 && period && match.countables.count)
		result = configuration_set_trigger(&chooser->configuration, chooser->inventory,
						   &match, period, error);
	vec_free(&match.countables);
	return result;
}

static int add_watched(struct chooser *chooser, struct trigger_spec *trigger, struct error *error)
{
	struct spec_match match;

	if (trigger->kind != TRIGGER_COUNTER || counter_watch_is_on_figure(trigger))
		return 0;
	int result = add_spec(chooser, trigger->subject, &match, error);

	vec_foreach(countable, &match.countables)
		vec_push(&trigger->events, countable->event);
	vec_free(&match.countables);
	return result;
}

static int add_options(struct chooser *chooser, const struct options *options, struct error *error)
{
	if (options->metrics.count || options->by_function.count)
		metrics_open(&chooser->metrics, &chooser->inventory->catalogue.metrics);
	vec_foreach(spec, &options->counters)
		if (add_counted(chooser, *spec, 0, error) < 0)
			return -1;
	vec_foreach(name, &options->metrics)
		if (add_metrics(chooser, *name, 0, error) < 0)
			return -1;
	vec_foreach(wanted, &options->by_function)
		if (add_charged(chooser, wanted, error) < 0)
			return -1;
	vec_foreach(trigger, &options->flight.triggers)
		if (add_watched(chooser, trigger, error) < 0)
			return -1;
	if (options->trigger.spec)
		return add_counted(chooser, options->trigger.spec, options->trigger.period, error);
	return 0;
}

/* An event that is also sampled needs a second slot. */
static bool is_crowded(struct chooser *chooser, const struct counter_set *set)
{
	const struct configuration *configuration = &chooser->configuration;
	int needed = 0;

	for (size_t i = 0; i < configuration->entries.count; i++) {
		const struct entry *entry = &configuration->entries.items[i];
		const struct catalogue_event *event =
			catalogue_find(&chooser->inventory->catalogue, entry->counter, entry->code);

		if (event && event->set == set)
			needed += !event->counter + (*vec_at(&chooser->charge_periods, i) != 0) +
				  (entry->count != 0);
	}
	return needed > set->slots;
}

/* They come last, and give way, so that they never make what was asked for take turns. */
static void add_defaults(struct chooser *chooser)
{
	struct configuration *configuration = &chooser->configuration;
	size_t asked = configuration->entries.count;

	configuration_add_defaults(configuration, chooser->inventory);
	for (size_t i = configuration->entries.count; i-- > asked;) {
		struct entry *entry = &configuration->entries.items[i];
		const struct counter_set *set =
			catalogue_set_of_slot(&chooser->inventory->catalogue, entry->counter, NULL);

		if (set && is_crowded(chooser, set))
			configuration_drop(configuration, entry);
	}
}

static int fill_configuration(struct chooser *chooser, struct error *error)
{
	const struct options *options = &chooser->recorder->options;
	const char *file = options->configuration;

	if (!file && !options->counters.count && access(DEFAULT_FILE, F_OK) == 0) {
		file = DEFAULT_FILE;
		cli_note("using the counters in ./" DEFAULT_FILE);
	}
	if (file && configuration_load(&chooser->configuration, file, error) < 0)
		return -1;
	configuration_apply_other(&chooser->configuration, chooser->inventory);
	if (add_options(chooser, options, error) < 0)
		return -1;
	if (!file && !options->counters.count)
		add_defaults(chooser);
	return 0;
}

static void add_requests(struct chooser *chooser)
{
	struct configuration *configuration = &chooser->configuration;

	for (size_t i = 0; i < configuration->entries.count; i++)
		request_add(chooser->recorder, &configuration->entries.items[i],
			    *vec_at(&chooser->charge_periods, i));
}

static void forget_entries(struct chooser *chooser)
{
	configuration_free(&chooser->configuration);
	chooser->configuration = (struct configuration){ 0 };
	vec_free(&chooser->charge_periods);
}

int counters_choose(struct recorder *recorder, struct error *error)
{
	struct chooser chooser = { .recorder = recorder, .inventory = &recorder->inventory };
	struct capture_facts *facts = &recorder->capture.facts;
	int result = fill_configuration(&chooser, error);

	if (result == 0)
		add_requests(&chooser);
	forget_entries(&chooser);
	if (result == 0 && !recorder->requests.count && facts->skipped_counters.count) {
		cli_note(
			"none of the chosen counters can be recorded here; recording the defaults");
		configuration_add_defaults(&chooser.configuration, chooser.inventory);
		add_requests(&chooser);
		forget_entries(&chooser);
	}
	metrics_free(&chooser.metrics);

	/* The capture takes them over, so that it can be read without the user's files. */
	facts->metrics = chooser.inventory->catalogue.metrics;
	chooser.inventory->catalogue.metrics = (struct metrics){ 0 };
	return result;
}
