#include "gator-dump/analysis/comparison.h"

#include "catalogue/names.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"
#include "util/text.h"

#include <math.h>

/* A count of samples varies by its square root between equal runs. */
#define NOISE_DEVIATIONS 3

/* Among thousands of small functions, some always grow by chance. */
#define LEAST_SHARE 0.01

/* For the running time and the counters. */
static struct compared *row_of(struct comparison *comparison, enum compared_kind kind,
			       const char *name)
{
	char *key = xasprintf("%d/%s", kind, name);
	uint32_t number = intern_text(&comparison->keys, key);

	free(key);
	if (number == comparison->rows.count)
		vec_push(&comparison->rows,
			 (struct compared){ .kind = kind,
					    .name = pool_strdup(&comparison->pool, name),
					    .units = "",
					    .value = { NAN, NAN },
					    .total = { NAN, NAN } });
	return &comparison->rows.items[number];
}

static void add_time(struct comparison *comparison, enum side side, const struct usage *usage)
{
	struct compared *row = row_of(comparison, COMPARED_TIME, "running");

	row->units = "s";
	row->is_cost = true;
	row->value[side] = usage->busy_ns < 0 ? NAN : (double)usage->busy_ns / NS_PER_SEC;
}

static void add_functions(struct comparison *comparison, const function_counts counts[SIDES])
{
	size_t first = comparison->rows.count;
	paired_counts paired;

	pairing_make(&paired, counts);
	vec_foreach(entry, &paired) {
		const struct function_count *count = entry->count;
		struct compared *row = vec_at(&comparison->rows, first + entry->pair);
		double scale = entry->side == AFTER ? comparison->scale : 1;

		if (!row->function || entry->side == AFTER)
			row->function = count->function;
		row->kind = COMPARED_FUNCTION;
		row->name = row->function->name;
		row->image = row->function->image;
		row->units = "samples";
		row->is_cost = true;
		row->inlining |= count->inlining;
		row->value[entry->side] += (double)count->self * scale;
		row->total[entry->side] += (double)count->total * scale;
		comparison->samples[entry->side] += (double)count->self * scale;
	}
	vec_free(&paired);
}

/* By title, since one event may be given another slot in the next run. */
static void add_counters(struct comparison *comparison, enum side side,
			 const struct binning *binning)
{
	vec_foreach(entry, &binning->series) {
		const struct series *series = *entry;
		struct series_summary summary = series_summarise(binning, series);
		char *label = series_label(series);
		struct compared *row = row_of(comparison, COMPARED_COUNTER, label);
		bool is_others = !facts_cover_all_threads(binning->view->facts) &&
				 text_starts_with(series->counter->name, "Linux_");

		row->units = pool_strdup(&comparison->pool, series_units(series));
		row->is_cost = !isnan(summary.total) && !is_others;
		if (isnan(summary.total))
			row->value[side] = summary.mean;
		else
			row->value[side] =
				summary.total + (isnan(row->value[side]) ? 0 : row->value[side]);
		row->unrounded[side] += summary.unrounded_total;
		free(label);
	}
}

static void add_side(struct comparison *comparison, enum side side, struct view *view,
		     struct symbols *symbols, function_counts *counts)
{
	struct binning_options options = { .width = summary_bin_width(view) };
	struct binning binning;
	struct profile profile;
	struct usage usage;

	replay_for(view, usage_observer(&usage, view), profile_observer(&profile, view),
		   binning_observer(&binning, view, options));
	add_time(comparison, side, &usage);
	profile_count_functions(&profile, symbols, false, counts);
	add_counters(comparison, side, &binning);
	binning_free(&binning);
	profile_free(&profile);
	usage_free(&usage);
}

static int compare_rows(const void *first, const void *second)
{
	const struct compared *a = first, *b = second;
	double change_a = fabs(a->value[AFTER] - a->value[BEFORE]);
	double change_b = fabs(b->value[AFTER] - b->value[BEFORE]);

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->kind == COMPARED_FUNCTION && change_a != change_b)
		return COMPARE(change_b, change_a);
	if (a->kind == COMPARED_FUNCTION && a->total[AFTER] != b->total[AFTER])
		return COMPARE(b->total[AFTER], a->total[AFTER]);
	int order = strcmp(a->name, b->name);

	return order || !a->function ? order : function_compare_places(a->function, b->function);
}

static bool is_sampled(const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters)
		if (counter->count)
			return true;
	return facts->sample_rate;
}

static void mark_unsampled(struct comparison *comparison, enum side side)
{
	vec_foreach(row, &comparison->rows)
		if (row->kind == COMPARED_FUNCTION)
			row->value[side] = row->total[side] = NAN;
}

void comparison_make(struct comparison *comparison, struct view *const views[SIDES],
		     struct symbols *const symbols[SIDES])
{
	int rates[SIDES] = { views[BEFORE]->facts->sample_rate, views[AFTER]->facts->sample_rate };
	function_counts counts[SIDES];

	*comparison = (struct comparison){ .scale = rates[BEFORE] && rates[AFTER]
							    ? (double)rates[BEFORE] / rates[AFTER]
							    : 1 };
	add_side(comparison, BEFORE, views[BEFORE], symbols[BEFORE], &counts[BEFORE]);
	add_side(comparison, AFTER, views[AFTER], symbols[AFTER], &counts[AFTER]);
	add_functions(comparison, counts);
	vec_free(&counts[BEFORE]);
	vec_free(&counts[AFTER]);
	vec_sort(&comparison->rows, compare_rows);
	if (!is_sampled(views[BEFORE]->facts))
		mark_unsampled(comparison, BEFORE);
	if (!is_sampled(views[AFTER]->facts))
		mark_unsampled(comparison, AFTER);
}

void comparison_free(struct comparison *comparison)
{
	vec_free(&comparison->rows);
	intern_free(&comparison->keys);
	pool_free(&comparison->pool);
}

static bool grew(const double values[SIDES], double percent)
{
	return values[AFTER] > values[BEFORE] + fabs(values[BEFORE]) * percent / 100;
}

static bool samples_grew(const struct comparison *comparison, const double samples[SIDES],
			 double percent)
{
	double growth = samples[AFTER] - samples[BEFORE];
	double noise = sqrt(samples[BEFORE] + samples[AFTER] * comparison->scale);

	return grew(samples, percent) && growth > NOISE_DEVIATIONS * noise &&
	       growth >= LEAST_SHARE * comparison->samples[BEFORE];
}

bool comparison_regressed(const struct comparison *comparison, const struct compared *row,
			  double percent)
{
	if (row->kind == COMPARED_FUNCTION)
		return samples_grew(comparison, row->value, percent) ||
		       samples_grew(comparison, row->total, percent);

	/* Rounding alone can turn two like shares of a reading into 0 and 1. */
	if (row->kind == COMPARED_COUNTER && !grew(row->unrounded, percent))
		return false;
	return row->is_cost && grew(row->value, percent);
}
