/* The summary report. */
#include "cli/cli.h"
#include "gator-dump/analysis/ratio-series.h"
#include "gator-dump/doubts-json.h"
#include "gator-dump/overview.h"
#include "gator-dump/reports/tables.h"
#include "util/signals.h"
#include "util/text.h"

#include <stdio.h>

#define TOP_ROWS 10

struct summary {
	struct dump *dump;
	struct usage usage;
	function_counts functions;
	struct binning counters, metrics;
	struct ratios ratios;
	struct overview overview;
};

static const struct table_column fields[] = {
	{ .field = "protocol" },    { .field = "target" },
	{ .field = "cores" },       { .field = "scope" },
	{ .field = "sample_rate" }, { .field = "duration_ns" },
	{ .field = "samples" },     { .field = "switches" },
	{ .field = "lost" },        { .field = "throttled" },
	{ .field = "cut_stacks" },  { .field = "running_ns" },
	{ .field = "idle_ns" },     { .field = "complete" },
	{ .field = "stop_reason" }, { .field = "unknown_ns" },
	{ .field = "exit_status" }, { .field = "exit_signal" },
	{ .field = "trigger" },     { .field = "trigger_cause" },
	{ .field = "trigger_ns" },  { .field = "snapshot_start_ns" },
	{ .field = "cut_by_size" },
};

static void fill_snapshot(const struct snapshot *snapshot, struct table *table)
{
	table_text(table, snapshot->trigger);
	table_text(table, snapshot->cause);
	table_integer_or_null(table, snapshot->trigger_ns,
			      snapshot->trigger && snapshot->trigger_ns >= 0);
	table_integer_or_null(table, snapshot->start_ns, snapshot->trigger);
	if (snapshot->trigger)
		table_boolean(table, snapshot->is_cut_by_size);
	else
		table_null(table);
}

static void fill_fields(const struct summary *summary, struct table *table)
{
	const struct view *view = &summary->dump->view;
	const struct capture_facts *facts = view->facts;
	const struct losses *losses = &view->source->capture->losses;
	struct view_losses in_view = view_losses(view);

	table_integer(table, facts->protocol);
	table_text(table, facts->target);
	table_integer(table, facts->cores);
	table_text(table, scope_names[facts->scope]);
	table_integer(table, facts->sample_rate);
	table_integer(table, view_length(view));
	table_integer(table, summary->usage.samples);
	table_integer(table, summary->usage.switches);
	table_integer_or_null(table, in_view.lost, in_view.lost >= 0);
	table_integer_or_null(table, in_view.throttled, in_view.throttled >= 0);
	table_integer_or_null(table, losses->cut_stacks, !losses->is_uncounted);
	table_duration(table, summary->usage.busy_ns);
	table_duration(table, summary->usage.idle_ns);
	table_boolean(table, view_is_complete(view));
	table_text(table, stop_reason_names[facts->stop_reason]);
	table_duration(table, in_view.unknown_ns);
	table_integer_or_null(table, facts->exit_status, facts->exit_status >= 0);
	table_text(table, facts->exit_signal ? format_signal(facts->exit_signal).text : NULL);
	fill_snapshot(&facts->snapshot, table);
}

static void print_csv(const struct summary *summary)
{
	struct table *table = table_open(TABLE_CSV, fields, ARRAY_SIZE(fields));

	fill_fields(summary, table);
	table_close(table);
}

static void print_cuts(const struct losses *losses)
{
	static const struct table_column columns[] = { { .field = "cause" },
						       { .field = "image" },
						       { .field = "samples" } };
	struct table *table = table_open(TABLE_JSON, columns, ARRAY_SIZE(columns));

	vec_foreach(cut, &losses->cuts) {
		table_text(table, cut->cause);
		table_text(table, cut->image);
		table_integer(table, cut->samples);
	}
	table_close(table);
}

