/* The functions report. */
#include "gator-dump/reports/tables.h"

/* A name can be very long, so in text it comes last. */
static const struct table_column columns[] = {
	{ .field = "function", .heading = NULL },
	{ .field = "image", .heading = NULL },
	{ .field = "self", .heading = "SELF" },
	{ .heading = "%" },
	{ .field = "total", .heading = "TOTAL" },
	{ .heading = "%" },
	{ .heading = "IMAGE", .alignment = ALIGN_LEFT },
	{ .heading = "FUNCTION", .alignment = ALIGN_LEFT },
};

void print_functions(const struct profile *profile, size_t limit, bool with_idle)
{
	struct table *table =
		table_open(profile->dump->options->format, columns, ARRAY_SIZE(columns));
	function_counts counts = { 0 };
	double samples = 0;

	profile_count_functions(profile, with_idle, &counts);
	vec_foreach(count, &counts)
		samples += (double)count->self;
	counts.count = dump_rows(profile->dump, counts.count, limit);
	vec_foreach(count, &counts) {
		table_text(table, count->function->name);
		table_text(table, count->function->image);
		table_integer(table, count->self);
		table_percent(table, (double)count->self, samples);
		table_integer(table, count->total);
		table_percent(table, (double)count->total, samples);
		table_text(table, count->function->image);
		table_text(table, count->function->name);
	}
	table_close(table);
	vec_free(&counts);
}

int report_functions(struct dump *dump)
{
	struct profile profile;

	replay_for(dump, profile_observer(&profile, dump));
	print_functions(&profile, 0, true);
	profile_free(&profile);
	return EXIT_SUCCESS;
}
