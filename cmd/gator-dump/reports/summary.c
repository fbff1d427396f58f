/* The summary report. */
#include "cli/cli.h"
#include "gator-dump/analysis/facts.h"
#include "gator-dump/reports/tables.h"
#include "util/text.h"

#include <stdio.h>

#define TOP_ROWS 10

struct summary {
	struct dump *dump;
	struct usage usage;
	struct profile profile;
	struct binning counters;
	struct facts facts;
};

static const struct table_column fields[] = {
	{ .field = "protocol" },  { .field = "target" },      { .field = "cores" },
	{ .field = "scope" },     { .field = "sample_rate" }, { .field = "duration_ns" },
	{ .field = "samples" },   { .field = "switches" },    { .field = "lost" },
	{ .field = "throttled" }, { .field = "cut_stacks" },  { .field = "running_ns" },
	{ .field = "idle_ns" },   { .field = "complete" },    { .field = "stop_reason" },
};

static void fill_fields(const struct summary *summary, struct table *table)
{
	const struct capture_meta *meta = summary->dump->meta;
	struct core_losses losses = meta_total_losses(meta);

	table_integer(table, meta->protocol);
	table_text(table, meta->target);
	table_integer(table, meta->cores);
	table_text(table, scope_name(meta->scope));
	table_integer(table, meta->sample_rate);
	table_integer(table, summary->dump->to - summary->dump->from);
	table_integer(table, summary->usage.samples);
	table_integer(table, summary->usage.switches);
	table_integer(table, (int64_t)losses.lost);
	table_integer(table, (int64_t)losses.throttled);
	table_integer(table, meta->cut_stacks);
	table_duration(table, summary->usage.busy_ns);
	table_duration(table, summary->usage.idle_ns);
	table_boolean(table, meta->complete);
	table_text(table, stop_reason_name(meta->stop_reason));
}

static void print_csv(const struct summary *summary)
{
	struct table *table = table_open(TABLE_CSV, fields, ARRAY_SIZE(fields));

	fill_fields(summary, table);
	table_close(table);
}

static void print_json(const struct summary *summary)
{
	struct table *table = table_open_members(fields, ARRAY_SIZE(fields));
	struct buffer warnings = { 0 };

	putchar('{');
	fill_fields(summary, table);
	table_close(table);
	vec_foreach(doubt, &summary->facts.doubts) {
		buffer_join(&warnings, ", ", "");
		text_add_json(&warnings, *doubt);
	}
	printf(",\n\"warnings\": [%s],\n\"threads\": ", buffer_text(&warnings));
	print_threads(&summary->usage, TOP_ROWS, false);
	fputs(", \"functions\": ", stdout);
	print_functions(&summary->profile, TOP_ROWS, false);
	fputs(", \"counters\": ", stdout);
	print_counters(&summary->counters, true);
	puts("}");
	buffer_free(&warnings);
}

static void print_text(const struct summary *summary)
{
	bool ran = false, sampled = false;

	vec_foreach(row, &summary->usage.threads) {
		ran |= !thread_is_idle(row->thread);
		sampled |= !thread_is_idle(row->thread) && row->samples;
	}
	vec_foreach(fact, &summary->facts.details)
		cli_print_line(fact->label, 9, fact->text);
	if (ran) {
		puts("\nBusiest threads");
		print_threads(&summary->usage, TOP_ROWS, false);
	}
	if (sampled) {
		puts("\nHottest functions");
		print_functions(&summary->profile, TOP_ROWS, false);
	}
	if (summary->counters.series.count) {
		puts("\nCounters");
		print_counters(&summary->counters, false);
	}
	if (summary->facts.doubts.count)
		puts("\nLosses and doubts");
	vec_foreach(doubt, &summary->facts.doubts)
		cli_print_line("-", 2, *doubt);
}

int report_summary(struct dump *dump)
{
	static void (*const printers[])(const struct summary *) = { print_text, print_csv,
								    print_json };
	struct summary summary = { .dump = dump };

	replay_for(dump, usage_observer(&summary.usage, dump),
		   profile_observer(&summary.profile, dump),
		   binning_observer(&summary.counters, dump,
				    (struct binning_options){ .width = summary_bin_width(dump) }));
	binning_finish(&summary.counters);
	usage_finish(&summary.usage);
	facts_gather(&summary.facts, &summary.usage);
	printers[dump->options->format](&summary);
	facts_free(&summary.facts);
	binning_free(&summary.counters);
	usage_free(&summary.usage);
	profile_free(&summary.profile);
	return EXIT_SUCCESS;
}
