/* The diff report. */
#include "cli/cli.h"
#include "cli/markdown.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/function-cells.h"
#include "gator-dump/reports/verdict.h"

#include <math.h>
#include <stdio.h>

#define TEXT_FUNCTIONS 20

static const struct table_column columns[] = {
	{ .field = "kind", .heading = "KIND", .alignment = ALIGN_LEFT },
	{ .field = "name" },
	{ .field = "image" },
	{ .field = "before", .heading = "BEFORE" },
	{ .field = "after", .heading = "AFTER" },
	{ .field = "change", .heading = "CHANGE" },
	{ .field = "percent", .heading = "%" },
	{ .field = "units", .heading = "UNITS", .alignment = ALIGN_LEFT },
	{ .field = "total_before", .heading = "TOTAL" },
	{ .field = "total_after", .heading = "THEN" },
	{ .field = "regressed" },
	FUNCTION_COLUMNS,
	{ .field = "machine_wide" },
	{ .heading = "NAME", .alignment = ALIGN_LEFT },
};

/* The change that a row shows is in self samples, which may not be what grew. */
static const char *const marks[] = {
	[FOUND_NOTHING] = "",
	[FOUND_UNSTEADY] = "  <- unsteady",
	[FOUND_DRIFTED] = "  <- grew with the rest",
	[FOUND_UNSAMPLED] = "  <- grew without samples",
	[FOUND_TOTAL_REGRESSED] = "  <- total regressed",
	[FOUND_REGRESSED] = "  <- regressed",
};

static void add_row(struct table *table, const struct compared *row, const char *label,
		    enum finding finding)
{
	static const char *const kinds[] = { "time", "function", "counter" };
	double before = compared_mean(row, QUANTITY_VALUE, BEFORE);
	double after = compared_mean(row, QUANTITY_VALUE, AFTER), change = after - before;

	table_text(table, kinds[row->kind]);
	table_text(table, row->name);
	table_text(table, row->image);
	table_real(table, before);
	table_real(table, after);
	table_real(table, change);
	table_percent(table, change, isfinite(change) ? fabs(before) : 0);
	table_text(table, row->units);
	table_real(table, compared_mean(row, QUANTITY_TOTAL, BEFORE));
	table_real(table, compared_mean(row, QUANTITY_TOTAL, AFTER));
	table_boolean(table, finding >= FOUND_TOTAL_REGRESSED);
	add_function_cells(table, row->function, row->inlining);
	table_boolean(table, row->is_machine_wide);
	table_printf(table, "%s%s%s%s", label, inlining_mark(row->inlining),
		     row->is_machine_wide ? " (machine-wide)" : "", marks[finding]);
}

/* Returns a label for each row, which lasts as long as `labels` does. To be freed. */
static const char **label_rows(struct labels *labels, const struct comparison *comparison,
			       enum label_style style)
{
	const char **by_row = xzalloc(comparison->rows.count, sizeof(*by_row));
	function_list functions = { 0 };

	vec_foreach(row, &comparison->rows)
		if (row->function)
			vec_push(&functions, row->function);
	labels_make(labels, &functions, style);
	vec_free(&functions);
	for (size_t i = 0, taken = 0; i < comparison->rows.count; i++) {
		const struct compared *row = &comparison->rows.items[i];

		by_row[i] = row->function ? labels->texts[taken++] : row->name;
	}
	return by_row;
}

/* `findings` is NULL if nothing was judged. A row that is marked is shown whatever the limit. */
static void print_rows(const struct dump *dump, const struct comparison *comparison,
		       const char *const *labels, const enum finding *findings)
{
	const struct options *options = dump->options;
	struct table *table = table_open(options->format, columns, ARRAY_SIZE(columns));
	size_t room = dump_rows(dump, comparison->rows.count,
				table_is_for_people(options->format) ? TEXT_FUNCTIONS : 0);

	for (size_t i = 0, functions = 0; i < comparison->rows.count; i++) {
		const struct compared *row = &comparison->rows.items[i];
		enum finding finding = findings ? findings[i] : FOUND_NOTHING;

		if (!row->function || functions++ < room || finding != FOUND_NOTHING)
			add_row(table, row, labels[i], finding);
	}
	table_close(table);
}

static void print_markdown_verdict(enum verdict verdict, const struct reasons *reasons)
{
	struct buffer text = { 0 };

	buffer_printf(&text, "**verdict: %s**\n\n", verdict_names[verdict]);
	vec_foreach(line, &reasons->lines) {
		buffer_add_text(&text, "- ");
		markdown_add_text(&text, *line);
		buffer_add_text(&text, "\n");
	}
	puts(buffer_text(&text));
	buffer_free(&text);
}

static int print_judged(const struct dump *dump, const struct comparison *comparison,
			const char *const *labels)
{
	const struct options *options = dump->options;
	struct reasons reasons;
	struct gate gate;

	gate_judge(&gate, comparison, options->fail_above / 100);
	reasons_make(&reasons, &gate, labels);
	if (options->format == TABLE_MARKDOWN)
		print_markdown_verdict(gate.verdict, &reasons);
	print_rows(dump, comparison, labels, gate.findings);

	bool passes = gate.verdict == VERDICT_PASS ||
		      (gate.verdict == VERDICT_INCONCLUSIVE && !options->fail_inconclusive);

	if (cli_flush_stdout()) {
		vec_foreach(line, &reasons.lines)
			cli_note_at_exit(*line);
		cli_set_verdict(verdict_names[gate.verdict]);
	}
	reasons_free(&reasons);
	gate_free(&gate);
	return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void add_run(run_list *runs, enum side side, struct dump *dump)
{
	dump->name_in_warnings = true;
	run_measure(vec_at(runs, runs->count), side, &dump->view, dump->symbols);
}

static void add_runs(run_list *runs, enum side side, const char *const *paths, size_t count,
		     const struct options *options)
{
	for (size_t i = 0; i < count; i++) {
		struct dump dump;

		dump_open(&dump, paths[i], options);
		add_run(runs, side, &dump);
		dump_close(&dump);
	}
}

static void note_scaling(const struct comparison *comparison)
{
	vec_foreach(run, comparison->runs)
		if (comparison_scale(comparison, run) != 1)
			cli_note(
				"the sample rates differ, so the samples of %s are scaled to %d Hz",
				run->path, comparison->runs->items[0].rate);
}

/* The dump is of the last capture. */
int report_diff(struct dump *dump)
{
	const struct options *options = dump->options;
	struct comparison comparison;
	struct labels labels;
	run_list runs = { 0 };
	int status = EXIT_SUCCESS;

	cli_give_each_hint_once();
	add_runs(&runs, BEFORE, options->before.items, options->before.count, options);
	add_runs(&runs, AFTER, options->after.items, options->after.count - 1, options);
	add_run(&runs, AFTER, dump);
	comparison_make(&comparison, &runs);
	note_scaling(&comparison);

	const char **by_row = label_rows(&labels, &comparison, dump_label_style(dump));

	if (options->fail_above >= 0)
		status = print_judged(dump, &comparison, by_row);
	else
		print_rows(dump, &comparison, by_row, NULL);

	free(by_row);
	labels_free(&labels);
	comparison_free(&comparison);
	vec_foreach(run, &runs)
		run_free(run);
	vec_free(&runs);
	return status;
}
