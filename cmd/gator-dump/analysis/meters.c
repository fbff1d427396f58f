#include "gator-dump/analysis/meters.h"

#include "util/text.h"

#include <math.h>

bool counter_measures_power(const struct capture_counter *counter)
{
	const struct counter_style *style = &counter->style;

	return !style->per_cpu && text_equal(style->units, style_is_increment(style) ? "J" : "W");
}

static bool is_electrical(const struct capture_counter *counter)
{
	return counter->is_probed || counter_measures_power(counter);
}

/* Several threads may report on one stretch of time, which was still measured only once. */
static void count_time(struct meter *meter, int64_t start, int64_t end)
{
	meter->measured_ns += MAX(end - MAX(start, meter->measured_until), 0);
	meter->measured_until = MAX(meter->measured_until, end);
}

static void on_level(void *self, const struct counter_span *level)
{
	struct meter *meter = &((struct meters *)self)->all.items[level->counter];
	double value = (double)level->value * meter->counter->style.multiplier;

	if (level->start == level->end || !is_electrical(meter->counter))
		return;
	meter->sum += value * (double)(level->end - level->start) / NS_PER_SEC;
	meter->peak = fmax(meter->peak, value);
	count_time(meter, level->start, level->end);
}

static void on_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	struct meters *meters = self;
	struct meter *meter = &meters->all.items[amount->counter];
	int64_t start = MAX(amount->start, meters->view->from),
		end = MIN(amount->end, meters->view->to);
	double joules = in_view.exact * meter->counter->style.multiplier;

	if (!counter_measures_power(meter->counter))
		return;
	meter->sum += joules;
	if (start < end)
		meter->peak = fmax(meter->peak, joules * NS_PER_SEC / (double)(end - start));

	/* Between one incident and the next, it is known that none happened. */
	count_time(meter, amount->start == amount->end ? meters->view->from : start, end);
}

struct observer meters_observer(struct meters *meters, const struct view *view)
{
	*meters = (struct meters){ .view = view };
	vec_foreach(counter, &view->facts->counters)
		vec_push(&meters->all, (struct meter){ .counter = counter, .peak = NAN });
	return (struct observer){ .self = meters,
				  .needs_counter = is_electrical,
				  .amount = on_amount,
				  .level = on_level };
}

void meters_free(struct meters *meters)
{
	vec_free(&meters->all);
}

double meter_sum(const struct meter *meter)
{
	return meter->measured_ns ? meter->sum : NAN;
}

double meter_mean(const struct meter *meter)
{
	return meter ? meter_sum(meter) * NS_PER_SEC / (double)meter->measured_ns : NAN;
}
