#include "gator-dump/analysis/series.h"

#include "util/text.h"

#include <math.h>

#define SUMMARY_BINS_MAX 200

#define ACTIVITY_COUNTER(id, title, label)                                                        \
	{                                                                                         \
		.name = (id), .style = { title, label, "%", "", CLASS_ACTIVITY, DISPLAY_AVERAGE } \
	}

static const struct capture_counter activities[ACTIVITIES] = {
	ACTIVITY_COUNTER("user", "CPU", "User"),
	ACTIVITY_COUNTER("system", "CPU", "System"),
	ACTIVITY_COUNTER("idle", "CPU", "Idle"),
	ACTIVITY_COUNTER("running", "Thread", "Running"),
};

static const char *const derived_names[ACTIVITIES] = {
	[ACTIVITY_USER] = COUNTER_USER,
	[ACTIVITY_SYSTEM] = COUNTER_SYSTEM,
	[ACTIVITY_RUNNABLE] = COUNTER_CONTENTION,
	[ACTIVITY_IO] = COUNTER_IO_WAIT,
};

/* The value that a core or a thread last gave a level. */
struct level {
	struct series *series;
	int64_t since;
	double value;
};

static struct series *series_of(struct binning *binning, size_t order, int32_t core,
				const struct thread *thread)
{
	const struct capture_meta *meta = binning->dump->meta;
	struct idmap_slot *slot =
		idmap_put(&binning->series_by_key, series_key(order, core, thread));

	if (slot->pointer)
		return slot->pointer;
	struct series *series = xzalloc(1, sizeof(*series) + binning->count * sizeof(struct bin));
	bool is_own = order >= meta->counters.count;

	*series = (struct series){ .counter = is_own ? &activities[order - meta->counters.count]
						     : &meta->counters.items[order],
				   .order = order,
				   .core = core,
				   .thread = thread,
				   .is_activity = is_own };
	for (int activity = 0; activity < ACTIVITIES; activity++)
		series->is_activity |= binning->derived[activity] == (int)order;
	vec_push(&binning->series, series);
	slot->pointer = series;
	return series;
}

static struct series *counter_series(struct binning *binning, size_t index, int32_t core,
				     const struct thread *thread)
{
	bool per_cpu = binning->dump->meta->counters.items[index].style.per_cpu;

	return series_of(binning, index, binning->options.per_core && per_cpu ? core : NO_CORE,
			 binning->options.per_thread ? thread : NULL);
}

static size_t bin_at(const struct binning *binning, int64_t time)
{
	uint64_t bin = MAX(time - binning->dump->from, 0) / binning->options.width;

	return MIN(bin, binning->count - 1);
}

/* Adds `rate` for each nanosecond from `start` to `end`. A level that lasts no time still counts.
 */
static void spread(const struct binning *binning, struct series *series, int64_t start, int64_t end,
		   double rate)
{
	for (size_t i = bin_at(binning, start), last = bin_at(binning, MAX(start, end - 1));
	     i <= last; i++) {
		struct bin *bin = &series->bins[i];
		int64_t overlap =
			MIN(end, bin_start(binning, i + 1)) - MAX(start, bin_start(binning, i));
		double ns = overlap > 0 ? (double)overlap : 1e-9;

		bin->low = bin->held_ns ? MIN(bin->low, rate) : rate;
		bin->high = bin->held_ns ? MAX(bin->high, rate) : rate;
		bin->held_ns += ns;
		bin->sum += rate * ns;
	}
}

static void set_level(void *self, const struct thread *thread, const struct event *event)
{
	struct binning *binning = self;
	struct idmap_slot *slot =
		idmap_put(&binning->levels, series_key(event->counter.index, event->core, thread));
	struct level *level = slot->pointer;

	if (!level)
		level = slot->pointer = xzalloc(1, sizeof(*level));
	else if (event->time > binning->dump->from || level->since >= binning->dump->from)
		spread(binning, level->series, level->since, event->time, level->value);
	*level = (struct level){ .series = counter_series(binning, event->counter.index,
							  event->core, thread),
				 .since = event->time,
				 .value = (double)event->counter.value };
}

