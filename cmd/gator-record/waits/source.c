/* --waits: the stack at which each thread leaves its core, and who wakes it. */
#include "gator-record/perf/cut-advice.h"
#include "gator-record/waits/follower.h"
#include "machine/tracefs.h"

/* Less of each stack is copied, down to the least, if a ring would not hold so many. */
#define BURST          2048
#define STACK_SIZE_MIN (8 * KIB)

enum { WAKING, WAKEUP, SWITCH, TRACEPOINTS };

static const char *const tracepoint_names[TRACEPOINTS] = { "sched/sched_waking",
							   "sched/sched_wakeup",
							   "sched/sched_switch" };

struct waits {
	struct recorder *recorder;
	struct perf_event departures, wakings, wakeups;
	struct follower *follower;
	size_t stack_size;
	uint64_t stacks;
	struct cuts cuts;
};

static void count_stack(struct waits *waits, struct walk_end end)
{
	cuts_add(&waits->cuts, end);
	waits->stacks++;
}

static void on_departure(void *context, struct moment at, const struct perf_sample *sample)
{
	struct waits *waits = context;
	struct walk_end end;

	if (follower_see_departure(waits->follower, at, sample, &end))
		count_stack(waits, end);
}

static void on_waking(void *context, struct moment at, const struct perf_sample *sample)
{
	struct waits *waits = context;
	struct walk_end end;

	if (follower_see_waking(waits->follower, at, sample, &end))
		count_stack(waits, end);
}

static void switched(void *self, const struct event *event)
{
	follower_switched(((struct waits *)self)->follower, event);
}

static void thread_changed(void *self, const struct event *event)
{
	follower_thread_changed(((struct waits *)self)->follower, event);
}

static void tick(void *self, int64_t now)
{
	follower_release(((struct waits *)self)->follower, now);
}

static void drain(void *self)
{
	tick(self, INT64_MAX);
}

static void explain_cuts(void *self)
{
	struct waits *waits = self;
	struct recorder *recorder = waits->recorder;
	struct walk_end end;
	size_t count = cuts_take_commonest(&waits->cuts, waits->stacks, &end);

	if (!count)
		return;
	char *explanation = cut_explain(end.cause, intern_get(&recorder->images, end.image),
					recorder->options.unwind, waits->stack_size);

	recorder_warn(recorder, DOUBT_STACKS, NULL,
		      "%zu of %" PRIu64 " call stacks of waits and wake-ups are cut short %s",
		      count, waits->stacks, explanation);
	free(explanation);
}

static void close_source(void *self)
{
	struct waits *waits = self;

	follower_free(waits->follower);
	cuts_free(&waits->cuts);
	free(waits);
}

static size_t choose_stack_size(const struct perf_session *session)
{
	if (session->recorder->options.stack_size)
		return session->stack_size;
	return MIN(session->stack_size, MAX(session->ring_size / BURST, STACK_SIZE_MIN));
}

/* Each of these returns NULL, or why it cannot be done. */

static const char *add_departures(struct waits *waits)
{
	struct recorder *recorder = waits->recorder;

	if (recorder->access.level < PERF_OWN_PROCESSES)
		return recorder->access.obstacle.cause;
	waits->departures = (struct perf_event){ .attr = { .type = PERF_TYPE_SOFTWARE,
							   .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
							   .sample_period = 1 },
						 .on_sample = on_departure,
						 .context = waits };
	if (sampling_add(recorder->perf, &waits->departures, waits->stack_size) < 0)
		return perf_refusal(recorder);
	recorder->capture.facts.has_wait_stacks = true;
	return NULL;
}

static const char *read_formats(struct waits *waits)
{
	struct machine *machine = waits->recorder->inventory.target.machine;
	struct buffer formats[TRACEPOINTS] = { 0 };

	for (int i = 0; i < TRACEPOINTS; i++)
		tracefs_read_format(machine->tracefs, tracepoint_names[i], &formats[i]);

	bool is_known =
		follower_read_formats(waits->follower, buffer_text(&formats[WAKING]),
				      buffer_text(&formats[WAKEUP]), buffer_text(&formats[SWITCH]));

	array_foreach(format, formats)
		buffer_free(format);
	return is_known ? NULL : "the scheduler's tracepoints lack a field";
}

/* A thread may be woken from anywhere, so these watch whole cores. */
static const char *bind_tracepoint(struct waits *waits, int which, struct perf_event *event)
{
	struct binding binding = { 0 };
	const char *reason = machine_bind_tracepoint(waits->recorder->inventory.target.machine,
						     tracepoint_names[which], NULL, &binding);

	event->attr = (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
						.config = binding.config,
						.sample_period = 1,
						.sample_type = PERF_SAMPLE_RAW,
						.read_format = waits->recorder->perf->loss_format };
	event->whole_core = true;
	return reason;
}

static const char *add_wakeups(struct waits *waits)
{
	struct recorder *recorder = waits->recorder;
	struct perf_session *session = recorder->perf;
	const char *reason;

	if (!perf_session_has_cores(session))
		return recorder->access.obstacle.cause;
	waits->wakings = (struct perf_event){ .on_sample = on_waking, .context = waits };
	waits->wakeups =
		(struct perf_event){ .on_sample = follower_see_wakeup, .context = waits->follower };
	if ((reason = bind_tracepoint(waits, WAKING, &waits->wakings)) ||
	    (reason = bind_tracepoint(waits, WAKEUP, &waits->wakeups)))
		return reason;
	if (!session->sees_all_switches)
		return "the kernel does not let this user read tracepoints";
	if ((reason = read_formats(waits)))
		return reason;
	if (sampling_add(session, &waits->wakings, waits->stack_size) < 0)
		return perf_refusal(recorder);
	if (perf_session_add(session, &waits->wakeups) < 0) {
		reason = perf_refusal(recorder);
		perf_session_remove_last(session);
		return reason;
	}
	session->on_switch = follower_see_switch;
	session->switch_context = waits->follower;
	recorder->capture.facts.has_wakeups = true;
	return NULL;
}

static void warn_of_missing(struct recorder *recorder, const char *what, const char *reason)
{
	recorder_warn(
		recorder, DOUBT_WAITS,
		"run as root, or make tracefs readable and use: sudo sysctl kernel.perf_event_paranoid=-1",
		"%s not recorded, because %s", what, reason);
}

int waits_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .switched = switched,
							     .thread_changed = thread_changed,
							     .tick = tick,
							     .drain = drain,
							     .finish = explain_cuts,
							     .close = close_source };

	(void)error;
	if (!recorder->options.waits)
		return 0;
	if (!recorder->perf || recorder->capture.facts.no_switches) {
		warn_of_missing(recorder, "waits are", "context switches are not");
		return 0;
	}
	struct waits *waits = xzalloc(1, sizeof(*waits));

	waits->recorder = recorder;
	waits->stack_size = choose_stack_size(recorder->perf);
	waits->follower = follower_new(recorder->perf);
	recorder_add_source(recorder, &operations, waits);
	recorder->capture.facts.min_wait_ns = recorder->options.min_wait_ns;

	const char *no_stacks =
		recorder->capture.settings.call_stacks ? add_departures(waits) : NULL;
	const char *no_wakeups = add_wakeups(waits);

	if (no_stacks)
		warn_of_missing(recorder,
				no_wakeups ? "wake-ups and the stacks of waits are"
					   : "the stacks of waits are",
				no_stacks);
	else if (no_wakeups)
		warn_of_missing(recorder, "wake-ups are", no_wakeups);
	return 0;
}
