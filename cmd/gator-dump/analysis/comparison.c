#include "gator-dump/analysis/comparison.h"

#include "util/text.h"

#include <math.h>

double comparison_scale(const struct comparison *comparison, const struct run *run)
{
	int first_rate = comparison->runs->items[0].rate;

	return first_rate && run->rate ? (double)first_rate / run->rate : 1;
}

double compared_mean(const struct compared *row, enum quantity quantity, enum side side)
{
	const struct spread *spread = &row->quantities[quantity][side];

	return spread->count ? spread->mean : NAN;
}

static void add_time(struct comparison *comparison)
{
	struct compared row = {
		.kind = COMPARED_TIME, .name = "running", .units = "s", .is_cost = true
	};

	vec_foreach(run, comparison->runs) {
		bool is_time = run->samples && text_equal(run->units, "samples");
		double own = is_time ? (double)run->own_samples / (double)run->samples : 1;

		spread_add(&row.quantities[QUANTITY_VALUE][run->side], run->running);
		spread_add(&row.quantities[QUANTITY_OWN_VALUE][run->side], run->running * own);
	}
	vec_push(&comparison->rows, row);
}

/* Every function of every run, numbered so that those that are taken for one have one number. */
struct roster {
	function_counts known; /* by number: the latest to have it */
	function_numbers numbers;
};

/* Runs are paired one by one with all that came before, since any two may be of different builds.
 */
static void enrol(struct roster *roster, const struct run *run)
{
	function_counts counts[SIDES] = { [BEFORE] = roster->known };
	uint32_t *pairs[SIDES];
	paired_counts paired;

	vec_foreach(entry, &run->functions)
		vec_push(&counts[AFTER], entry->count);
	for (enum side side = BEFORE; side < SIDES; side++)
		pairs[side] = xzalloc(counts[side].count + 1, sizeof(*pairs[side]));

	roster->known = (function_counts){ 0 };
	pairing_make(&paired, counts);
	vec_foreach(entry, &paired) {
		struct function_count *known = vec_at(&roster->known, entry->pair);

		if (!known->function || entry->side == AFTER)
			known->function = entry->count->function;
		known->inlining |= entry->count->inlining;
		pairs[entry->side][entry->count - counts[entry->side].items] = entry->pair;
	}
	vec_foreach(number, &roster->numbers)
		*number = pairs[BEFORE][*number];
	for (size_t i = 0; i < run->functions.count; i++)
		vec_push(&roster->numbers, pairs[AFTER][i]);

	vec_free(&paired);
	for (enum side side = BEFORE; side < SIDES; side++) {
		vec_free(&counts[side]);
		free(pairs[side]);
	}
}

/* `numbers` says which of the rows each of the run's functions belongs to. */
static void add_samples(struct compared *rows, size_t count, const struct run *run,
			const uint32_t *numbers, double scale)
{
	int64_t(*sums)[QUANTITIES] = xzalloc(count, sizeof(*sums));

	vec_foreach(entry, &run->functions) {
		int64_t *sum = sums[*numbers++];

		sum[QUANTITY_VALUE] += entry->count.self;
		sum[QUANTITY_TOTAL] += entry->count.total;
		sum[QUANTITY_OWN_VALUE] += entry->own_self;
		sum[QUANTITY_OWN_TOTAL] += entry->own_total;
	}
	for (size_t i = 0; i < count; i++)
		for (enum quantity quantity = 0; quantity < QUANTITIES; quantity++)
			spread_add(&rows[i].quantities[quantity][run->side],
				   (double)sums[i][quantity] * scale);
	free(sums);
}

static void add_functions(struct comparison *comparison)
{
	size_t first = comparison->rows.count, taken = 0;
	struct roster roster = { 0 };

	vec_foreach(run, comparison->runs)
		enrol(&roster, run);
	vec_foreach(known, &roster.known)
		vec_push(&comparison->rows,
			 (struct compared){ .kind = COMPARED_FUNCTION,
					    .name = known->function->name,
					    .image = known->function->image,
					    .units = comparison->runs->items[0].units,
					    .function = known->function,
					    .number = known - roster.known.items,
					    .inlining = known->inlining,
					    .is_cost = true });
	vec_foreach(run, comparison->runs) {
		if (run->is_sampled && roster.numbers.count)
			add_samples(comparison->rows.items + first, roster.known.count, run,
				    roster.numbers.items + taken,
				    comparison_scale(comparison, run));
		taken += run->functions.count;
	}
	vec_free(&roster.known);
	comparison->numbers = roster.numbers;
}

/* By label, since one event may be given another slot in the next run. */
static void add_counters(struct comparison *comparison)
{
	size_t first = comparison->rows.count;
	struct intern labels = { 0 };

	vec_foreach(run, comparison->runs) {
		vec_foreach(counter, &run->counters) {
			struct compared *row = vec_at(&comparison->rows,
						      first + intern_text(&labels, counter->label));

			row->kind = COMPARED_COUNTER;
			row->name = counter->label;
			row->units = counter->units;
			row->is_cost = counter->is_total;
			row->is_machine_wide |= counter->is_machine_wide;
			spread_add(&row->quantities[QUANTITY_VALUE][run->side], counter->value);
			spread_add(&row->quantities[QUANTITY_OWN_VALUE][run->side],
				   counter->unrounded);
		}
	}
	intern_free(&labels);
}

/* A side that took no samples counts as zero here. */
static double size_of_change(const struct compared *row)
{
	return fabs(row->quantities[QUANTITY_VALUE][AFTER].mean -
		    row->quantities[QUANTITY_VALUE][BEFORE].mean);
}

static int compare_rows(const void *first, const void *second)
{
	const struct compared *a = first, *b = second;
	double total_a = a->quantities[QUANTITY_TOTAL][AFTER].mean;
	double total_b = b->quantities[QUANTITY_TOTAL][AFTER].mean;

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->function && size_of_change(a) != size_of_change(b))
		return COMPARE(size_of_change(b), size_of_change(a));
	if (total_a != total_b)
		return COMPARE(total_b, total_a);
	int order = strcmp(a->name, b->name);

	return order || !a->function ? order : function_compare_places(a->function, b->function);
}

void comparison_make(struct comparison *comparison, const run_list *runs)
{
	*comparison = (struct comparison){ .runs = runs };
	vec_foreach(run, runs)
		comparison->run_counts[run->side]++;
	add_time(comparison);
	add_functions(comparison);
	add_counters(comparison);
	vec_sort(&comparison->rows, compare_rows);
}

void comparison_free(struct comparison *comparison)
{
	vec_free(&comparison->rows);
	vec_free(&comparison->numbers);
}
