/* The Trace Event format, for Perfetto: a track for each core, thread and counter. */
#include "gator-dump/exports/trace/trace.h"
#include "gator-dump/reports.h"
#include "util/text.h"

#include <stdio.h>

static void on_annotation(void *self, const struct thread *thread, const struct event *event)
{
	struct trace *trace = self;

	trace_introduce(trace, thread);
	trace_begin(trace, 'i', event->annotation.text, thread->pid, thread->tid);
	trace_add_time(trace, "ts", event->time);
	buffer_printf(&trace->event,
		      ",\"s\":\"%c\",\"cat\":", event->annotation.channel ? 't' : 'g');
	text_add_json(&trace->event,
		      event->annotation.channel ? event->annotation.channel : "marker");
	trace_end(trace);
}

int export_trace_json(struct dump *dump)
{
	struct trace trace = { .view = &dump->view };

	puts("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
	trace_name_track(&trace, "process_name", CORES_PID, CORES_PID, "Cores");
	trace_name_track(&trace, "process_name", COUNTERS_PID, COUNTERS_PID, "Counters");

	/* The threads come last, because their table of stacks follows the list of events. */
	replay_for(&dump->view, (struct observer){ .self = &trace, .annotation = on_annotation },
		   trace_counters_observer(&trace), trace_threads_observer(&trace, dump->symbols));
	puts("}");
	trace_free(&trace);
	return EXIT_SUCCESS;
}
