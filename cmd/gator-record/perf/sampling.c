/* What triggers program samples: the timer, or every so many of a counter's events. */
#include "gator-record/perf/session.h"
#include "gator-record/unwind/unwinder.h"

#include <errno.h>

/* A PMU that has counted this many periods without a sample is not going to interrupt. */
#define SILENT_PERIODS 100

/* A few stacks are always cut, as in a thread's first instructions. So many deserve advice. */
#define MANY_CUT         20
#define MANY_CUT_PERCENT 10

struct sampling {
	struct recorder *recorder;
	struct perf_event *timer;      /* NULL at a sample rate of none */
	const struct request *trigger; /* NULL while the timer is in charge */
	struct unwinder *unwinder;
};

static void on_sample(void *context, struct moment at, const struct perf_sample *sample)
{
	const struct sampling *sampling = context;
	struct tracker *tracker = sampling->recorder->perf->tracker;
	struct perf_sample unwound = *sample;

	if (!unwinder_walk(sampling->unwinder, tracker_maps(tracker, sample->pid), &unwound))
		sampling->recorder->capture.losses.cut_stacks++;
	tracker_sample(tracker, at, &unwound);
}

static struct perf_event *add_sampler(struct sampling *sampling, const struct binding *binding,
				      int64_t period, bool held)
{
	struct recorder *recorder = sampling->recorder;
	struct perf_session *session = recorder->perf;
	struct perf_event event = perf_event_for(session, binding);

	event.attr.sample_period = period;
	event.attr.sample_type = recorder->capture.settings.call_stacks ? PERF_SAMPLE_CALLCHAIN : 0;
	event.attr.read_format = session->loss_format;
	event.attr.exclude_callchain_kernel = event.attr.exclude_kernel;
	event.held = held;
	event.on_sample = on_sample;
	event.context = sampling;

	struct perf_event *kept = (void *)pool_copy(&session->pool, &event, sizeof(event));

	if (!event.attr.sample_type)
		return perf_session_add(session, kept) < 0 ? NULL : kept;
	unwinder_prepare(sampling->unwinder, &kept->attr);
	if (perf_session_add(session, kept) == 0)
		return kept;
	*kept = event;
	if (perf_session_add(session, kept) < 0)
		return NULL;
	recorder_warn(
		recorder, NULL,
		"this kernel does not sample registers, so call stacks are only as it walks them");
	return kept;
}

static const char *instead(const struct recorder *recorder)
{
	return recorder->capture.settings.sample_rate ? "sampling on the timer instead"
						      : "there will be no samples";
}

static void try_trigger(struct sampling *sampling, struct request *request, int64_t period)
{
	const struct binding *binding = &request->binding;

	errno = EOPNOTSUPP;
	if (binding->source == FROM_PERF && !(binding->pmu && binding->pmu->is_uncore) &&
	    add_sampler(sampling, binding, period, false)) {
		/* The protocol lets one counter have a count. */
		request->counter.count = sampling->trigger ? 0 : period;
		sampling->trigger = sampling->trigger ? sampling->trigger : request;
	} else {
		recorder_warn(sampling->recorder, NULL, "cannot sample on %s (%m); %s",
			      request->counter.name, instead(sampling->recorder));
	}
}

/* configuration.xml allows one count, and that stands for the same event on every cluster. */
static void add_triggers(struct sampling *sampling)
{
	struct recorder *recorder = sampling->recorder;
	const struct request *first = NULL;
	int64_t period = 0;

	vec_foreach(request, &recorder->requests) {
		if (request->counter.count && !first) {
			first = request;
			period = request->counter.count;
		} else if (request->counter.count && !requests_are_alike(request, first)) {
			recorder_warn(recorder, NULL,
				      "only one event can trigger samples, so %s is just counted",
				      request->counter.name);
		}
		request->counter.count = 0;
	}
	vec_foreach(request, &recorder->requests)
		if (first && requests_are_alike(request, first))
			try_trigger(sampling, request, period);
}

static void check_interrupts(void *self, int64_t now)
{
	struct sampling *sampling = self;
	struct recorder *recorder = sampling->recorder;
	const struct request *trigger = sampling->trigger;

	(void)now;
	if (!trigger || recorder->samples || trigger->binding.type == PERF_TYPE_SOFTWARE ||
	    trigger->total / SILENT_PERIODS < trigger->counter.count)
		return;
	recorder_warn(recorder, "check the PMU's interrupt in the device tree",
		      "%s counts but never interrupts; %s", trigger->counter.name,
		      instead(recorder));
	vec_foreach(counter, &recorder->capture.facts.counters)
		counter->count = 0;
	recorder->capture.facts.sample_rate = recorder->capture.settings.sample_rate;
	sampling->trigger = NULL;
	if (sampling->timer && recorder->capture.facts.stop_reason == STOP_UNKNOWN)
		perf_session_enable_held(recorder->perf, sampling->timer);
}

static int explain_cuts(void *self, struct error *error)
{
	struct recorder *recorder = ((struct sampling *)self)->recorder;
	int64_t cut = recorder->capture.losses.cut_stacks;

	(void)error;
	if (cut >= MANY_CUT && 100 * (uint64_t)cut >= MANY_CUT_PERCENT * recorder->samples)
		recorder_warn(recorder, NULL,
			      "%" PRId64 " of %" PRIu64 " call stacks are cut short; %s", cut,
			      recorder->samples, unwinder_advice(recorder->options.unwind));
	return 0;
}

static void close_source(void *self)
{
	unwinder_free(((struct sampling *)self)->unwinder);
	free(self);
}

int sampling_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = check_interrupts,
							     .finish = explain_cuts,
							     .close = close_source };
	static const struct binding timer = { .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_CPU_CLOCK };
	int rate = recorder->capture.facts.sample_rate;

	if (!recorder->perf)
		return 0;
	struct sampling *sampling = xzalloc(1, sizeof(*sampling));

	sampling->recorder = recorder;
	sampling->unwinder = unwinder_new(&recorder->options, &recorder->images);
	recorder_add_source(recorder, &operations, sampling);
	add_triggers(sampling);
	if (sampling->trigger)
		recorder->capture.facts.sample_rate = 0;
	if (rate)
		sampling->timer =
			add_sampler(sampling, &timer, NS_PER_SEC / rate, sampling->trigger);
	return rate && !sampling->timer ? perf_explain_failure(recorder, error) : 0;
}
