/* The counters report. */
#include "cli/cli.h"
#include "gator-dump/reports/tables.h"
#include "util/text.h"

#include <math.h>

enum { FIRST_SPLIT_COLUMN = 10 };

static const struct table_column all_columns[] = {
	{ .field = "counter", .heading = NULL },
	{ .field = "title", .heading = "TITLE", .alignment = ALIGN_LEFT },
	{ .field = "name", .heading = "NAME", .alignment = ALIGN_LEFT },
	{ .field = "total", .heading = "TOTAL" },
	{ .field = "units", .heading = "UNITS", .alignment = ALIGN_LEFT },
	{ .field = "min", .heading = "LEAST" },
	{ .field = "mean", .heading = "MEAN" },
	{ .field = "max", .heading = "MOST" },
	{ .field = "class", .heading = NULL },
	{ .field = "note", .heading = "NOTE", .alignment = ALIGN_LEFT },
	PLACE_COLUMNS,
};

void add_place_cells(struct table *table, int32_t core, const struct thread *thread)
{
	table_integer_or_null(table, core, core != NO_CORE);
	table_integer_or_null(table, thread ? thread->tid : 0, thread);
	table_text(table, thread ? thread->name : NULL);
}

static void add_row(struct table *table, const struct capture_counter *counter, const char *units,
		    struct series_summary summary, const char *note)
{
	table_text(table, counter->name);
	table_text(table, counter->style.title);
	table_text(table, counter->style.name);
	table_real(table, summary.total);
	table_text(table, units);
	table_real(table, summary.low);
	table_real(table, summary.mean);
	table_real(table, summary.high);
	table_text(table, units ? style_class_name(&counter->style) : NULL);
	table_text(table, note);
}

/* Each cluster has a row for an event, and they all have the same title and name. */
static void note_cluster(struct buffer *note, const struct capture_facts *facts,
			 const struct capture_counter *counter)
{
	if (!counter->pmu)
		return;
	vec_foreach(other, &facts->counters) {
		if (other->pmu && !text_equal(other->pmu, counter->pmu)) {
			buffer_join(note, "; ", counter->device ? counter->device : counter->pmu);
			return;
		}
	}
}

static void add_series(struct table *table, const struct binning *binning,
		       const struct series *series)
{
	struct series_summary summary = series_summarise(binning, series);
	struct buffer note = { 0 };

	note_cluster(&note, binning->view->facts, series->counter);
	if (!isnan(summary.total))
		buffer_join(&note, "; ", "rates per second");
	if (series->counter->multiplexed)
		buffer_join(&note, "; ", "multiplexed, so scaled");
	if (counter_is_silent(binning->view->facts, series->counter))
		buffer_join(&note, "; ", "never moved, so perhaps not implemented");
	if (series->is_unknown)
		buffer_join(&note, "; ", "unknown: the samples do not tell user from system time");
	if (view_is_machine_wide(binning->view, series->counter))
		buffer_join(&note, "; ", "machine-wide");
	if (series->is_estimate)
		buffer_join(&note, "; ", "an estimate");
	add_row(table, series->counter, series_units(series), summary, buffer_text(&note));
	buffer_free(&note);
	if (binning_is_split(binning))
		add_place_cells(table, series->core, series->thread);
}

static void add_empty(struct table *table, const struct binning *binning,
		      const struct capture_counter *counter, const char *reason)
{
	struct buffer note = { 0 };

	note_cluster(&note, binning->view->facts, counter);
	buffer_join(&note, "; ", "no data");
	if (reason)
		buffer_join(&note, ": ", reason);
	add_row(table, counter, reason ? NULL : counter->style.units,
		(struct series_summary){ .total = NAN, .low = NAN, .mean = NAN, .high = NAN },
		buffer_text(&note));
	if (binning_is_split(binning))
		add_place_cells(table, NO_CORE, NULL);
	buffer_free(&note);
}

static void add_missing(struct table *table, const struct binning *binning)
{
	const struct capture_facts *facts = binning->view->facts;
	size_t next = 0;

	for (size_t i = 0; i < facts->counters.count; i++) {
		while (next < binning->series.count && binning->series.items[next]->order < i)
			next++;
		if (!facts->counters.items[i].is_unchosen &&
		    (next == binning->series.count || binning->series.items[next]->order != i))
			add_empty(table, binning, &facts->counters.items[i], NULL);
	}
	vec_foreach(skipped, &facts->skipped_counters)
		add_empty(table, binning,
			  &(struct capture_counter){
				  .name = skipped->name,
				  .style = style_plain(skipped->title, skipped->label) },
			  skipped->reason);
}

void print_counters(const struct dump *dump, const struct binning *binning, bool with_missing)
{
	struct table *table = table_open(dump->options->format, all_columns,
					 binning_is_split(binning) ? ARRAY_SIZE(all_columns)
								   : FIRST_SPLIT_COLUMN);

	vec_foreach(series, &binning->series)
		add_series(table, binning, *series);
	if (with_missing)
		add_missing(table, binning);
	table_close(table);
}

int report_counters(struct dump *dump)
{
	struct binning_options options = { .width = summary_bin_width(&dump->view),
					   .per_core = dump->options->per_core,
					   .per_thread = dump->options->per_thread };
	struct binning binning;

	replay_for(&dump->view, binning_observer(&binning, &dump->view, options));
	print_counters(dump, &binning, true);
	binning_free(&binning);
	return EXIT_SUCCESS;
}
