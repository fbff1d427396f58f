#include "gator-dump/reports/sides.h"

#include "cli/cli.h"

static void add_run(run_list *runs, enum side side, struct dump *dump, enum run_detail detail)
{
	dump->name_in_warnings = true;
	run_measure(vec_at(runs, runs->count), side, &dump->view, dump->symbols, detail);
}

static void add_capture(run_list *runs, enum side side, const char *path,
			const struct options *options, enum run_detail detail)
{
	struct dump dump;

	dump_open(&dump, path, options);
	add_run(runs, side, &dump, detail);
	dump_close(&dump);
}

static void note_scaling(const struct comparison *comparison)
{
	vec_foreach(run, comparison->runs)
		if (comparison_scale(comparison, run) != 1)
			cli_note(
				"the sample rates differ, so the samples of %s are scaled to %d Hz",
				run->path, comparison->runs->items[0].rate);
}

static void label_rows(struct sides *sides, enum label_style style)
{
	const struct comparison *comparison = &sides->comparison;
	function_list functions = { 0 };

	vec_foreach(row, &comparison->rows)
		if (row->function)
			vec_push(&functions, row->function);
	labels_make(&sides->function_labels, &functions, style);
	vec_free(&functions);
	sides->labels = xzalloc(comparison->rows.count, sizeof(*sides->labels));
	for (size_t i = 0, taken = 0; i < comparison->rows.count; i++) {
		const struct compared *row = &comparison->rows.items[i];

		sides->labels[i] =
			row->function ? sides->function_labels.texts[taken++] : row->name;
	}
}

void sides_compare(struct sides *sides, struct dump *dump, enum run_detail detail)
{
	const struct options *options = dump->options;

	*sides = (struct sides){ 0 };
	cli_give_each_hint_once();
	vec_foreach(path, &options->before)
		add_capture(&sides->runs, BEFORE, *path, options, detail);
	for (size_t i = 0; i + 1 < options->after.count; i++)
		add_capture(&sides->runs, AFTER, options->after.items[i], options, detail);
	add_run(&sides->runs, AFTER, dump, detail);
	comparison_make(&sides->comparison, &sides->runs);
	note_scaling(&sides->comparison);
	label_rows(sides, dump_label_style(dump));
}

void sides_free(struct sides *sides)
{
	free(sides->labels);
	labels_free(&sides->function_labels);
	comparison_free(&sides->comparison);
	vec_foreach(run, &sides->runs)
		run_free(run);
	vec_free(&sides->runs);
}
