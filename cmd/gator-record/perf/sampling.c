/* What triggers program samples: the timer, or every so many of a counter's events. */
#include "cli/cli.h"
#include "gator-record/perf/cut-advice.h"
#include "gator-record/perf/session.h"
#include "machine/sysfs.h"
#include "unwind/frame.h"

#include <errno.h>

/* A PMU that has counted this many periods without a sample is not going to interrupt. */
#define SILENT_PERIODS 100

#define ADVICE_MAX 3

/* What a counter's samples stand for may stray from its own total by this share without remark. */
#define STRAY_PERCENT 15

/*
 * A sample takes the whole of its room in the ring, however shallow its stack. A ring should hold
 * this long a stretch of samples, so that only ticks wake the recorder. Where it cannot hold a
 * quarter of that, less is copied.
 */
#define RING_SPAN_MS       240
#define STACK_SIZE_DEFAULT (4096 * sizeof(long))
#define STACK_SIZE_MIN     (4 * KIB)

/* Without its stack. It is generous, so that at high rates switches have room too. */
#define SAMPLE_SIZE KIB

/* Without copies of stacks, this holds a core's worst burst of waits for RING_SPAN_MS. */
#define WAITS_RING_SIZE (32 * MIB)

/* How often a counter will trigger samples is not known, so it is taken to be this at least. */
#define RATE_MIN 1000

/*
 * A core's timer keeps wall-clock time, and its interrupt also wakes any sleeper that is nearly
 * due. A thread that sleeps often would fall into step with one timer, and be caught too often or
 * too seldom. So several share out the rate, in these unrelated parts.
 */
static const double core_timer_shares[] = { 0.31513, 0.26927, 0.22578, 0.18982 };

/* The first sample takes three periods to come, which below this rate is too long. */
#define SHARED_RATE_MIN 100

struct sampling {
	struct recorder *recorder;
	struct perf_event *timers[ARRAY_SIZE(core_timer_shares)]; /* NULL where not in use */
	const struct request *trigger; /* NULL while the timer is in charge */
};

static size_t wanted_stack_size(const struct recorder *recorder)
{
	const struct options *options = &recorder->options;

	if (!recorder->capture.settings.call_stacks)
		return 0;
	if (options->stack_size)
		return options->stack_size;
	return unwinder_needs_stack(options->unwind) ? STACK_SIZE_DEFAULT : 0;
}

int sampling_event_rate(const struct recorder *recorder)
{
	return MAX(recorder->capture.settings.sample_rate, RATE_MIN);
}

/* The ordinary samples, and each counter by function. A core has only one cluster's. */
static uint64_t count_streams(const struct recorder *recorder)
{
	const struct pmu *cluster = NULL;
	uint64_t streams = 1;

	vec_foreach(request, &recorder->requests) {
		if (request->charge_period && !cluster)
			cluster = request->binding.pmu;
		streams += request->charge_period &&
			   (!request->binding.pmu || request->binding.pmu == cluster);
	}
	return streams;
}

static uint64_t ring_size_for(const struct recorder *recorder, size_t stack_size)
{
	uint64_t rate = sampling_event_rate(recorder) * count_streams(recorder);

	return (SAMPLE_SIZE + stack_size) * rate * RING_SPAN_MS / 1000;
}

uint64_t sampling_ring_size(const struct recorder *recorder)
{
	/* Events that are charged at a fixed period come in bursts, of any size. */
	vec_foreach(request, &recorder->requests)
		if (request->charge_period > 0 || request_takes_every_hit(recorder, request))
			return UINT64_MAX;
	if (recorder->options.waits)
		return wanted_stack_size(recorder) ? UINT64_MAX : WAITS_RING_SIZE;
	return ring_size_for(recorder, wanted_stack_size(recorder));
}

static size_t choose_stack_size(const struct recorder *recorder)
{
	size_t size = wanted_stack_size(recorder);

	while (!recorder->options.stack_size && size > STACK_SIZE_MIN &&
	       ring_size_for(recorder, size) / 4 > recorder->perf->ring_size)
		size /= 2;
	return size;
}

bool sampling_unwind(struct perf_session *session, bool sees_others, struct moment at,
		     struct perf_sample *sample, struct walk_end *end)
{
	struct tracker *tracker = session->tracker;

	if (sees_others && !tracker_has_caught(tracker, at, sample->tid))
		return false;
	*end = unwinder_walk(session->unwinder, tasks_maps(tracker_tasks(tracker), sample->pid),
			     sample);
	return true;
}