static void print_json(const struct summary *summary)
{
	struct table *table = table_open_members(fields, ARRAY_SIZE(fields));
	struct buffer warnings = { 0 }, doubts = { 0 };

	putchar('{');
	fill_fields(summary, table);
	table_close(table);
	vec_foreach(doubt, &summary->dump->view.doubts.all) {
		buffer_join(&warnings, ", ", "");
		text_add_json(&warnings, doubt->text);
	}
	printf(",\n\"warnings\": [%s],\n\"threads\": ", buffer_text(&warnings));
	print_threads(summary->dump, &summary->usage, TOP_ROWS, true);
	fputs(", \"functions\": ", stdout);
	print_functions(summary->dump, &summary->functions, TOP_ROWS);
	fputs(", \"counters\": ", stdout);
	print_counters(summary->dump, &summary->counters, true);
	fputs(", \"cuts\": ", stdout);
	print_cuts(&summary->dump->view.source->capture->losses);
	doubts_to_json(&doubts, NULL, &summary->dump->view.doubts);
	printf(", \"doubts\": %s, \"metrics\": ", buffer_text(&doubts));
	print_metrics(summary->dump, &summary->metrics);
	puts("}");
	buffer_free(&doubts);
	buffer_free(&warnings);
}

static void print_text(const struct summary *summary)
{
	bool ran = false, sampled = false;

	vec_foreach(row, &summary->usage.threads) {
		ran |= !thread_is_idle(row->thread);
		sampled |= !thread_is_idle(row->thread) && row->samples;
	}
	vec_foreach(detail, &summary->overview.details)
		cli_print_line(detail->label, 9, detail->text);
	if (ran) {
		puts("\nBusiest threads");
		print_threads(summary->dump, &summary->usage, TOP_ROWS, true);
	}
	if (sampled) {
		puts("\nHottest functions");
		print_functions(summary->dump, &summary->functions, TOP_ROWS);
	}
	if (summary->counters.series.count) {
		puts("\nCounters");
		print_counters(summary->dump, &summary->counters, false);
	}
	if (summary->ratios.all.count) {
		puts("\nMetrics");
		print_metrics(summary->dump, &summary->metrics);
	}
	if (summary->dump->view.doubts.all.count)
		puts("\nLosses and doubts");
	vec_foreach(doubt, &summary->dump->view.doubts.all) {
		cli_print_line("-", 2, doubt->text);
		if (doubt->remedy)
			cli_print_line("  Remedy:", 10, doubt->remedy);
	}
}

int report_summary(struct dump *dump)
{
	static void (*const printers[])(const struct summary *) = {
		[TABLE_TEXT] = print_text, [TABLE_CSV] = print_csv, [TABLE_JSON] = print_json
	};
	struct view *view = &dump->view;
	struct binning_options options = { .width = summary_bin_width(view) };
	struct binning_options whole = { .width = MAX(view_length(view), 1) };
	struct summary summary = { .dump = dump };
	struct profile profile;

	replay_for(view, usage_observer(&summary.usage, view), profile_observer(&profile, view),
		   binning_observer(&summary.counters, view, options),
		   binning_observer(&summary.metrics, view, whole));
	ratios_find(&summary.ratios, view->facts, false);
	binning_add_ratios(&summary.metrics, &summary.ratios);
	overview_write(&summary.overview, &summary.usage);

	/* CSV is one row of totals, with no room for functions or doubts. */
	if (dump->options->format != TABLE_CSV) {
		profile_count_functions(&profile, dump->symbols, false, &summary.functions);
		dump->doubts_shown = true;
	}
	printers[dump->options->format](&summary);
	overview_free(&summary.overview);
	binning_free(&summary.counters);
	binning_free(&summary.metrics);
	ratios_free(&summary.ratios);
	usage_free(&summary.usage);
	vec_free(&summary.functions);
	profile_free(&profile);
	return EXIT_SUCCESS;
}
