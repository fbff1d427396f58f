/* The threads report. */
#include "gator-dump/reports/tables.h"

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
};

void print_threads(const struct dump *dump, const struct usage *usage, size_t limit, bool with_idle)
{
	struct table *table = table_open(dump->options->format, columns, ARRAY_SIZE(columns));
	size_t rows = dump_rows(dump, usage->threads.count, limit);

	vec_foreach(row, &usage->threads) {
		const struct thread *thread = row->thread;
		int64_t running = row->time[SPAN_RUNNING];

		if (!rows || (!with_idle && thread_is_idle(thread)))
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
		table_duration(table, row->longest_runnable);
		table_duration(table, row->time[SPAN_IO]);
		table_integer(table, row->switches);
		table_text(table, thread->leader->name);
	}
	table_close(table);
}

int report_threads(struct dump *dump)
{
	struct usage usage;

	replay_for(&dump->view, usage_observer(&usage, &dump->view));
	print_threads(dump, &usage, 0, true);
	usage_free(&usage);
	return EXIT_SUCCESS;
}