int sampling_add(struct perf_session *session, struct perf_event *event, size_t stack_size)
{
	event->attr.read_format = session->loss_format;
	if (!session->recorder->capture.settings.call_stacks)
		return perf_session_add(session, event);
	event->attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	event->attr.exclude_callchain_kernel |= session->exclude_kernel;

	struct perf_event_attr without_registers = event->attr;

	unwinder_prepare(session->unwinder, stack_size, &event->attr);
	if (perf_session_add(session, event) == 0)
		return 0;
	event->attr = without_registers;
	if (perf_session_add(session, event) < 0)
		return -1;
	recorder_warn(
		session->recorder, DOUBT_STACKS, NULL,
		"this kernel does not sample registers, so call stacks are only as it walks them");
	return 0;
}

static void on_sample(void *context, struct moment at, const struct perf_sample *sample)
{
	struct sampling *sampling = context;
	struct perf_session *session = sampling->recorder->perf;
	struct perf_sample unwound = *sample;
	struct walk_end end;

	if (!sampling_unwind(session, session->samples_whole_cores, at, &unwound, &end))
		return;
	recorder_count_cut(sampling->recorder, at.time, end);
	tracker_sample(session->tracker, at, &unwound);
}

static struct perf_event *add_sampler(struct sampling *sampling, const struct request *request,
				      int64_t period, bool held)
{
	struct perf_session *session = sampling->recorder->perf;
	struct perf_event event = perf_event_for(session, request);

	event.whole_core = session->samples_whole_cores;
	event.attr.exclude_idle = event.whole_core && event.attr.type == PERF_TYPE_SOFTWARE;
	event.attr.sample_period = period;
	event.held = held;
	event.on_sample = on_sample;
	event.context = sampling;

	struct perf_event *kept = (void *)pool_copy(&session->pool, &event, sizeof(event));

	return sampling_add(session, kept, session->stack_size) < 0 ? NULL : kept;
}

static const char *instead(const struct recorder *recorder)
{
	return recorder->capture.settings.sample_rate ? "sampling on the timer instead"
						      : "there will be no samples";
}

static void try_trigger(struct sampling *sampling, struct request *request, int64_t period)
{
	errno = EOPNOTSUPP;
	if (binding_can_sample(&request->binding) &&
	    add_sampler(sampling, request, period, false)) {
		request->triggers_samples = true;

		/* The protocol lets one counter have a count. */
		request->counter.count = sampling->trigger ? 0 : period;
		sampling->trigger = sampling->trigger ? sampling->trigger : request;
	} else {
		recorder_warn(sampling->recorder, DOUBT_SAMPLING, NULL,
			      "cannot sample on %s (%m); %s", request->counter.name,
			      instead(sampling->recorder));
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
		} else if (request->counter.count &&
			   !counters_are_alike(&request->counter, &first->counter)) {
			recorder_warn(recorder, DOUBT_SAMPLING, NULL,
				      "only one event can trigger samples, so %s is just counted",
				      request->counter.name);
		}
		request->counter.count = 0;
	}
	vec_foreach(request, &recorder->requests)
		if (first && counters_are_alike(&request->counter, &first->counter))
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
	recorder_warn(recorder, DOUBT_SAMPLING, "check the PMU's interrupt in the device tree",
		      "%s counts but never interrupts; %s", trigger->counter.name,
		      instead(recorder));
	vec_foreach(counter, &recorder->capture.facts.counters)
		counter->count = 0;
	recorder->capture.facts.sample_rate = recorder->capture.settings.sample_rate;
	sampling->trigger = NULL;
	array_foreach(timer, sampling->timers)
		if (*timer && recorder->capture.facts.stop_reason == STOP_UNKNOWN)
			perf_session_enable_one(recorder->perf, *timer);
}

/* Takes the commonest cut that is left off the table, and tells the user about it. */
static void explain_commonest_cut(struct sampling *sampling)
{
	struct recorder *recorder = sampling->recorder;
	const char *warning = cuts_explain_commonest(&recorder->cuts, recorder, recorder->samples,
						     "call stacks", recorder->perf->stack_size);

	if (warning)
		recorder_warn(recorder, DOUBT_STACKS, NULL, "%s", warning);
}

/* A total leaves out what was counted during a gap, and may then be the smaller with good reason.
 */
bool sampling_strays(const struct recorder *recorder, double sampled, double counted)
{
	return 100 * sampled < (100 - STRAY_PERCENT) * counted ||
	       (100 * sampled > (100 + STRAY_PERCENT) * counted &&
		!losses_total(&recorder->capture.losses).lost);
}

