/* The counters that follow from switches: their number, and those that a reader derives. */
#include "gator-record/recorder.h"

struct switch_count {
	struct recorder *recorder;
	uint32_t index;
	VEC(int64_t) cores;
};

/* With chosen processes one switch shows twice, as a thread leaves and as it comes back. */
static void on_switch(void *self, const struct event *event)
{
	struct switch_count *count = self;

	if (facts_cover_all_threads(&count->recorder->capture.facts) || event->tid == IDLE_TID)
		++*vec_at(&count->cores, event->core);
}

static void tick(void *self, int64_t now)
{
	struct switch_count *count = self;

	for (size_t core = 0; core < count->cores.count; core++) {
		recorder_emit_counter(count->recorder, count->index, now, (int32_t)core, 0,
				      count->cores.items[core]);
		count->cores.items[core] = 0;
	}
}

static void close_source(void *self)
{
	vec_free(&((struct switch_count *)self)->cores);
	free(self);
}

static void count_switches(struct recorder *recorder, uint32_t index)
{
	static const struct source_operations operations = { .switched = on_switch,
							     .tick = tick,
							     .close = close_source };
	struct switch_count *count = xzalloc(1, sizeof(*count));

	*count = (struct switch_count){ .recorder = recorder, .index = index };
	vec_at(&count->cores, recorder->capture.facts.cores - 1);
	recorder_add_source(recorder, &operations, count);
}

static const char *obstacle(const struct capture_facts *facts, const char *name)
{
	if (facts->no_switches)
		return "context switches are not recorded";
	if (facts->no_io_waits && counter_names_match(name, COUNTER_IO_WAIT))
		return "the tracepoint sched/sched_switch cannot be opened";
	if (facts->no_preemptions && counter_names_match(name, COUNTER_CONTENTION))
		return "this kernel does not say when a thread is preempted";
	return NULL;
}

int scheduler_counters_open(struct recorder *recorder, struct error *error)
{
	(void)error;
	vec_foreach(request, &recorder->requests) {
		enum counter_source source = request->binding.source;
		const char *reason = obstacle(&recorder->capture.facts, request->counter.name);

		if (source != FROM_SWITCHES && source != FROM_DERIVATION)
			continue;
		if (reason) {
			request_skip(recorder, request, reason);
			continue;
		}
		request_accept(recorder, request);
		if (source == FROM_SWITCHES)
			count_switches(recorder, request->index);
	}
	return 0;
}
