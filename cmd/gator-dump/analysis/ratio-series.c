#include "gator-dump/analysis/ratio-series.h"

#include <math.h>

const struct capture_counter *ratio_counter(struct ratios *ratios, const struct ratio *ratio)
{
	const struct metric *metric = ratio->metric;
	struct capture_counter counter = {
		.name = metric->name,
		.style = { .title = "Metric",
			   .name = metric->name,
			   .units = metric->units,
			   .description = metric->description,
			   .class = CLASS_ABSOLUTE,
			   .display = DISPLAY_AVERAGE,
			   .multiplier = 1 },
	};

	if (ratio->pmu && ratios->pmus.count > 1)
		counter.style.name =
			pool_printf(&ratios->pool, "%s (%s)", metric->name, ratio->device);
	for (size_t i = 0; i < ratio->formula->term_count; i++)
		counter.is_machine_wide |=
			ratio->counters[i] && ratio->counters[i]->is_machine_wide;
	return (const void *)pool_copy(&ratios->pool, &counter, sizeof(counter));
}

/*
 * A thread that caused none of some event has no series of it, which is zero. If the whole machine
 * or a core has none, the counter was not read.
 */
static void fill_series(const struct binning *binning, struct series *series)
{
	const struct ratio *ratio = series->ratio;
	const struct view *view = binning->view;
	bool is_threads = series->thread || filter_chooses_threads(view->filter);
	const struct series *inputs[FORMULA_TERMS_MAX] = { 0 };
	double amounts[FORMULA_TERMS_MAX];

	for (size_t i = 0; i < ratio->formula->term_count; i++) {
		if (ratio->counters[i])
			inputs[i] = binning_find(binning, ratio->counters[i], series->core,
						 series->thread);
		amounts[i] = is_threads ? 0 : NAN;
		series->is_estimate |= inputs[i] && inputs[i]->is_estimate;
	}
	series->is_unknown = ratio->obstacle;
	for (size_t bin = 0; bin < binning->count; bin++) {
		for (size_t i = 0; i < ratio->formula->term_count; i++)
			if (inputs[i])
				amounts[i] = inputs[i]->bins[bin].sum;

		double value = ratio_value(ratio, amounts);

		if (!isnan(value))
			series->bins[bin] = (struct bin){
				.sum = value, .held_ns = 1, .low = value, .high = value
			};
	}
}

static bool is_input(const struct ratio *ratio, const struct series *series)
{
	for (size_t i = 0; i < ratio->formula->term_count; i++)
		if (ratio->counters[i] == series->counter)
			return true;
	return false;
}

static void add_series(struct binning *binning, const struct series *blank)
{
	if (idmap_find(&binning->series_by_key,
		       track_key(blank->order, blank->core, blank->thread)))
		return;
	fill_series(binning, binning_add(binning, blank));
}

void binning_add_ratios(struct binning *binning, struct ratios *ratios)
{
	size_t measured = binning->series.count;
	size_t order = binning->view->facts->counters.count + ACTIVITIES;

	vec_foreach(ratio, &ratios->all) {
		struct series blank = { .counter = ratio_counter(ratios, ratio),
					.ratio = ratio,
					.order = order++,
					.core = NO_CORE };

		if (!binning->options.per_core && !binning->options.per_thread)
			add_series(binning, &blank);
		for (size_t i = 0; i < measured; i++) {
			const struct series *input = binning->series.items[i];

			blank.core = input->core;
			blank.thread = input->thread;
			if (is_input(ratio, input))
				add_series(binning, &blank);
		}
	}
	binning_sort(binning);
}
