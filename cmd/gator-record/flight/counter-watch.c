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

static bool is_whole(const struct counter_style *style)
{
	return style->multiplier >= 1;
}

static int settle_limit(struct counter_watch *watch, struct error *error)
{
	const struct counter_style *style = watch->style;
	const char *units = "";

	parse_scaled(watch->spec->limit, is_whole(style) ? SCALE_WHOLE : SCALE_ANY, &watch->limit,
		     &units);
	if (has_units(style, units))
		return 0;
	return fail(error, "%s is %s%s, and not in '%s'", watch->spec->subject,
		    *style->units ? "measured in " : "a plain number", style->units, units);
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
	return settle_limit(watch, error);
}

void counter_watch_free(struct counter_watch *watch)
{
	vec_free(&watch->is_watched);
	vec_free(&watch->read_at);
}

/* `tid` is 0 for a value that is nobody's. */
static void compare(const struct counter_watch *watch, double value, int64_t time, int32_t tid)
{
	const struct trigger_spec *spec = watch->spec;
	const struct counter_style *style = watch->style;

	if (spec->is_floor ? value >= watch->limit : value <= watch->limit)
		return;
	struct occasion occasion = { .trigger = spec->text,
				     .time = time,
				     .tid = tid ? tid : getpid(),
				     .client = -1,
				     .is_automatic = true };
	double shown = is_whole(style) ? round(value) : round(1000 * value) / 1000;
	char owner[32] = "";

	if (tid)
		snprintf(owner, sizeof(owner), " for pid %" PRId32, tid);
	snprintf(occasion.cause, sizeof(occasion.cause), "%s: %s %s %s%s%s%s", style->title,
		 style->name, style_is_increment(style) ? "grew by" : "was",
		 format_real(shown).text, *style->units ? " " : "", style->units,
		 style_is_increment(style) ? " in a second" : owner);
	watch->sink.take(watch->sink.context, &occasion);
}

/* Counting back from 0, the latest. */
static struct tick_total *tick_before(struct counter_watch *watch, size_t age)
{
	return &watch->ticks[(watch->tick_count - 1 - age) % ARRAY_SIZE(watch->ticks)];
}

/* A core that was switching threads at a tick is read just after it, for the time before too. */
static void add_increment(struct counter_watch *watch, const struct capture_counter *counter,
			  const struct event *reading)
{
	int64_t value = reading->counter.value;

	watch->total += (double)value * counter->style.multiplier;
	if (!counter->style.per_cpu || counter->style.class != CLASS_DELTA || !watch->tick_count)
		return;
	int64_t *read_at = vec_at(&watch->read_at, reading->core);
	struct tick_total *tick = tick_before(watch, 0);

	tick->total += (double)part_before(value, *read_at, reading->time, tick->time) *
		       counter->style.multiplier;
	*read_at = reading->time;
}

void counter_watch_see(struct counter_watch *watch, const struct event *event)
{
	if (event->kind != EVENT_COUNTER || !*vec_at(&watch->is_watched, event->counter.index))
		return;
	const struct capture_counter *counter = &watch->facts->counters.items[event->counter.index];
	double value = (double)event->counter.value * counter->style.multiplier;

	/* The 0 from which a new process's memory grows is no reading. */
	if (style_is_increment(&counter->style))
		add_increment(watch, counter, event);
	else if (event->counter.value || !counter->figure)
		compare(watch, value, event->time, event->tid);
}

static bool spans_a_second(const struct tick_total *first, const struct tick_total *last)
{
	return last->time - first->time >= NS_PER_SEC - TICK_NS / 2;
}

/* In the first second, a total can be too high already but not too low. */
static void judge_last_second(struct counter_watch *watch)
{
	const struct tick_total *last = tick_before(watch, 0), *first = last;

	for (size_t age = 1;
	     age < MIN(watch->tick_count, ARRAY_SIZE(watch->ticks)) && !spans_a_second(first, last);
	     age++)
		first = tick_before(watch, age);

	double growth = last->total - first->total;

	if (spans_a_second(first, last))
		compare(watch, growth * NS_PER_SEC / (double)(last->time - first->time), last->time,
			0);
	else if (!watch->spec->is_floor)
		compare(watch, growth, last->time, 0);
}

/* A tick's total is whole only by the next. */
void counter_watch_tick(struct counter_watch *watch, int64_t now)
{
	if (watch->tick_count && style_is_increment(watch->style))
		judge_last_second(watch);
	watch->tick_count++;
	*tick_before(watch, 0) = (struct tick_total){ .time = now, .total = watch->total };
}
