/* What only tracepoints tell: why a thread stopped, idle states, and fields that the user chose. */
#include "gator-record/perf/session.h"
#include "machine/tracefs.h"
#include "perf/switch-states.h"

#define SCHED_SWITCH "sched/sched_switch"

struct tracepoint {
	struct perf_event event;
	struct recorder *recorder;
	struct trace_field field;
	const struct request *request; /* for a counter */
	struct switch_states states;   /* for sched_switch */
};

static void on_sched_switch(void *context, struct moment at, const struct perf_sample *sample)
{
	struct tracepoint *tracepoint = context;
	struct perf_session *session = tracepoint->recorder->perf;
	uint64_t state = trace_field_value(&tracepoint->field, sample->raw);

	switch_states_observe(&tracepoint->states, state);
	tracker_expect_switch(session->tracker, at.core,
			      switch_states_reason(&tracepoint->states, state));
	if (session->on_switch)
		session->on_switch(session->switch_context, at, sample);
}

static void on_cpu_idle(void *context, struct moment at, const struct perf_sample *sample)
{
	const struct tracepoint *tracepoint = context;
	int32_t state = (int32_t)trace_field_value(&tracepoint->field, sample->raw);

	recorder_emit(tracepoint->recorder, &(struct event){ .kind = EVENT_IDLE,
							     .core = at.core,
							     .tid = 0,
							     .time = at.time,
							     .idle_state = state });
}

static void on_field(void *context, struct moment at, const struct perf_sample *sample)
{
	const struct tracepoint *tracepoint = context;
	const struct request *request = tracepoint->request;

	recorder_emit_counter(tracepoint->recorder, request->index, at.time, at.core,
			      style_is_increment(&request->counter.style) ? MAX(sample->tid, 0) : 0,
			      trace_field_value(&tracepoint->field, sample->raw));
}

/* With the period in each record, a tracepoint that carries a weight still fires only once. */
static bool add_tracepoint(struct recorder *recorder, const struct binding *binding,
			   struct tracepoint tracepoint)
{
	struct tracepoint *kept =
		(void *)pool_copy(&recorder->perf->pool, &tracepoint, sizeof(tracepoint));

	kept->recorder = recorder;
	kept->field = binding->field;
	kept->event.context = kept;
	kept->event.attr =
		(struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					  .config = binding->config,
					  .sample_period = 1,
					  .sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
					  .read_format = recorder->perf->loss_format };
	return perf_session_add(recorder->perf, &kept->event) == 0;
}

static struct switch_states read_switch_states(struct machine *machine, struct pool *pool)
{
	struct switch_states states = usual_switch_states;
	struct buffer format = { 0 };

	if (tracefs_read_format(machine->tracefs, SCHED_SWITCH, &format) >= 0)
		states = switch_states_read(format.data, machine_uname(pool));
	buffer_free(&format);
	return states;
}

/*
 * Where switch records flag preemptions themselves, only uninterruptible sleeps need a record.
 * Those are few enough to take from whole cores, and then no new thread has to inherit the
 * tracepoint, which would cost more than creating the thread does.
 *
 * A kernel that may be doubling the states shows whether it is as its cores stop being idle, so
 * there every switch of every core is wanted. So it is for waits, to tell who held a core.
 */
static void learn_wait_reasons(struct recorder *recorder)
{
	struct capture_facts *facts = &recorder->capture.facts;
	struct machine *machine = recorder->inventory.target.machine;
	struct tracepoint switches = { .event = { .on_sample = on_sched_switch } };
	bool wants_all = recorder->options.waits && perf_session_has_cores(recorder->perf);
	struct binding binding;

	if (facts->no_switches ||
	    machine_bind_tracepoint(machine, SCHED_SWITCH, "prev_state", &binding))
		return;
	switches.states = read_switch_states(machine, &recorder->perf->pool);
	if (!wants_all && !facts->no_preemptions && switches.states.mistake == STATES_AS_PRINTED)
		switches.event.filter = pool_printf(&recorder->perf->pool, "prev_state & %" PRIu64,
						    switches.states.uninterruptible);
	if (wants_all || switches.event.filter || switches.states.mistake == STATES_DOUBLED)
		switches.event.whole_core = perf_session_has_cores(recorder->perf);
	if (!add_tracepoint(recorder, &binding, switches))
		return;
	facts->no_io_waits = facts->no_preemptions = false;
	recorder->perf->sees_all_switches = wants_all;
}

int tracepoints_open(struct recorder *recorder, struct error *error)
{
	(void)error;
	if (recorder->perf)
		learn_wait_reasons(recorder);
	vec_foreach(request, &recorder->requests) {
		bool is_idle = request->binding.source == FROM_IDLE_TRACEPOINT;
		struct tracepoint tracepoint = {
			.event = { .whole_core = is_idle,
				   .on_sample = is_idle ? on_cpu_idle : on_field },
			.request = request,
		};

		if (!is_idle && request->binding.source != FROM_TRACEPOINT_FIELD)
			continue;
		if (recorder->perf && add_tracepoint(recorder, &request->binding, tracepoint))
			request_accept(recorder, request);
		else
			request_skip(recorder, request, perf_refusal(recorder));
	}
	return 0;
}
