#include "gator-dump/html/counters.h"

#include "gator-dump/analysis/ratio-series.h"
#include "gator-dump/json.h"
#include "util/text.h"

static void add_labels(struct buffer *json, const struct capture_counter *counter)
{
	json_text(json, "title", counter->style.title);
	json_text(json, "name", counter->style.name);
	json_text(json, "units", counter->style.units);
	json_text(json, "description", counter->style.description);
	json_boolean(json, "isMachineWide", counter->is_machine_wide);
}

/* A thread's own counter is read only when it has run, so that no reading means nothing counted. */
static int64_t known_until(const struct lanes *lanes, const struct capture_counter *counter)
{
	const struct capture_facts *facts = lanes->view->facts;
	size_t index = counter - facts->counters.items;
	bool is_polled = counter->style.class == CLASS_DELTA && !counter->has_threads;

	if (!style_is_increment(&counter->style) || derived_activity(facts, counter) >= 0 ||
	    !(is_polled || facts->switches_end_early))
		return lanes->view->to;
	return index < lanes->last_readings.count ? lanes->last_readings.items[index] : 0;
}

static void add_counter(struct buffer *json, const struct lanes *lanes,
			const struct capture_counter *counter)
{
	const struct counter_style *style = &counter->style;

	json_open(json, NULL, '{');
	add_labels(json, counter);
	json_text(json, "display", style_display_name(style));
	json_real(json, "multiplier", style->multiplier);
	json_boolean(json, "isIncrement", style_is_increment(style));
	json_boolean(json, "isRunningTime", text_equal(counter->name, COUNTER_THREAD_TIME));
	json_boolean(json, "isResident", counter->figure == PROCESS_RESIDENT);
	json_boolean(json, "isOfProcesses", counter->figure);
	json_boolean(json, "perCore", style->per_cpu);
	json_integer(json, "activity", derived_activity(lanes->view->facts, counter));
	json_integer(json, "knownUntil", known_until(lanes, counter));
	json_close(json, '}');
}

/* The page works a metric out for the reader's own range, so it gets the formula's steps. */
static void add_steps(struct buffer *json, const struct capture_facts *facts,
		      const struct ratio *ratio)
{
	json_open(json, "steps", '[');
	for (size_t i = 0; i < ratio->formula->step_count; i++) {
		const struct formula_step *step = &ratio->formula->steps[i];

		if (step->action == PUSH_NUMBER) {
			json_real(json, NULL, step->number);
		} else if (step->action != PUSH_TERM) {
			json_text(json, NULL, (char[]){ step->action, '\0' });
		} else if (!ratio->counters[step->term]) {
			json_real(json, NULL, ratio->traits[step->term]);
		} else {
			json_open(json, NULL, '{');
			json_integer(json, "counter",
				     ratio->counters[step->term] - facts->counters.items);
			json_close(json, '}');
		}
	}
	json_close(json, ']');
}

void page_add_counters(struct buffer *json, const struct lanes *lanes)
{
	const struct capture_facts *facts = lanes->view->facts;
	struct ratios ratios;

	json_open(json, "counters", '[');
	vec_foreach(counter, &facts->counters)
		add_counter(json, lanes, counter);
	json_close(json, ']');

	ratios_find(&ratios, facts, false);
	json_open(json, "metrics", '[');
	vec_foreach(ratio, &ratios.all) {
		json_open(json, NULL, '{');
		add_labels(json, ratio_counter(&ratios, ratio));
		json_text(json, "obstacle", ratio->obstacle);
		json_boolean(json, "isEstimate", ratio->is_estimate);
		add_steps(json, facts, ratio);
		json_close(json, '}');
	}
	json_close(json, ']');
	ratios_free(&ratios);
}
