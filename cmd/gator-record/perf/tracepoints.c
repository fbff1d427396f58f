/* What only tracepoints tell: why a thread stopped, idle states, and fields that the user chose. */
#include "gator-record/perf/session.h"

struct tracepoint {
	struct perf_event event;
	struct recorder *recorder;
	struct trace_field field;
	const struct request *request;
};

static void on_sched_switch(void *context, struct moment at, const struct perf_sample *sample)
{
	const struct tracepoint *tracepoint = context;

	tracker_expect_switch(
		tracepoint->recorder->perf->tracker, at.core,
		wait_reason_of_state(trace_field_value(&tracepoint->field, sample->raw)));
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
			   const struct request *request, struct perf_event event)
{
	struct tracepoint tracepoint = {
		.event = event, .recorder = recorder, .field = binding->field, .request = request
	};
	struct tracepoint *kept =
		(void *)pool_copy(&recorder->perf->pool, &tracepoint, sizeof(tracepoint));

	kept->event.context = kept;
	kept->event.attr =
		(struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					  .config = binding->config,
					  .sample_period = 1,
					  .sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
					  .read_format = recorder->perf->loss_format };
	return perf_session_add(recorder->perf, &kept->event) == 0;
}

/*
 * Where switch records flag preemptions themselves, only uninterruptible sleeps need a record.
 * Those are few enough to take from whole cores, and then no new thread has to inherit the
 * tracepoint, which would cost more than creating the thread does.
 */
static void learn_wait_reasons(struct recorder *recorder)
{
	struct capture_facts *facts = &recorder->capture.facts;
	struct perf_event event = { .filter = facts->no_preemptions ? NULL : "prev_state & 2",
				    .whole_core = !facts->no_preemptions &&
						  perf_session_has_cores(recorder->perf),
				    .on_sample = on_sched_switch };
	struct binding binding;

	if (!facts->no_switches &&
	    !machine_bind_tracepoint(recorder->inventory.target.machine, "sched/sched_switch",
				     "prev_state", &binding) &&
	    add_tracepoint(recorder, &binding, NULL, event))
		facts->no_io_waits = facts->no_preemptions = false;
}

int tracepoints_open(struct recorder *recorder, struct error *error)
{
	(void)error;
	if (recorder->perf)
		learn_wait_reasons(recorder);
	vec_foreach(request, &recorder->requests) {
		bool is_idle = request->binding.source == FROM_IDLE_TRACEPOINT;
		struct perf_event event = { .whole_core = is_idle,
					    .on_sample = is_idle ? on_cpu_idle : on_field };

		if (!is_idle && request->binding.source != FROM_TRACEPOINT_FIELD)
			continue;
		if (recorder->perf && add_tracepoint(recorder, &request->binding, request, event))
			request_accept(recorder, request);
		else
			request_skip(recorder, request, perf_refusal(recorder));
	}
	return 0;
}
