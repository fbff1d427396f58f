/* Prints the events of a trace, one at a time, and names each track before its first event. */
#pragma once

#include "gator-dump/analysis/replay.h"
#include "gator-dump/symbols/symbols.h"

/*
 * The format has only processes and threads, so cores pose as these. Linux's ids stay below 2^22.
 */
#define CORES_PID      2000000000
#define COUNTERS_PID   (CORES_PID - 1)
#define MACHINE_PID    (CORES_PID - 2)
#define FIRST_CORE_TID (CORES_PID + 1)

/* It begins zeroed but for the view, which it borrows. */
struct trace {
	const struct view *view;
	struct buffer event; /* between trace_begin() and trace_end(), for more members */
	struct idmap named_threads, named_processes, named_cores;
	bool started;
};

void trace_free(struct trace *trace);

void trace_begin(struct trace *trace, char phase, const char *name, int32_t pid, int32_t tid);
void trace_add_time(struct trace *trace, const char *key, int64_t ns);
void trace_add_duration(struct trace *trace, const struct span *span);
void trace_end(struct trace *trace);

void trace_name_track(struct trace *trace, const char *kind, int32_t pid, int32_t tid,
		      const char *name);
void trace_introduce(struct trace *trace, const struct thread *thread);
void trace_introduce_core(struct trace *trace, int32_t core);

/* Each frees itself as the replay ends. The second then closes the list of events. */
struct observer trace_counters_observer(struct trace *trace);
struct observer trace_threads_observer(struct trace *trace, struct symbols *symbols);
