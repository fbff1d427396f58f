/* The log report: annotations and markers. */
#include "gator-dump/analysis/replay.h"
#include "gator-dump/reports.h"

static const struct table_column columns[] = {
	{ .field = "time_ns", .heading = "TIME" },
	{ .field = "tid", .heading = "TID" },
	{ .field = "thread", .heading = "THREAD", .alignment = ALIGN_LEFT },
	{ .field = "kind", .heading = NULL },
	{ .field = "group", .heading = "GROUP", .alignment = ALIGN_LEFT },
	{ .field = "channel", .heading = "CHANNEL", .alignment = ALIGN_LEFT },
	{ .field = "text", .heading = "TEXT", .alignment = ALIGN_LEFT },
};

static void add_row(void *table, const struct thread *thread, const struct event *event)
{
	table_duration(table, event->time);
	table_integer(table, thread->tid);
	table_text(table, thread->name);
	table_text(table, event->annotation.channel ? "text" : "marker");
	table_text(table, event->annotation.group);
	table_text(table, event->annotation.channel);
	table_text(table, event->annotation.text);
}

int report_log(struct dump *dump)
{
	struct table *table = table_open(dump->options->format, columns, ARRAY_SIZE(columns));

	replay_for(&dump->view, (struct observer){ .self = table, .annotation = add_row });
	table_close(table);
	return EXIT_SUCCESS;
}
