/* The diff report. */
#include "cli/cli.h"
#include "gator-dump/analysis/comparison.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/function-cells.h"

#include <math.h>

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
	{ .heading = "NAME", .alignment = ALIGN_LEFT },
};

/* The change that a row shows is in self samples, which may not be what grew. */
static const char *verdict(const struct comparison *comparison, const struct compared *row,
			   double percent)
{
	struct compared self = *row;

	if (percent < 0 || !comparison_regressed(comparison, row, percent))
		return "";
	self.total[AFTER] = self.total[BEFORE];
	return comparison_regressed(comparison, &self, percent) ? "  <- regressed"
								: "  <- total regressed";
}

static void add_row(struct table *table, const struct compared *row, const char *label,
		    const char *mark)
{
	static const char *const kinds[] = { "time", "function", "counter" };
	double change = row->value[AFTER] - row->value[BEFORE];

	table_text(table, kinds[row->kind]);
	table_text(table, row->name);
	table_text(table, row->image);
	table_real(table, row->value[BEFORE]);
	table_real(table, row->value[AFTER]);
	table_real(table, change);
	table_percent(table, change, isfinite(change) ? fabs(row->value[BEFORE]) : 0);
	table_text(table, row->units);
	table_real(table, row->total[BEFORE]);
	table_real(table, row->total[AFTER]);
	table_boolean(table, *mark);
	add_function_cells(table, row->function, row->inlining);
	table_printf(table, "%s%s%s", label, inlining_mark(row->inlining), mark);
}

/* In the order of the rows that are functions. */
static void label_rows(struct labels *labels, const struct comparison *comparison,
		       enum label_style style)
{
	function_list functions = { 0 };

	vec_foreach(row, &comparison->rows)
		if (row->function)
			vec_push(&functions, row->function);
	labels_make(labels, &functions, style);
	vec_free(&functions);
}

/* Returns how many rows regressed. Those are shown whatever the limit on rows. */
static size_t print_rows(const struct dump *dump, const struct comparison *comparison)
{
	const struct options *options = dump->options;
	struct table *table = table_open(options->format, columns, ARRAY_SIZE(columns));
	size_t room = dump_rows(dump, comparison->rows.count,
				options->format == TABLE_TEXT ? TEXT_FUNCTIONS : 0);
	size_t functions = 0, regressions = 0;
	struct labels labels;

	label_rows(&labels, comparison, dump_label_style(dump));
	vec_foreach(row, &comparison->rows) {
		const char *mark = verdict(comparison, row, options->fail_above);
		bool regressed = *mark;

		regressions += regressed;
		if (!row->function)
			add_row(table, row, row->name, mark);
		else if (functions < room || regressed)
			add_row(table, row, labels.texts[functions], mark);
		functions += row->function != NULL;
	}
	table_close(table);
	labels_free(&labels);
	return regressions;
}

int report_diff(struct dump *dump)
{
	struct comparison comparison;
	struct dump before;

	dump_open(&before, dump->options->operand, dump->options);
	comparison_make(&comparison, (struct view *[SIDES]){ &before.view, &dump->view },
			(struct symbols *[SIDES]){ before.symbols, dump->symbols });
	if (comparison.scale != 1)
		cli_note(
			"the sample rates differ, so the second capture's samples are scaled to %d Hz",
			before.view.facts->sample_rate);

	size_t regressions = print_rows(dump, &comparison);

	if (regressions)
		cli_note("%zu of these grew by more than %g%%", regressions,
			 dump->options->fail_above);
	comparison_free(&comparison);
	dump_close(&before);
	return regressions ? EXIT_FAILURE : EXIT_SUCCESS;
}
