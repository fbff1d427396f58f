#include "gator-dump/analysis/series.h"

#include "util/text.h"

#include <math.h>

#define SUMMARY_BINS_MAX 200

/* Beyond the order of any counter or metric, and within what track_key() takes. */
#define FIRST_PROCESS_ORDER (1 << 19)

#define ACTIVITY_COUNTER(id, its_title, its_name)  \
	{                                          \
		.name = (id), .style = {           \
			.title = (its_title),      \
			.name = (its_name),        \
			.units = "%",              \
			.description = "",         \
			.class = CLASS_ACTIVITY,   \
			.display = DISPLAY_AVERAGE \
		}                                  \
	}

static const struct capture_counter activities[ACTIVITIES] = {
	ACTIVITY_COUNTER("user", "CPU", "User"),
	ACTIVITY_COUNTER("system", "CPU", "System"),
	ACTIVITY_COUNTER("idle", "CPU", "Idle"),
	ACTIVITY_COUNTER("busy", "CPU", "Busy"),
	ACTIVITY_COUNTER("unknown", "CPU", "Unknown"),
	ACTIVITY_COUNTER("running", "Thread", "Running"),
};

static const char *const derived_names[ACTIVITIES] = {
	[ACTIVITY_USER] = COUNTER_USER,
	[ACTIVITY_SYSTEM] = COUNTER_SYSTEM,
	[ACTIVITY_RUNNABLE] = COUNTER_CONTENTION,
	[ACTIVITY_IO] = COUNTER_IO_WAIT,
};

struct series *binning_add(struct binning *binning, const struct series *blank)
{
	struct series *series = xzalloc(1, sizeof(*series) + binning->count * sizeof(struct bin));

	*series = *blank;
	idmap_put(&binning->series_by_key, track_key(series->order, series->core, series->thread))
		->pointer = series;
	vec_push(&binning->series, series);
	return series;
}

const struct series *binning_find(const struct binning *binning,
				  const struct capture_counter *counter, int32_t core,
				  const struct thread *thread)
{
	return idmap_get(&binning->series_by_key,
			 track_key(counter - binning->view->facts->counters.items, core, thread));
}

static struct series *series_of(struct binning *binning, size_t order, int32_t core,
				const struct thread *thread)
{
	const struct capture_facts *facts = binning->view->facts;
	struct series *series = idmap_get(&binning->series_by_key, track_key(order, core, thread));

	if (series)
		return series;
	bool is_own = order >= facts->counters.count;

	series = binning_add(
		binning,
		&(struct series){ .counter = is_own ? &activities[order - facts->counters.count]
						    : &facts->counters.items[order],
				  .order = order,
				  .core = core,
				  .thread = thread,
				  .is_activity = is_own });
	for (int activity = 0; activity < ACTIVITIES; activity++)
		series->is_activity |= binning->derived[activity] == (int)order;
	return series;
}

static struct series *counter_series(struct binning *binning, size_t index, int32_t core,
				     const struct thread *thread)
{
	bool per_cpu = binning->view->facts->counters.items[index].style.per_cpu;

	return series_of(binning, index, binning->options.per_core && per_cpu ? core : NO_CORE,
			 binning->options.per_thread ? thread : NULL);
}

static size_t bin_at(const struct binning *binning, int64_t time)
{
	uint64_t bin = MAX(time - binning->view->from, 0) / binning->options.width;

	return MIN(bin, binning->count - 1);
}

/* Holds a value from `start` to `end`. A level that lasts no time still counts. */
static void hold(const struct binning *binning, struct series *series, int64_t start, int64_t end,
		 double value)
{
	for (size_t i = bin_at(binning, start), last = bin_at(binning, MAX(start, end - 1));
	     i <= last; i++) {
		struct bin *bin = &series->bins[i];
		int64_t overlap =
			MIN(end, bin_start(binning, i + 1)) - MAX(start, bin_start(binning, i));
		double ns = overlap > 0 ? (double)overlap : 1e-9;

		bin->low = bin->held_ns ? MIN(bin->low, value) : value;
		bin->high = bin->held_ns ? MAX(bin->high, value) : value;
		bin->held_ns += ns;
		bin->sum += value * ns;
	}
}

static const struct capture_counter *counter_of(const struct binning *binning,
						const struct counter_span *span)
{
	return &binning->view->facts->counters.items[span->counter];
}

static bool is_chief(enum process_figure figure)
{
	return figure == PROCESS_RESIDENT || figure == PROCESS_FAULTS || figure == PROCESS_READ ||
	       figure == PROCESS_WRITTEN;
}

