#include "gator-dump/analysis/measure.h"

#include "util/text.h"

static const char *const time_names[] = { [TIME_OFF_CPU] = "off-cpu", [TIME_WALL] = "wall" };

char *counter_short_name(const struct capture_counter *counter)
{
	if (counter->mnemonic || text_starts_with(counter->name, "PERF_COUNT_"))
		return xstrdup(counter->mnemonic ? counter->mnemonic : counter->name);
	return style_spec(&counter->style);
}

char *measure_short_name(const struct measure *measure)
{
	if (measure_is_samples(measure))
		return xstrdup("samples");
	return measure->time ? xstrdup(time_names[measure->time])
			     : counter_short_name(measure->counter);
}

void measure_add(struct measure *measure, const struct capture_facts *facts,
		 const struct capture_counter *counter)
{
	measure->counter = measure->counter ? measure->counter : counter;
	idmap_put(&measure->charged, counter - facts->counters.items);
}

void measure_free(struct measure *measure)
{
	idmap_free(&measure->charged);
}

void measures_free(measure_list *measures)
{
	vec_foreach(measure, measures)
		measure_free(measure);
	vec_free(measures);
}

void measures_add_charged(measure_list *measures, const struct capture_facts *facts)
{
	size_t first = measures->count;

	vec_foreach(counter, &facts->counters) {
		size_t i = first;

		if (!counter->has_charges)
			continue;
		while (i < measures->count &&
		       !counters_are_alike(measures->items[i].counter, counter))
			i++;
		measure_add(vec_at(measures, i), facts, counter);
	}
}

void measures_add_names(struct buffer *names, const struct capture_facts *facts)
{
	measure_list measures = { 0 };

	if (facts_explain_waits(facts)) {
		vec_push(&measures, (struct measure){ .time = TIME_OFF_CPU });
		vec_push(&measures, (struct measure){ .time = TIME_WALL });
	}
	measures_add_charged(&measures, facts);
	vec_foreach(measure, &measures) {
		char *short_name = measure_short_name(measure);

		buffer_join(names, ", ", short_name);
		free(short_name);
	}
	measures_free(&measures);
}

static const char *reason_for_skipping(const struct capture_facts *facts, const char *name)
{
	vec_foreach(skipped, &facts->skipped_counters) {
		struct capture_counter counter = {
			.name = skipped->name, .style = style_plain(skipped->title, skipped->label)
		};

		if (counter_goes_by(&counter, name))
			return skipped->reason;
	}
	return NULL;
}

static int fail_unmeasured(const struct capture_facts *facts, const char *name, struct error *error)
{
	struct buffer names = { 0 };

	if (is_metric_name(&facts->metrics, name)) {
		error_set(error, "%s is a metric, and a ratio cannot weigh stacks", name);
		return fail_remedy(error, "'functions --metric %s' gives it a column", name);
	}
	const char *reason = reason_for_skipping(facts, name);

	measures_add_names(&names, facts);
	error_set(error, "the capture does not have %s by function%s%s", name, reason ? ": " : "",
		  reason ? reason : "");
	if (names.size)
		error_set_remedy(error, "--measure takes samples, %s", buffer_text(&names));
	else
		error_set_remedy(error, "gator-record --by-function records counters so");
	buffer_free(&names);
	return -1;
}

static int fail_without_waits(const struct capture_facts *facts, struct error *error)
{
	error_set(error, "the capture does not say where its threads waited");
	return fail_remedy(error, "%s", facts_advise_on_waits(facts));
}

int measure_find(struct measure *measure, const struct capture_facts *facts, const char *name,
		 struct error *error)
{
	int time = text_choose(name, time_names, ARRAY_SIZE(time_names));

	*measure = text_equal_nocase(name, "samples") ? MEASURE_SAMPLES : (struct measure){ 0 };
	if (measure->per_sample)
		return 0;
	if (time >= 0) {
		measure->time = (enum measured_time)time;
		return facts_explain_waits(facts) ? 0 : fail_without_waits(facts, error);
	}
	vec_foreach(counter, &facts->counters)
		if (counter->has_charges && counter_goes_by(counter, name))
			measure_add(measure, facts, counter);

	/* Where a counter triggered the samples, each stands for one period of it. */
	vec_foreach(counter, &facts->counters) {
		if (!measure->counter && counter->count && counter_goes_by(counter, name)) {
			measure_add(measure, facts, counter);
			measure->per_sample = MIN(counter->count, AMOUNT_MAX);
		}
	}
	if (!measure->counter)
		return fail_unmeasured(facts, name, error);
	if (!measure->per_sample || !measure->counter->multiplexed)
		return 0;
	measure_free(measure);
	error_set(
		error,
		"%s took turns on the PMU, so it is not known how many events a sample stands for",
		name);
	return fail_remedy(error, "record it with --by-function");
}

const char *measure_units(const struct measure *measure)
{
	if (!measure->counter)
		return measure->time ? "ns" : "samples";
	const struct counter_style *style = &measure->counter->style;

	if (text_equal(style->units, "s") && style->multiplier == 1e-9)
		return "ns";
	return *style->units && style->multiplier == 1 ? style->units : "events";
}