/* An increment built up since the value before it; an incident happened at its own time. */
static void on_counter(void *self, const struct thread *thread, const struct event *event,
		       int64_t since)
{
	struct binning *binning = self;
	const struct dump *dump = binning->dump;
	const struct counter_style *style = &dump->meta->counters.items[event->counter.index].style;
	double value = (double)event->counter.value;

	if (!style_is_increment(style)) {
		set_level(binning, thread, event);
		return;
	}
	/* With chosen processes, tid 0 stands for whatever else ran, and that is never counted. */
	if (binning->options.per_thread && thread && thread_is_idle(thread) && !value &&
	    !meta_sees_all_threads(dump->meta))
		return;
	struct series *series = counter_series(binning, event->counter.index, event->core, thread);
	int64_t start = MAX(since, dump->from), end = MIN(event->time, dump->to);

	series->total += value;
	if (start < end && style->class == CLASS_DELTA)
		spread(binning, series, start, end, value / (double)(end - start));
	else
		series->bins[bin_at(binning, end)].sum += value;
}

static void add_time(struct binning *binning, const struct span *span, enum activity activity)
{
	if (binning->derived[activity] >= 0)
		spread(binning,
		       counter_series(binning, binning->derived[activity], span->core,
				      span->thread),
		       span->start, span->end, 1);
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	struct binning *binning = self;
	size_t order = binning->dump->meta->counters.count + mode;

	add_time(binning, span, (enum activity)mode);
	if (binning->options.cpu_activity)
		spread(binning, series_of(binning, order, span->core, NULL), span->start, span->end,
		       1);
}

static void on_span(void *self, const struct span *span, enum span_state state)
{
	struct binning *binning = self;
	size_t order = binning->dump->meta->counters.count + ACTIVITY_RUNNING;

	add_time(binning, span, (enum activity)(ACTIVITY_RUNNING + state));
	if (state == SPAN_RUNNING && binning->options.active_threads &&
	    idmap_find(binning->options.active_threads, span->thread->index))
		spread(binning, series_of(binning, order, NO_CORE, span->thread), span->start,
		       span->end, 1);
}

static bool can_derive(const struct capture_meta *meta, enum activity activity)
{
	return !meta->no_switches && !(activity == ACTIVITY_IO && meta->no_io_waits) &&
	       !(activity == ACTIVITY_RUNNABLE && meta->no_preemptions);
}

int derived_activity(const struct capture_meta *meta, const struct capture_counter *counter)
{
	for (int activity = 0; activity < ACTIVITIES; activity++)
		if (derived_names[activity] && can_derive(meta, activity) &&
		    counter_names_match(counter->name, derived_names[activity]))
			return activity;
	return -1;
}

/* An activity that never happened is zero, which is not the same as having no data. */
static void add_activity(struct binning *binning, enum activity activity)
{
	const struct dump *dump = binning->dump;
	const struct capture_meta *meta = dump->meta;
	int *derived = &binning->derived[activity];
	bool has_row = binning->options.cpu_activity && activity <= ACTIVITY_IDLE &&
		       (activity != ACTIVITY_IDLE || dump_knows_idle(dump));

	if (!can_derive(meta, activity))
		return;
	for (size_t i = meta->counters.count; i-- > 0;)
		if (derived_activity(meta, &meta->counters.items[i]) == (int)activity)
			*derived = (int)i;

	/* Not every core up to the highest that was seen, since that number may be damage. */
	for (int core = 0; core < MAX(meta->stated_cores, 1); core++) {
		if (!filter_has_core(dump->filter, core))
			continue;
		if (has_row)
			series_of(binning, meta->counters.count + activity, core, NULL);
		if (*derived >= 0 && !binning->options.per_thread)
			counter_series(binning, *derived, core, NULL);
	}
}

struct observer binning_observer(struct binning *binning, struct dump *dump,
				 struct binning_options options)
{
	int64_t length = MAX(dump->to - dump->from, 1);

	*binning = (struct binning){ .dump = dump,
				     .options = options,
				     .count = (length - 1) / options.width + 1 };
	memset(binning->derived, -1, sizeof(binning->derived));
	for (int activity = 0; activity < ACTIVITIES; activity++)
		add_activity(binning, activity);
	return (struct observer){ .self = binning,
				  .span = on_span,
				  .activity = on_activity,
				  .counter = on_counter,
				  .earlier_level = set_level };
}

static int compare_series(const void *first, const void *second)
{
	const struct series *a = *(struct series *const *)first,
			    *b = *(struct series *const *)second;

	return COMPARE(series_key(a->order, a->core, a->thread),
		       series_key(b->order, b->core, b->thread));
}