/* NULL unless it is a figure that is wanted. */
static struct series *process_series(struct binning *binning, const struct counter_span *span)
{
	const struct capture_counter *counter = counter_of(binning, span);
	const struct idmap_slot *rank =
		counter->figure && span->thread && binning->options.processes
			? idmap_find(binning->options.processes, span->thread->index)
			: NULL;

	if (!rank || !(binning->options.every_figure || is_chief(counter->figure)))
		return NULL;
	struct series blank = { .counter = counter,
				.order = FIRST_PROCESS_ORDER + rank->index * PROCESS_FIGURES +
					 counter->figure,
				.core = NO_CORE,
				.thread = span->thread };
	struct series *series =
		idmap_get(&binning->series_by_key, track_key(blank.order, NO_CORE, blank.thread));

	return series ? series : binning_add(binning, &blank);
}

static void on_level(void *self, const struct counter_span *level)
{
	struct series *of_process = process_series(self, level);

	if (of_process)
		hold(self, of_process, level->start, level->end, (double)level->value);
	if (!counter_of(self, level)->is_unchosen)
		hold(self, counter_series(self, level->counter, level->core, level->thread),
		     level->start, level->end, (double)level->value);
}

/* The last bin also has what happened at the very end of the capture. */
static int64_t bin_end(const struct binning *binning, size_t bin)
{
	return bin + 1 < binning->count ? bin_start(binning, bin + 1) : binning->view->filter->to;
}

static void on_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	struct binning *binning = self;

	/* With chosen processes, tid 0 stands for whatever else ran, and that is never counted. */
	if (binning->options.per_thread && amount->thread && thread_is_idle(amount->thread) &&
	    !amount->value && !facts_cover_all_threads(binning->view->facts))
		return;
	struct series *series = NULL;

	if (!counter_of(binning, amount)->is_unchosen)
		series = counter_series(binning, amount->counter, amount->core, amount->thread);
	else if (amount->value)
		series = process_series(binning, amount);
	if (!series)
		return;
	series->total = add_saturating(series->total, in_view.whole);
	series->is_estimate |= in_view.is_estimate;
	for (size_t i = bin_at(binning, amount->start), last = bin_at(binning, amount->end);
	     i <= last; i++)
		series->bins[i].sum +=
			amount_share(amount, bin_start(binning, i), bin_end(binning, i)).exact;
}

static void add_time(struct binning *binning, const struct span *span, enum activity activity)
{
	if (binning->derived[activity] >= 0)
		hold(binning,
		     counter_series(binning, binning->derived[activity], span->core, span->thread),
		     span->start, span->end, 1);
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	struct binning *binning = self;
	size_t order = binning->view->facts->counters.count + mode;

	add_time(binning, span, (enum activity)mode);
	if (binning->options.cpu_activity)
		hold(binning, series_of(binning, order, span->core, NULL), span->start, span->end,
		     1);
}

static void on_gap(void *self, const struct span *gap)
{
	struct binning *binning = self;
	size_t order = binning->view->facts->counters.count + ACTIVITY_UNKNOWN;

	if (binning->options.cpu_activity)
		hold(binning, series_of(binning, order, gap->core, NULL), gap->start, gap->end, 1);
}

static void on_span(void *self, const struct span *span, enum span_state state)
{
	struct binning *binning = self;
	size_t order = binning->view->facts->counters.count + ACTIVITY_RUNNING;

	if (state > SPAN_IO || (span->core == NO_CORE && binning->options.per_core))
		return;
	add_time(binning, span, (enum activity)(ACTIVITY_RUNNING + state));
	if (state == SPAN_RUNNING && binning->options.active_threads &&
	    idmap_find(binning->options.active_threads, span->thread->index))
		hold(binning, series_of(binning, order, NO_CORE, span->thread), span->start,
		     span->end, 1);
}

static bool can_derive(const struct capture_facts *facts, enum activity activity)
{
	if (activity == ACTIVITY_IO)
		return facts_show_io_waits(facts);
	return activity == ACTIVITY_RUNNABLE ? facts_show_preemptions(facts) : !facts->no_switches;
}

int derived_activity(const struct capture_facts *facts, const struct capture_counter *counter)
{
	for (int activity = 0; activity < ACTIVITIES; activity++)
		if (derived_names[activity] && can_derive(facts, activity) &&
		    counter_names_match(counter->name, derived_names[activity]))
			return activity;
	return -1;
}

