/* The log report: annotations and markers. */
#include "gator-dump/analysis/replay.h"

static const struct table_column columns[] = {
	{ "time_ns", "TIME" },
	{ "tid", "TID" },
	{ "thread", "THREAD", ALIGN_LEFT },
	{ "kind", NULL },
	{ "group", "GROUP", ALIGN_LEFT },
	{ "channel", "CHANNEL", ALIGN_LEFT },
	{ "text", "TEXT", ALIGN_LEFT },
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

	replay_for(dump, (struct observer){ table, .annotation = add_row });
	table_close(table);
	return EXIT_SUCCESS;
}
