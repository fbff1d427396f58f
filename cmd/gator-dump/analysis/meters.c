#include "gator-dump/analysis/meters.h"

#include "util/text.h"

#include <math.h>

struct metering {
	const struct dump *dump;
	meter_list *meters;
};

bool counter_measures_power(const struct capture_counter *counter)
{
	const struct counter_style *style = &counter->style;

	return !style->per_cpu && text_equal(style->units, style_is_increment(style) ? "J" : "W");
}

static void add_stretch(const struct dump *dump, struct meter *meter, int64_t start, int64_t end,
			double value)
{
	int64_t ns = MIN(end, dump->to) - MAX(start, dump->from);

	if (start < 0 || ns <= 0)
		return;
	meter->sum += value * (double)ns / NS_PER_SEC;
	meter->peak = fmax(meter->peak, value);
	meter->measured_ns = add_saturating(meter->measured_ns, ns);
}

static void take(void *context, const struct event *event)
{
	struct metering *metering = context;

	if (event->kind != EVENT_COUNTER)
		return;
	struct meter *meter = &metering->meters->items[event->counter.index];
	const struct counter_style *style = &meter->counter->style;
	double value = (double)event->counter.value * style->multiplier;

	if (!meter->counter->meter && !counter_measures_power(meter->counter))
		return;
	if (!style_is_increment(style)) {
		add_stretch(metering->dump, meter, meter->level_since, event->time, meter->level);
	} else if (event->time > MAX(meter->level_since, 0)) {
		int64_t start = MAX(meter->level_since, 0);

		add_stretch(metering->dump, meter, start, event->time,
			    value * NS_PER_SEC / (double)(event->time - start));
	}
	meter->level = value;
	meter->level_since = event->time;
}

/* Not through replay(), since a reading that lies across an end of the range counts in part. */
void meters_read(meter_list *meters, const struct dump *dump)
{
	vec_foreach(counter, &dump->meta->counters)
		vec_push(meters,
			 (struct meter){ .counter = counter, .peak = NAN, .level_since = -1 });
	apc_reader_run(dump->reader, EVENT_BIT(EVENT_COUNTER) | ENERGY_EVENTS,
		       (struct event_sink){
			       .take = take,
			       .context = &(struct metering){ .dump = dump, .meters = meters } });
	vec_foreach(meter, meters)
		if (!style_is_increment(&meter->counter->style))
			add_stretch(dump, meter, meter->level_since,
				    counter_level_end(meter->counter, dump->to), meter->level);
}

double meter_mean(const struct meter *meter)
{
	return meter && meter->measured_ns ? meter->sum * NS_PER_SEC / (double)meter->measured_ns
					   : NAN;
}