static bool every_core_has(const struct view *view, enum activity activity)
{
	if (activity == ACTIVITY_IDLE)
		return view_knows_idle(view);
	return activity == ACTIVITY_BUSY ? !facts_show_modes(view->facts)
					 : activity <= ACTIVITY_SYSTEM;
}

/* An activity that never happened is zero, which is not the same as having no data. */
static void add_activity(struct binning *binning, enum activity activity)
{
	const struct view *view = binning->view;
	const struct capture_facts *facts = view->facts;
	int *derived = &binning->derived[activity];
	bool is_unknown = activity <= ACTIVITY_SYSTEM && !facts_show_modes(facts);

	if (!can_derive(facts, activity))
		return;
	for (size_t i = facts->counters.count; i-- > 0;)
		if (derived_activity(facts, &facts->counters.items[i]) == (int)activity)
			*derived = (int)i;

	/* Not every core up to the highest that was seen, since that number may be damage. */
	for (int core = 0; core < MAX(facts->stated_cores, 1); core++) {
		if (!filter_has_core(view->filter, core))
			continue;
		if (binning->options.cpu_activity && every_core_has(view, activity))
			series_of(binning, facts->counters.count + activity, core, NULL)
				->is_unknown = is_unknown;
		if (*derived >= 0 && !binning->options.per_thread)
			counter_series(binning, *derived, core, NULL)->is_unknown = is_unknown;
	}
}

static int compare_series(const void *first, const void *second)
{
	const struct series *a = *(struct series *const *)first,
			    *b = *(struct series *const *)second;

	return COMPARE(track_key(a->order, a->core, a->thread),
		       track_key(b->order, b->core, b->thread));
}

void binning_sort(struct binning *binning)
{
	vec_sort(&binning->series, compare_series);
}

static bool needs_any(const struct capture_counter *counter)
{
	(void)counter;
	return true;
}

static void finish(void *self)
{
	binning_sort(self);
}

struct observer binning_observer(struct binning *binning, const struct view *view,
				 struct binning_options options)
{
	int64_t length = MAX(view_length(view), 1);

	*binning = (struct binning){ .view = view,
				     .options = options,
				     .count = (length - 1) / options.width + 1 };
	memset(binning->derived, -1, sizeof(binning->derived));
	for (int activity = 0; activity < ACTIVITIES; activity++)
		add_activity(binning, activity);
	return (struct observer){ .self = binning,
				  .span = on_span,
				  .activity = on_activity,
				  .gap = on_gap,
				  .needs_counter = options.processes ? needs_any : NULL,
				  .amount = on_amount,
				  .level = on_level,
				  .end = finish };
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
	const struct view *view = binning->view;
	int cores = 0;

	if (!series->is_activity)
		return series->counter->style.multiplier * NS_PER_SEC / (double)ns;
	if (series->counter->style.per_cpu && series->core == NO_CORE)
		for (int core = 0; core < view->facts->cores; core++)
			cores += filter_has_core(view->filter, core);
	return 100.0 / (double)ns / MAX(cores, 1);
}

static double bin_rate(const struct binning *binning, const struct series *series, size_t bin)
{
	if (series->is_unknown)
		return NAN;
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

	if (series->is_unknown)
		return summary;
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
	summary.mean = is_rate ? sum * rate_factor(binning, series, view_length(binning->view))
			       : sum / held_ns * style->multiplier;
	if (is_rate && !series->is_activity) {
		summary.total = (double)series->total * style->multiplier;
		summary.unrounded_total = sum * style->multiplier;
	}
	return summary;
}

const char *series_units(const struct series *series)
{
	return series->is_activity ? "%" : series->counter->style.units;
}

char *counter_label(const struct capture_counter *counter, int32_t core,
		    const struct thread *thread)
{
	const struct counter_style *style = &counter->style;
	struct buffer label = { 0 };

	buffer_printf(&label, "%s%s%s", style->title, *style->name ? ": " : "", style->name);
	if (core != NO_CORE)
		buffer_printf(&label, " [core %" PRId32 "]", core);
	if (thread)
		buffer_printf(&label, " [%s %" PRId32 "]", thread->name, thread->tid);
	return buffer_text(&label);
}

int64_t fitting_bin_width(const struct view *view, int64_t bins, int64_t finest)
{
	int64_t least = view_length(view) / bins + (view_length(view) % bins > 0);
	int64_t step = finest;

	while (least / step >= 100)
		step *= 10;
	return MAX(least / step + (least % step > 0), 1) * step;
}

int64_t summary_bin_width(const struct view *view)
{
	return MAX(100 * NS_PER_MS, view_length(view) / SUMMARY_BINS_MAX + 1);
}
