#include "gator-dump/exports/trace/trace.h"
#include "util/text.h"

#include <stdio.h>

void trace_begin(struct trace *trace, char phase, const char *name, int32_t pid, int32_t tid)
{
	buffer_printf(&trace->event,
		      "%s{\"ph\":\"%c\",\"pid\":%" PRId32 ",\"tid\":%" PRId32 ",\"name\":",
		      trace->started ? ",\n" : "", phase, pid, tid);
	text_add_json(&trace->event, name);
	trace->started = true;
}

void trace_add_time(struct trace *trace, const char *key, int64_t ns)
{
	buffer_printf(&trace->event, ",\"%s\":%" PRId64 ".%03d", key, ns / NS_PER_US,
		      (int)(ns % NS_PER_US));
}

/*
 * Readers add "ts" and "dur" as doubles, and take a slice that then ends after the next one starts
 * for its parent. So unless that sum is exact, a slice is a tenth of a nanosecond short.
 */
void trace_add_duration(struct trace *trace, const struct span *span)
{
	bool exact = span->start % NS_PER_US == 0 && span->end % NS_PER_US == 0;

	trace_add_time(trace, "dur", span->end - span->start - !exact);
	if (!exact)
		buffer_add_text(&trace->event, "9");
}

void trace_end(struct trace *trace)
{
	printf("%s}", buffer_text(&trace->event));
	trace->event.size = 0;
}

void trace_name_track(struct trace *trace, const char *kind, int32_t pid, int32_t tid,
		      const char *name)
{
	trace_begin(trace, 'M', kind, pid, tid);
	buffer_add_text(&trace->event, ",\"args\":{\"name\":");
	text_add_json(&trace->event, name);
	buffer_add_text(&trace->event, "}");
	trace_end(trace);
}

static bool is_new(struct idmap *seen, uint64_t key)
{
	size_t known = seen->count;

	idmap_put(seen, key);
	return seen->count > known;
}

void trace_introduce(struct trace *trace, const struct thread *thread)
{
	if (is_new(&trace->named_processes, thread->leader->index))
		trace_name_track(trace, "process_name", thread->pid, thread->tid,
				 thread->leader->name);
	if (is_new(&trace->named_threads, thread->index))
		trace_name_track(trace, "thread_name", thread->pid, thread->tid, thread->name);
}

void trace_introduce_core(struct trace *trace, int32_t core)
{
	char name[32];

	if (!is_new(&trace->named_cores, core))
		return;
	snprintf(name, sizeof(name), "Core %" PRId32, core);
	trace_name_track(trace, "thread_name", CORES_PID, FIRST_CORE_TID + core, name);
}

void trace_free(struct trace *trace)
{
	buffer_free(&trace->event);
	idmap_free(&trace->named_threads);
	idmap_free(&trace->named_processes);
	idmap_free(&trace->named_cores);
}