/*
 * Other programs' events use up a core's period too, so there can be too many samples as well as
 * too few. A clock counts time that it is told not to sample.
 */
static void judge_trigger(const struct sampling *sampling)
{
	struct recorder *recorder = sampling->recorder;
	const struct request *trigger = sampling->trigger;
	double counted = 0, sampled = (double)recorder->samples * (double)trigger->counter.count;

	vec_foreach(request, &recorder->requests)
		counted += request->triggers_samples ? (double)request->total : 0;
	if (!trigger->is_accepted || binding_is_clock(&trigger->binding) ||
	    !sampling_strays(recorder, sampled, counted))
		return;
	recorder_doubt(
		recorder,
		&(struct doubt){
			.code = DOUBT_CHARGES,
			.counter = trigger->counter.name,
			.text = pool_printf(
				&recorder->perf->pool,
				"%s: %s: the samples stand for %.0f events, but %.0f were counted",
				trigger->counter.style.title, trigger->counter.style.name, sampled,
				counted),
			.remedy = "--by-function fits the period to the program" });
}

static void judge(void *self)
{
	const struct sampling *sampling = self;

	if (sampling->trigger)
		judge_trigger(sampling);
}

static void finish(void *sampling)
{
	for (int i = 0; i < ADVICE_MAX; i++)
		explain_commonest_cut(sampling);
}

static void close_source(void *self)
{
	struct sampling *sampling = self;

	unwinder_free(sampling->recorder->perf->unwinder);
	free(sampling);
}

/* The kernel's limit is for each event, and dividing the rate must not be a way round it. */
static bool can_share_out(int rate)
{
	int64_t limit = SAMPLE_RATE_MAX;

	machine_read_integer(&limit, "/proc/sys/kernel/perf_event_max_sample_rate");
	return rate >= SHARED_RATE_MIN && rate <= limit;
}

/* On failure, errno says why. */
static int add_timers(struct sampling *sampling, int rate)
{
	bool is_shared =
		!sampling->recorder->capture.facts.has_thread_timers && can_share_out(rate);
	static const struct request clock = { .binding = { .type = PERF_TYPE_SOFTWARE,
							   .config = PERF_COUNT_SW_CPU_CLOCK } };

	for (size_t i = 0; i < (is_shared ? ARRAY_SIZE(core_timer_shares) : 1); i++) {
		double hertz = rate * (is_shared ? core_timer_shares[i] : 1);

		sampling->timers[i] = add_sampler(sampling, &clock, (int64_t)(NS_PER_SEC / hertz),
						  sampling->trigger);
		if (!sampling->timers[i])
			return -1;
	}
	return 0;
}

static struct unwinder *start_unwinder(struct recorder *recorder)
{
	struct unwind_setup setup = { .method = recorder->options.unwind,
				      .machine = THIS_MACHINE,
				      .kernel_depth_max = KERNEL_DEPTH_DEFAULT,
				      .files = mapped_files_for_unwinding(recorder->files),
				      .is_live = true };

	machine_read_integer(&setup.kernel_depth_max, "/proc/sys/kernel/perf_event_max_stack");
	return unwinder_new(&setup);
}

int sampling_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = {
		.tick = check_interrupts, .judge = judge, .finish = finish, .close = close_source
	};
	int rate = recorder->capture.facts.sample_rate;

	if (!recorder->perf)
		return 0;
	struct sampling *sampling = xzalloc(1, sizeof(*sampling));

	sampling->recorder = recorder;
	recorder->capture.facts.has_thread_timers =
		!recorder->perf->system_wide && !recorder->perf->samples_whole_cores;
	recorder->perf->stack_size = choose_stack_size(recorder);
	recorder->perf->unwinder = start_unwinder(recorder);
	recorder_add_source(recorder, &operations, sampling);
	if (!HAVE_UNWIND_TABLES && recorder->options.unwind == UNWIND_AUTO &&
	    recorder->capture.settings.call_stacks)
		cli_note("this build has no libdw, so call stacks come from frame pointers%s",
			 RUNS_ARM_CODE ? " and 32-bit code's instructions" : " alone");
	add_triggers(sampling);
	if (sampling->trigger)
		recorder->capture.facts.sample_rate = 0;
	if (rate && add_timers(sampling, rate) < 0)
		return perf_explain_failure(recorder, error);
	return 0;
}
