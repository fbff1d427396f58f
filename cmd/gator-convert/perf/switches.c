#include "gator-convert/perf/switches.h"

#include "util/slice.h"

static bool find_fields(const char *format, struct switch_fields *fields)
{
	trace_format_field(format, "prev_comm", &fields->previous_name);
	trace_format_field(format, "next_comm", &fields->next_name);
	return trace_format_field(format, "prev_state", &fields->state) &&
	       trace_format_field(format, "prev_pid", &fields->previous) &&
	       trace_format_field(format, "next_pid", &fields->next);
}

static void find_tracepoint(struct switches *switches, const struct recording *recording)
{
	char *format = recording_trace_format(recording, "sched_switch");

	if (format && find_fields(format, &switches->fields)) {
		char *uname = xasprintf("Linux - %s", recording->release ? recording->release : "");

		switches->states = switch_states_read(format, uname);
		switches->tracepoint = recording_every_hit(recording, format);
		free(uname);
	}
	free(format);
}

/*
 * Notes the cores on which events were opened, and returns whether any watched the whole of one.
 * Later perfs open a dummy on every core, whatever else they record.
 */
static bool find_watched_cores(struct switches *switches, const struct recording *recording)
{
	bool watches_whole = false;

	vec_foreach(stream, &recording->streams) {
		if (stream->core == NO_CORE ||
		    event_is_dummy(&recording->events.items[stream->event]))
			continue;
		cpu_set_add(&switches->watched, stream->core);
		switches->is_indexed = true;
		watches_whole |= stream->watches_core;
	}
	return watches_whole;
}

void switches_plan(struct switches *switches, const struct recording *recording,
		   const struct survey *survey)
{
	bool watches_whole = find_watched_cores(switches, recording);

	if (!switches->is_indexed)
		watches_whole = survey->saw_whole_system;
	switches->knows_cores = !survey->lacks_cores;
	switches->is_system_wide =
		survey->has_core_switches || (!survey->has_thread_switches && watches_whole);
	find_tracepoint(switches, recording);

	/* A command's tracepoint shows its threads leaving their cores, but not coming back. */
	if (survey->lacks_times || (switches->is_system_wide && !switches->knows_cores))
		switches->source = SWITCHES_NONE;
	else if (survey->has_core_switches || survey->has_thread_switches)
		switches->source = SWITCHES_RECORDED;
	else if (switches->tracepoint && switches->is_system_wide)
		switches->source = SWITCHES_TRACED;
}

void switches_free(struct switches *switches)
{
	vec_free(&switches->cores);
}

static int32_t find_tenant(const struct switches *switches, int32_t tid)
{
	for (size_t core = 0; core < switches->cores.count; core++)
		if (switches->cores.items[core].tenant == tid)
			return (int32_t)core;
	return NO_CORE;
}

static bool leaves_core(const struct perf_event_header *record)
{
	return record->type == PERF_RECORD_EXIT ||
	       (perf_record_is_switch(record) && (record->misc & PERF_RECORD_MISC_SWITCH_OUT));
}

/* Each of a thread's own records was written while it ran. */
static int32_t lend_core(struct switches *switches, const struct stamped *stamped)
{
	int32_t tid = stamped->stamp.tid, core = find_tenant(switches, tid);

	if (core == NO_CORE)
		core = find_tenant(switches, IDLE_TID);
	if (core == NO_CORE)
		core = (int32_t)MIN(switches->cores.count, CORES_MAX - 1);
	vec_at(&switches->cores, core)->tenant = leaves_core(stamped->record) ? IDLE_TID : tid;
	return core;
}

struct moment switches_place(struct switches *switches, const struct stamped *stamped, int64_t time)
{
	struct moment at = { .core = 0, .time = time };

	if (switches->knows_cores)
		at.core = MAX(stamped->stamp.cpu, 0);
	else if (switches->source == SWITCHES_RECORDED)
		at.core = lend_core(switches, stamped);

	struct core_state *core = vec_at(&switches->cores, at.core);

	at.previous = core->latest;
	core->latest = time;
	return at;
}

/* A core's first sample shows who has been there since the start, or since records were lost. */
static void begin_core(struct switches *switches, struct moment at, int32_t tid)
{
	struct core_state *core = &switches->cores.items[at.core];

	if (core->has_begun)
		return;
	core->has_begun = true;
	at.time = at.previous;
	tracker_switch(switches->tracker, at, tid, WAIT_OTHER);
}

void switches_name_thread(const struct switches *switches, int64_t time, int32_t tid,
			  const struct trace_field *field, struct slice raw)
{
	struct tasks *tasks = tracker_tasks(switches->tracker);
	struct task_thread *thread = tasks_see(tasks, time, 0, tid);

	if (thread && !*thread->name && (uint64_t)field->offset + field->size <= raw.size)
		tasks_name(tasks, time, thread, raw.data + field->offset, field->size);
}

static void follow_tracepoint(struct switches *switches, struct moment at, struct slice raw,
			      enum wait_reason why)
{
	const struct switch_fields *fields = &switches->fields;
	int32_t previous = (int32_t)trace_field_value(&fields->previous, raw);
	int32_t next = (int32_t)trace_field_value(&fields->next, raw);

	switches_name_thread(switches, at.time, previous, &fields->previous_name, raw);
	switches_name_thread(switches, at.time, next, &fields->next_name, raw);
	begin_core(switches, at, previous);
	switches->traced++;
	if (tracker_running(switches->tracker, at.core) != previous) {
		switches->strays++;
		why = WAIT_OTHER;
	}
	tracker_switch(switches->tracker, at, next, previous == IDLE_TID ? WAIT_OTHER : why);
}

void switches_take_sample(struct switches *switches, struct moment at,
			  const struct recorded_event *event, const struct perf_sample *sample)
{
	if (event != switches->tracepoint || !sample->raw.size) {
		if (switches->source == SWITCHES_TRACED && sample->tid >= 0)
			begin_core(switches, at, sample->tid);
		return;
	}
	uint64_t state = trace_field_value(&switches->fields.state, sample->raw);

	switch_states_observe(&switches->states, state);

	enum wait_reason why = switch_states_reason(&switches->states, state);

	if (switches->source == SWITCHES_TRACED)
		follow_tracepoint(switches, at, sample->raw, why);
	else
		tracker_expect_switch(switches->tracker, at.core, why);
}

void switches_take_loss(struct switches *switches, struct moment at, const struct stamped *stamped)
{
	if (!switches->knows_cores)
		at.previous = at.time;
	switches->cores.items[at.core].has_begun = false;
	tracker_record(switches->tracker, at, stamped->record, &stamped->stamp);
}
