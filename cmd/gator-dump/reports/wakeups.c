/* The wakeups report. */
#include "gator-dump/analysis/wakeups.h"

#include "gator-dump/reports.h"
#include "gator-dump/reports/wait-cells.h"

static const struct table_column columns[] = {
	{ .field = "waker", .heading = "WAKER", .alignment = ALIGN_LEFT },
	{ .field = "waker_tid", .heading = "TID" },
	{ .field = "thread", .heading = "WOKE", .alignment = ALIGN_LEFT },
	{ .field = "tid", .heading = "TID" },
	{ .field = "count", .heading = "COUNT" },
	{ .field = "delay_ns", .heading = "DELAY" },
	{ .field = "median_delay_ns", .heading = "P50" },
	{ .field = "p99_delay_ns", .heading = "P99" },
	{ .field = "max_delay_ns", .heading = "WORST" },
};

static void add_row(struct table *table, const struct wakeup_pair *pair)
{
	const struct thread *waker = pair->waker.thread;

	table_text(table, wakeup_waker_name(&pair->waker));
	table_integer_or_null(table, waker ? waker->tid : 0, waker);
	table_text(table, pair->thread->name);
	table_integer(table, pair->thread->tid);
	table_integer(table, pair->count);
	table_duration(table, pair->delay_ns);
	table_duration(table, pair->delays.median);
	table_duration(table, pair->delays.p99);
	table_duration(table, pair->delays.longest);
}

int report_wakeups(struct dump *dump)
{
	wakeup_pairs pairs;

	wakeups_count(&pairs, &dump->view, dump->symbols);

	struct table *table = table_open(dump->options->format, columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < dump_rows(dump, pairs.count, 0); i++)
		add_row(table, &pairs.items[i]);
	table_close(table);
	note_lack_of_wakeups(dump, pairs.count ? "these are not all" : "there are none to count");
	vec_free(&pairs);
	return EXIT_SUCCESS;
}
