/* The threads report. */
#include "gator-dump/reports/tables.h"

#include <stdio.h>
#include <string.h>

static const struct table_column columns[] = {
	{ .field = "pid", .heading = "PID" },
	{ .field = "tid", .heading = "TID" },
	{ .field = "name", .heading = "THREAD", .alignment = ALIGN_LEFT },
	{ .field = "samples", .heading = "SAMPLES" },
	{ .field = "running_ns", .heading = "RUNNING" },
	{ .heading = "CPU" },
	{ .field = "runnable_ns", .heading = "RUNNABLE" },
	{ .field = "max_runnable_ns", .heading = "WORST" },
	{ .field = "io_wait_ns", .heading = "I/O WAIT" },
	{ .field = "switches", .heading = "SWITCHES" },
	{ .field = "process", .heading = NULL },
	{ .field = "sleeping_ns", .heading = "SLEEPING" },
	{ .field = "median_runnable_ns", .heading = "RUNNABLE P50" },
	{ .field = "p99_runnable_ns", .heading = "P99" },
	{ .field = "unknown_ns", .heading = "UNKNOWN" },
	{ .field = "life_ns" },
	{ .field = "includes_wakeups" },
};

/* The summary's text has no room for the columns from this one on. */
#define SLEEPING_COLUMN 11
#define UNKNOWN_COLUMN  14

static void note_caveat(const struct view *view)
{
	const struct capture_facts *facts = view->facts;
	bool could_ask = facts->scope != SCOPE_LOG && !facts_come_from_perf(facts) &&
			 !doubts_count(&view->doubts, DOUBT_WAITS);

	if (facts_show_preemptions(facts) && !facts->has_wakeups)
		printf("(RUNNABLE leaves out the wait for a core after a wake-up%s.)\n",
		       could_ask ? ", which needs --waits" : "");
}

void print_threads(const struct dump *dump, const struct usage *usage, size_t limit,
		   bool is_summary)
{
	size_t hidden = is_summary ? SLEEPING_COLUMN
				   : UNKNOWN_COLUMN + (view_losses(&dump->view).unknown_ns > 0);
	struct table_column shown[ARRAY_SIZE(columns)];

	memcpy(shown, columns, sizeof(columns));
	while (hidden < ARRAY_SIZE(shown))
		shown[hidden++].heading = NULL;

	struct table *table = table_open(dump->options->format, shown, ARRAY_SIZE(shown));
	size_t rows = dump_rows(dump, usage->threads.count, limit);

	vec_foreach(row, &usage->threads) {
		const struct thread *thread = row->thread;
		int64_t running = row->time[SPAN_RUNNING];

		if (!rows || (is_summary && thread_is_idle(thread)))
			continue;
		rows--;
		table_integer(table, thread->pid);
		table_integer(table, thread->tid);
		table_text(table, thread->name);
		table_integer(table, row->samples);
		table_duration(table, running);
		table_percent(table, (double)running,
			      running < 0 ? 0 : (double)view_length(&dump->view));
		table_duration(table, row->time[SPAN_RUNNABLE]);
		table_duration(table, row->runnable.longest);
		table_duration(table, row->time[SPAN_IO]);
		table_integer(table, row->switches);
		table_text(table, thread->leader->name);
		table_duration(table, row->time[SPAN_SLEEPING]);
		table_duration(table, row->runnable.median);
		table_duration(table, row->runnable.p99);
		table_duration(table, row->time[SPAN_UNKNOWN]);
		table_duration(table, row->life);
		table_boolean(table, dump->view.facts->has_wakeups);
	}
	table_close(table);

	/* CSV and JSON say this with a field. */
	if (dump->options->format == TABLE_TEXT)
		note_caveat(&dump->view);
}

int report_threads(struct dump *dump)
{
	struct usage usage;

	replay_for(&dump->view, usage_observer(&usage, &dump->view));
	print_threads(dump, &usage, 0, false);
	usage_free(&usage);
	return EXIT_SUCCESS;
}
