#include "gator-dump/html/baseline.h"

#include "gator-dump/analysis/compared-paths.h"
#include "gator-dump/json.h"

/* The growth that the verdict is about, unless --fail-above gives another. */
#define THRESHOLD_PERCENT 10

/* Lighter paths are too thin to draw, even after a zoom or two. */
#define LEAST_PATH_SHARE 0.0001

void baseline_compare(struct baseline *baseline, struct dump *dump)
{
	double percent = dump->options->fail_above;

	sides_compare(&baseline->sides, dump, WITH_PATHS);
	gate_judge(&baseline->gate, &baseline->sides.comparison,
		   (percent < 0 ? THRESHOLD_PERCENT : percent) / 100);
	reasons_make(&baseline->reasons, &baseline->gate, baseline->sides.labels);
}

void baseline_free(struct baseline *baseline)
{
	reasons_free(&baseline->reasons);
	gate_free(&baseline->gate);
	sides_free(&baseline->sides);
}

static void add_means(struct buffer *json, const char *key, const struct compared *row,
		      enum quantity quantity)
{
	json_open(json, key, '[');
	for (enum side side = BEFORE; side < SIDES; side++)
		json_real(json, NULL, compared_mean(row, quantity, side));
	json_close(json, ']');
}

/* A row that the later run has knows its function as the page does, unless thinning dropped it. */
static int64_t function_in_page(const struct compared *row, const struct positions *positions)
{
	if (!row->function || !(compared_mean(row, QUANTITY_TOTAL, AFTER) > 0))
		return -1;
	uint32_t index = row->function->index;

	if (index >= positions->by_function.count || !positions->by_function.items[index].function)
		return -1;
	return index;
}

static void add_row(struct buffer *json, const struct baseline *baseline, size_t index,
		    const struct positions *positions)
{
	const struct compared *row = &baseline->sides.comparison.rows.items[index];

	json_open(json, NULL, '{');
	json_text(json, "name", baseline->sides.labels[index]);
	json_text(json, "wholeName", row->name);
	json_text(json, "image", row->image);
	json_integer(json, "function", function_in_page(row, positions));
	json_text(json, "units", row->units);
	add_means(json, "self", row, QUANTITY_VALUE);
	add_means(json, "total", row, QUANTITY_TOTAL);
	json_boolean(json, "isMachineWide", row->is_machine_wide);
	json_text(json, "finding", finding_names[baseline->gate.findings[index]]);
	json_close(json, '}');
}

static void add_steps(struct buffer *json, const struct comparison *comparison)
{
	compared_steps steps;

	compare_paths(&steps, comparison, LEAST_PATH_SHARE);
	json_open(json, "steps", '[');
	vec_foreach(step, &steps) {
		json_open(json, NULL, '[');
		json_integer(json, NULL, step->caller);
		json_integer(json, NULL, step->row);
		json_real(json, NULL, step->self[BEFORE]);
		json_real(json, NULL, step->self[AFTER]);
		json_close(json, ']');
	}
	json_close(json, ']');
	vec_free(&steps);
}

void baseline_describe(const struct baseline *baseline, const struct positions *positions,
		       struct buffer *json)
{
	const struct sides *sides = &baseline->sides;

	json_open(json, "baseline", '{');
	json_open(json, "titles", '[');
	vec_foreach(run, &sides->runs)
		if (run->side == BEFORE)
			json_text(json, NULL, run->path);
	json_close(json, ']');
	json_text(json, "verdict", verdict_names[baseline->gate.verdict]);
	json_real(json, "threshold", baseline->gate.threshold);
	json_open(json, "reasons", '[');
	vec_foreach(line, &baseline->reasons.lines)
		json_text(json, NULL, *line);
	json_close(json, ']');
	json_open(json, "rows", '[');
	for (size_t i = 0; i < sides->comparison.rows.count; i++)
		add_row(json, baseline, i, positions);
	json_close(json, ']');
	add_steps(json, &sides->comparison);
	json_close(json, '}');
}
