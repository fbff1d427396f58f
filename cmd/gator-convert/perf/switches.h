/*
 * Which thread ran where, from perf's switch records or else from the sched_switch tracepoint. It
 * borrows the tracker. A zeroed one can be freed.
 *
 * Unless it is asked to, perf does not say on which core a command's threads ran. Each that runs is
 * then given the lowest free core, which keeps its own times true.
 */
#pragma once

#include "gator-convert/perf/survey.h"
#include "machine/trace-format.h"
#include "perf/switch-states.h"
#include "perf/tracker.h"

enum switch_source { SWITCHES_NONE, SWITCHES_RECORDED, SWITCHES_TRACED };

struct switch_fields {
	struct trace_field state, previous, next, previous_name, next_name;
};

struct core_state {
	int64_t latest; /* the time of its last record */
	bool has_begun; /* the tracker has been told who runs there */
	int32_t tenant; /* the thread that it has been given to, if cores are not known */
};

struct switches {
	enum switch_source source;
	struct tracker *tracker; /* the owner sets it after the plan */
	bool is_system_wide, knows_cores;
	bool is_indexed; /* the file says on which cores its events were opened */
	struct cpu_set watched;

	const struct recorded_event *tracepoint; /* NULL if it was not recorded */
	struct switch_fields fields;
	struct switch_states states;

	VEC(struct core_state) cores;
	uint64_t traced, strays; /* a stray stops a thread that was not seen to start */
};

void switches_plan(struct switches *switches, const struct recording *recording,
		   const struct survey *survey);
void switches_free(struct switches *switches);

/* Whether any event was recorded on the core. It is true of all if the file does not say. */
static inline bool switches_watch_core(const struct switches *switches, int32_t core)
{
	return !switches->is_indexed || cpu_set_has(&switches->watched, core);
}

/* Places a record. `time` is the capture's. */
struct moment switches_place(struct switches *switches, const struct stamped *stamped,
			     int64_t time);

/*
 * perf never names a thread that began and was renamed before the recording, or that it missed.
 * This adds such a thread, and takes its name from a field of a tracepoint.
 */
void switches_name_thread(const struct switches *switches, int64_t time, int32_t tid,
			  const struct trace_field *field, struct slice raw);

/* Call this for every sample, before the tracker has it. */
void switches_take_sample(struct switches *switches, struct moment at,
			  const struct recorded_event *event, const struct perf_sample *sample);

/* Takes the record of a loss, and tells the tracker as much of it as can be placed. */
void switches_take_loss(struct switches *switches, struct moment at, const struct stamped *stamped);
