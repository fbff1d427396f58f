#include "gator-record/flight/counter-watch.h"

#include "util/number.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

bool counter_watch_is_on_figure(const struct trigger_spec *spec)
{
	all_figures_foreach(figure)
		if (counter_goes_by(
			    &(struct capture_counter){ .name = process_figure_counter(figure),
						       .style = process_figure_style(figure) },
			    spec->subject))
			return true;
	return false;
}

static void watch_counter(struct counter_watch *watch, size_t index)
{
	*vec_at(&watch->is_watched, index) = true;
	watch->style = &watch->facts->counters.items[index].style;
}

static bool is_named(const struct trigger_spec *spec, const struct request *request)
{
	vec_foreach(event, &spec->events)
		if (*event == request->event)
			return true;
	return false;
}

/* A degree sign is hard to type. */
static bool has_units(const struct counter_style *style, const char *units)
{
	bool is_rate = style_is_increment(style) && text_ends_with(units, "/s");
	char *plain = xstrndup(units, strlen(units) - (is_rate ? strlen("/s") : 0));
	bool has = !*plain || text_equal_nocase(plain, style->units) ||
		   (text_starts_with(style->units, "°") &&
		    text_equal_nocase(plain, style->units + strlen("°")));

	free(plain);
	return has;
}

int counter_watch_bind(struct counter_watch *watch, const struct recorder *recorder,
		       struct error *error)
{
	const struct trigger_spec *spec = watch->spec;
	const struct capture_facts *facts = watch->facts = &recorder->capture.facts;

	vec_foreach(request, &recorder->requests) {
		enum counter_source source = request->binding.source;

		if (!request->is_accepted || !is_named(spec, request))
			continue;
		if (source == FROM_DERIVATION || source == FROM_IDLE_TRACEPOINT) {
			error_set(error, "%s has no readings for a trigger to watch",
				  spec->subject);
			return fail_remedy(
				error,
				"for load, try 'counter:Clock:Task-Clock>0.9' on a command; for waits, stall:");
		}
		watch_counter(watch, request->index);
	}
	for (size_t i = 0; i < facts->counters.count; i++)
		if (facts->counters.items[i].figure &&
		    counter_goes_by(&facts->counters.items[i], spec->subject))
			watch_counter(watch, i);
	if (!watch->style)
		return fail(error, "%s cannot be recorded here, so its trigger could never fire",
			    spec->subject);
	if (!has_units(watch->style, spec->units))
		return fail(error, "%s is %s%s, and not in '%s'", spec->subject,
			    *watch->style->units ? "measured in " : "a plain number",
			    watch->style->units, spec->units);
	return 0;
}

void counter_watch_free(struct counter_watch *watch)
{
	vec_free(&watch->is_watched);
}

/* `tid` is 0 for a value that is nobody's. */
static void compare(const struct counter_watch *watch, double value, int64_t time, int32_t tid)
{
	const struct trigger_spec *spec = watch->spec;
	const struct counter_style *style = watch->style;

	if (spec->is_floor ? value >= spec->limit : value <= spec->limit)
		return;
	struct occasion occasion = { .trigger = spec->text,
				     .time = time,
				     .tid = tid ? tid : getpid(),
				     .client = -1,
				     .is_automatic = true };

	snprintf(occasion.cause, sizeof(occasion.cause), "%s: %s %s %s%s%s%s", style->title,
		 style->name, style_is_increment(style) ? "grew by" : "was",
		 format_real(fabs(value) < 1000 ? round(1000 * value) / 1000 : round(value)).text,
		 *style->units ? " " : "", style->units,
		 style_is_increment(style) ? " in a second" : "");
	watch->sink.take(watch->sink.context, &occasion);
}

void counter_watch_see(struct counter_watch *watch, const struct event *event)
{
	if (event->kind != EVENT_COUNTER || !*vec_at(&watch->is_watched, event->counter.index))
		return;
	const struct capture_counter *counter = &watch->facts->counters.items[event->counter.index];
	double value = (double)event->counter.value * counter->style.multiplier;

	/* The 0 from which a new process's memory grows is no reading. */
	if (style_is_increment(&counter->style))
		watch->total += value;
	else if (event->counter.value || !counter->figure)
		compare(watch, value, event->time, event->tid);
}

/* The latest that is about a second old or more, or else the first. */
static const struct tick_total *second_ago(const struct counter_watch *watch, int64_t now)
{
	const struct tick_total *tick = NULL;

	for (size_t age = 1; age <= MIN(watch->tick_count, ARRAY_SIZE(watch->ticks)); age++) {
		tick = &watch->ticks[(watch->tick_count - age) % ARRAY_SIZE(watch->ticks)];
		if (now - tick->time >= NS_PER_SEC - TICK_NS / 2)
			break;
	}
	return tick;
}

/* In the first second, a total can be too high already but not too low. */
void counter_watch_tick(struct counter_watch *watch, int64_t now)
{
	const struct tick_total *before = second_ago(watch, now);

	if (before && style_is_increment(watch->style)) {
		double seconds = (double)(now - before->time) / NS_PER_SEC;
		bool is_whole = now - before->time >= NS_PER_SEC - TICK_NS / 2;

		if (is_whole || !watch->spec->is_floor)
			compare(watch, (watch->total - before->total) / (is_whole ? seconds : 1),
				now, 0);
	}
	watch->ticks[watch->tick_count++ % ARRAY_SIZE(watch->ticks)] =
		(struct tick_total){ .time = now, .total = watch->total };
}