void binning_finish(struct binning *binning)
{
	idmap_foreach(slot, &binning->levels) {
		struct level *level = slot->pointer;
		int64_t end = counter_level_end(level->series->counter, binning->dump->to);

		if (end > binning->dump->from || level->since >= binning->dump->from)
			spread(binning, level->series, level->since, end, level->value);
		free(level);
	}
	idmap_free(&binning->levels);
	vec_sort(&binning->series, compare_series);
}

void binning_free(struct binning *binning)
{
	vec_foreach(series, &binning->series)
		free(*series);
	vec_free(&binning->series);
	idmap_free(&binning->series_by_key);
}

/* What a bin's sum is multiplied by to give a percentage, or a rate per second. */
static double rate_factor(const struct binning *binning, const struct series *series, int64_t ns)
{
	const struct dump *dump = binning->dump;
	int cores = 0;

	if (!series->is_activity)
		return series->counter->style.multiplier * NS_PER_SEC / (double)ns;
	if (series->counter->style.per_cpu && series->core == NO_CORE)
		for (int core = 0; core < dump->meta->cores; core++)
			cores += filter_has_core(dump->filter, core);
	return 100.0 / (double)ns / MAX(cores, 1);
}

static double bin_rate(const struct binning *binning, const struct series *series, size_t bin)
{
	return series->bins[bin].sum *
	       rate_factor(binning, series, bin_start(binning, bin + 1) - bin_start(binning, bin));
}

double series_value(const struct binning *binning, const struct series *series, size_t i)
{
	const struct counter_style *style = &series->counter->style;
	const struct bin *bin = &series->bins[i];

	if (series->is_activity || (style_is_increment(style) && style->display == DISPLAY_HERTZ))
		return bin_rate(binning, series, i);
	if (style_is_increment(style))
		return bin->sum * style->multiplier;
	if (!bin->held_ns)
		return NAN;
	if (style->display == DISPLAY_MAXIMUM || style->display == DISPLAY_MINIMUM)
		return (style->display == DISPLAY_MAXIMUM ? bin->high : bin->low) *
		       style->multiplier;
	return bin->sum / bin->held_ns * style->multiplier;
}

struct series_summary series_summarise(const struct binning *binning, const struct series *series)
{
	const struct counter_style *style = &series->counter->style;
	bool is_rate = series->is_activity || style_is_increment(style);
	struct series_summary summary = { .total = NAN, .low = NAN, .mean = NAN, .high = NAN };
	double sum = 0, held_ns = 0;

	for (size_t i = 0; i < binning->count; i++) {
		const struct bin *bin = &series->bins[i];

		if (!is_rate && !bin->held_ns)
			continue;
		double rate = is_rate ? bin_rate(binning, series, i) : 0;

		summary.low = fmin(summary.low, is_rate ? rate : bin->low * style->multiplier);
		summary.high = fmax(summary.high, is_rate ? rate : bin->high * style->multiplier);
		sum += bin->sum;
		held_ns += bin->held_ns;
	}
	summary.mean = is_rate ? sum * rate_factor(binning, series,
						   binning->dump->to - binning->dump->from)
			       : sum / held_ns * style->multiplier;
	if (is_rate && !series->is_activity)
		summary.total = series->total * style->multiplier;
	return summary;
}

const char *series_units(const struct series *series)
{
	return series->is_activity ? "%" : series->counter->style.units;
}

char *series_label(const struct series *series)
{
	const struct counter_style *style = &series->counter->style;
	struct buffer label = { 0 };

	buffer_printf(&label, "%s%s%s", style->title, *style->name ? ": " : "", style->name);
	if (series->core != NO_CORE)
		buffer_printf(&label, " [core %" PRId32 "]", series->core);
	if (series->thread)
		buffer_printf(&label, " [%s %" PRId32 "]", series->thread->name,
			      series->thread->tid);
	return buffer_text(&label);
}

int64_t finest_bin_width(const struct dump *dump)
{
	return dump->high_resolution ? NS_PER_US : NS_PER_MS;
}

int64_t fitting_bin_width(const struct dump *dump, int64_t bins)
{
	int64_t least = (dump->to - dump->from) / bins + ((dump->to - dump->from) % bins > 0);
	int64_t step = finest_bin_width(dump);

	while (least / step >= 100)
		step *= 10;
	return MAX(least / step + (least % step > 0), 1) * step;
}

int64_t summary_bin_width(const struct dump *dump)
{
	return MAX(100 * NS_PER_MS, (dump->to - dump->from) / SUMMARY_BINS_MAX + 1);
}
