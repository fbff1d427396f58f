/* The diff report. */
#include "cli/cli.h"
#include "cli/markdown.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/function-cells.h"
#include "gator-dump/reports/sides.h"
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
	table_printf(table, "%s%s%s%s%s", label, inlining_mark(row->inlining),
		     row->is_machine_wide ? " (machine-wide)" : "", finding ? "  <- " : "",
		     finding_names[finding]);
}

/* `findings` is NULL if nothing was judged. A row that is marked is shown whatever the limit. */
static void print_rows(const struct dump *dump, const struct sides *sides,
		       const enum finding *findings)
{
	const struct comparison *comparison = &sides->comparison;
	const struct options *options = dump->options;
	struct table *table = table_open(options->format, columns, ARRAY_SIZE(columns));
	size_t room = dump_rows(dump, comparison->rows.count,
				table_is_for_people(options->format) ? TEXT_FUNCTIONS : 0);

	for (size_t i = 0, functions = 0; i < comparison->rows.count; i++) {
		const struct compared *row = &comparison->rows.items[i];
		enum finding finding = findings ? findings[i] : FOUND_NOTHING;

		if (!row->function || functions++ < room || finding != FOUND_NOTHING)
			add_row(table, row, sides->labels[i], finding);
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

static int print_judged(const struct dump *dump, const struct sides *sides)
{
	const struct options *options = dump->options;
	struct reasons reasons;
	struct gate gate;

	gate_judge(&gate, &sides->comparison, options->fail_above / 100);
	reasons_make(&reasons, &gate, sides->labels);
	if (options->format == TABLE_MARKDOWN)
		print_markdown_verdict(gate.verdict, &reasons);
	print_rows(dump, sides, gate.findings);

	int status = verdict_give(gate.verdict, &reasons, options->fail_inconclusive);

	reasons_free(&reasons);
	gate_free(&gate);
	return status;
}

int report_diff(struct dump *dump)
{
	struct sides sides;
	int status = EXIT_SUCCESS;

	sides_compare(&sides, dump, WITHOUT_PATHS);
	if (dump->options->fail_above >= 0)
		status = print_judged(dump, &sides);
	else
		print_rows(dump, &sides, NULL);
	sides_free(&sides);
	return status;
}
