/* The threads report. */
#include "gator-dump/reports/tables.h"

#include <stdio.h>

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
	{ .field = "unknown_ns" },
	{ .field = "life_ns" },
	{ .field = "includes_wakeups" },
};

/* The summary's text has no room for those after these. */
#define BRIEF_COLUMNS 11

static void add_last_cells(struct table *table, const struct usage *usage,
			   const struct thread_usage *row)
{
	table_duration(table, row->time[SPAN_SLEEPING]);
	table_duration(table, row->runnable.median);
	table_duration(table, row->runnable.p99);
	table_duration(table, row->time[SPAN_UNKNOWN]);
	table_duration(table, row->life);
	table_boolean(table, usage->view->facts->has_wakeups);
}

void print_threads(const struct dump *dump, const struct usage *usage, size_t limit,
		   bool is_summary)
{
	const struct capture_facts *facts = dump->view.facts;
	bool is_brief = is_summary && dump->options->format == TABLE_TEXT;
	struct table *table = table_open(dump->options->format, columns,
					 is_brief ? BRIEF_COLUMNS : ARRAY_SIZE(columns));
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
		if (!is_brief)
			add_last_cells(table, usage, row);
	}
	table_close(table);

	/* CSV and JSON say this with a field. */
	if (dump->options->format == TABLE_TEXT && facts_show_preemptions(facts) &&
	    !facts->has_wakeups)
		printf("(RUNNABLE leaves out the wait for a core after a wake-up%s.)\n",
		       facts->scope == SCOPE_LOG ? "" : ", which needs --waits");
}

int report_threads(struct dump *dump)
{
	struct usage usage;

	replay_for(&dump->view, usage_observer(&usage, &dump->view));
	print_threads(dump, &usage, 0, false);
	usage_free(&usage);
	return EXIT_SUCCESS;
}
