#include "gator-dump/analysis/compared-paths.h"

struct merger {
	const struct comparison *comparison;
	VEC(uint32_t) rows; /* by a function's number */
	struct pairs keys;  /* of a caller and a row */
	compared_steps steps;
};

/* `numbers` are those of the run's functions. */
static void merge_run(struct merger *merger, const struct run *run, const uint32_t *numbers)
{
	const struct comparison *comparison = merger->comparison;
	double scale =
		comparison_scale(comparison, run) / (double)comparison->run_counts[run->side];
	uint32_t *merged = xzalloc(run->steps.count + 1, sizeof(*merged));

	vec_foreach(step, &run->steps) {
		if (step->function == NO_RUN_FUNCTION)
			continue;
		uint32_t caller = merged[step->caller];
		uint32_t row = *vec_at(&merger->rows, numbers[step->function]);
		uint32_t number = pairs_number(&merger->keys, caller, row);
		struct compared_step *sum = vec_at(&merger->steps, number);

		sum->caller = caller;
		sum->row = row;
		sum->self[run->side] += (double)step->self * scale;
		merged[step - run->steps.items + 1] = number + 1;
	}
	free(merged);
}

static void keep_heavy(compared_steps *kept, const compared_steps *all, double least_share)
{
	double *totals = xzalloc(all->count + 1, sizeof(*totals));
	uint32_t *heirs = xzalloc(all->count + 1, sizeof(*heirs));

	for (size_t path = all->count; path; path--) {
		const struct compared_step *step = &all->items[path - 1];

		totals[path] += step->self[BEFORE] + step->self[AFTER];
		totals[step->caller] += totals[path];
	}
	for (size_t path = 1; path <= all->count; path++) {
		struct compared_step step = all->items[path - 1];

		heirs[path] = step.caller = heirs[step.caller];
		if (step.caller == EMPTY_PATH || totals[path] >= least_share * totals[EMPTY_PATH]) {
			vec_push(kept, step);
			heirs[path] = kept->count;
			continue;
		}
		for (enum side side = BEFORE; side < SIDES; side++)
			vec_at(kept, step.caller - 1)->self[side] += step.self[side];
	}
	free(totals);
	free(heirs);
}

void compare_paths(compared_steps *steps, const struct comparison *comparison, double least_share)
{
	struct merger merger = { .comparison = comparison };
	size_t taken = 0;

	vec_foreach(row, &comparison->rows)
		if (row->function)
			*vec_at(&merger.rows, row->number) = row - comparison->rows.items;
	vec_foreach(run, comparison->runs) {
		if (run->functions.count)
			merge_run(&merger, run, comparison->numbers.items + taken);
		taken += run->functions.count;
	}
	*steps = (compared_steps){ 0 };
	keep_heavy(steps, &merger.steps, least_share);
	vec_free(&merger.steps);
	vec_free(&merger.rows);
	pairs_free(&merger.keys);
}
