/* The functions report. */
#include "gator-dump/reports/function-cells.h"
#include "gator-dump/reports/tables.h"

/* A name can be very long, so in text it comes last. */
static const struct table_column columns[] = {
	{ .field = "function", .heading = NULL },
	{ .field = "image", .heading = NULL },
	{ .field = "self", .heading = "SELF" },
	{ .heading = "%" },
	{ .field = "total", .heading = "TOTAL" },
	{ .heading = "%" },
	FUNCTION_COLUMNS,
	{ .heading = "IMAGE", .alignment = ALIGN_LEFT },
	{ .heading = "FUNCTION", .alignment = ALIGN_LEFT },
};

void print_functions(const struct dump *dump, const function_counts *counts, size_t limit)
{
	struct table *table = table_open(dump->options->format, columns, ARRAY_SIZE(columns));
	double samples = 0;
	struct labels labels;

	labels_make(&labels, symbols_functions(dump->symbols), dump_label_style(dump));
	vec_foreach(count, counts)
		samples += (double)count->self;
	for (size_t i = 0; i < dump_rows(dump, counts->count, limit); i++) {
		const struct function_count *count = &counts->items[i];

		table_text(table, count->function->name);
		table_text(table, count->function->image);
		table_integer(table, count->self);
		table_percent(table, (double)count->self, samples);
		table_integer(table, count->total);
		table_percent(table, (double)count->total, samples);
		add_function_cells(table, count->function, count->inlining);
		table_text(table, count->function->image);
		table_printf(table, "%s%s", labels.texts[count->function->index],
			     inlining_mark(count->inlining));
	}
	table_close(table);
	labels_free(&labels);
}

int report_functions(struct dump *dump)
{
	struct profile profile;
	function_counts counts;

	replay_for(&dump->view, profile_observer(&profile, &dump->view));
	profile_count_functions(&profile, dump->symbols, true, &counts);
	print_functions(dump, &counts, 0);
	vec_free(&counts);
	profile_free(&profile);
	return EXIT_SUCCESS;
}
