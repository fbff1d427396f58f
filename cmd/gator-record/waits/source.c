/* --waits: the stack at which each thread leaves its core, and who wakes it. */
#include "gator-record/perf/cut-advice.h"
#include "gator-record/waits/follower.h"
#include "gator-record/waits/sleepers.h"
#include "gator-record/waits/stacks.h"
#include "machine/tracefs.h"

#include <unistd.h>

enum { WAKING, WAKEUP, SWITCH, TRACEPOINTS };

static const char *const tracepoint_names[TRACEPOINTS] = { "sched/sched_waking",
							   "sched/sched_wakeup",
							   "sched/sched_switch" };

struct waits {
	struct recorder *recorder;
	struct stack_taker departures, threads_wakings;
	struct perf_event other_wakings, wakeups;
	struct follower *follower;
	struct sleepers *sleepers; /* between the survey and the start */

	uint64_t lost;              /* records, as of the last tick */
	struct wakeup_tally spoilt; /* as it was at the tick after the last loss */

	uint64_t stacks, lean_stacks;
	struct cuts cuts;
	size_t cut_room; /* how much of the last cut stack was copied */
};

static void count_stack(struct waits *waits, const struct perf_sample *sample, struct walk_end end)
{
	waits->stacks++;
	waits->lean_stacks += !waits->recorder->perf->exclude_kernel && sample->chain_size &&
			      sample->chain[0] == (uint64_t)PERF_CONTEXT_USER;
	cuts_add(&waits->cuts, end);
	if (end.cause == CUT_STACK_SIZE)
		waits->cut_room = sample->stack_room;
}

static bool take_departure(void *context, struct moment at, const struct perf_sample *sample,
			   struct walk_end *end)
{
	struct waits *waits = context;

	if (!follower_see_departure(waits->follower, at, sample, end))
		return false;
	count_stack(waits, sample, *end);
	return true;
}

static bool take_waking(void *context, struct moment at, const struct perf_sample *sample,
			struct walk_end *end)
{
	struct waits *waits = context;

	if (!follower_see_waking(waits->follower, at, sample, end))
		return false;
	count_stack(waits, sample, *end);
	return true;
}

static void on_waking(void *context, struct moment at, const struct perf_sample *sample)
{
	struct walk_end end;

	take_waking(context, at, sample, &end);
}

static void survey(void *self)
{
	struct waits *waits = self;

	waits->sleepers = sleepers_survey(waits->recorder->perf);
}

static int start(void *self, struct error *error)
{
	struct waits *waits = self;

	(void)error;
	sleepers_emit(waits->sleepers);
	sleepers_free(waits->sleepers);
	waits->sleepers = NULL;
	return 0;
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
	struct waits *waits = self;
	uint64_t lost = losses_total(&waits->recorder->capture.losses).lost;

	if (lost != waits->lost)
		waits->spoilt = follower_tally(waits->follower);
	waits->lost = lost;
	follower_release(waits->follower, now);
	stack_taker_tick(&waits->departures, now);
	stack_taker_tick(&waits->threads_wakings, now);
}

static void drain(void *self)
{
	follower_release(((struct waits *)self)->follower, INT64_MAX);
}

static void explain_cuts(struct waits *waits)
{
	const char *warning =
		cuts_explain_commonest(&waits->cuts, waits->recorder, waits->stacks,
				       "call stacks of waits and wake-ups", waits->cut_room);

	if (warning)
		recorder_warn(waits->recorder, DOUBT_STACKS, NULL, "%s", warning);
}

/* A loss on a core where no recorded thread ran makes no gap, but it may take wake-ups with it. */
static void judge_wakeups(const struct waits *waits)
{
	struct recorder *recorder = waits->recorder;
	struct wakeup_tally tally = follower_tally(waits->follower);
	bool has_overflowed = false;

	/* A gap is doubt enough, but a snapshot may come long after the last. */
	if (!recorder->capture.facts.has_wakeups || (waits->lost && !recorder->flight))
		return;
	tally.seen -= waits->spoilt.seen;
	tally.unseen -= waits->spoilt.unseen;
	vec_foreach(core, &recorder->perf->cores)
		has_overflowed |= core->lost && !waits->lost;
	if (tally.unseen)
		recorder_warn(recorder, DOUBT_WAITS, NULL,
			      "%" PRIu64 " of %" PRIu64
			      " wake-ups %s, so the waits for a core after those count as sleep",
			      tally.unseen, tally.seen + tally.unseen,
			      has_overflowed ? "were crowded out by other programs' records"
					     : "were never reported by the kernel");
}

static void judge(void *self)
{
	struct waits *waits = self;

	judge_wakeups(waits);
	explain_cuts(waits);
	if (waits->lean_stacks)
		recorder_warn(
			waits->recorder, DOUBT_STACKS, "--stack-size keeps them, at a higher cost",
			"%" PRIu64 " of %" PRIu64
			" call stacks of waits and wake-ups lack the kernel's frames, because some program was switching threads so fast",
			waits->lean_stacks, waits->stacks);
}

static void close_source(void *self)
{
	struct waits *waits = self;

	follower_free(waits->follower);
	sleepers_free(waits->sleepers);
	stack_taker_free(&waits->departures);
	stack_taker_free(&waits->threads_wakings);
	cuts_free(&waits->cuts);
	free(waits);
}

/* Each of these returns NULL, or why it cannot be done. */

static const char *add_departures(struct waits *waits)
{
	struct recorder *recorder = waits->recorder;
	struct perf_event event = { .attr = { .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
					      .sample_period = 1 },
				    .context = waits };

	if (recorder->access.level < PERF_OWN_PROCESSES)
		return recorder->access.obstacle.cause;
	if (stack_taker_add(&waits->departures, recorder->perf, &event, take_departure) < 0)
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

/* Only the kernel's frames tell one interrupt or softirq from another, so those are never lean. */
static const char *add_tracepoints(struct waits *waits)
{
	struct perf_session *session = waits->recorder->perf;
	struct perf_event by_threads = waits->other_wakings;
	size_t before = session->events.count;

	waits->other_wakings.filter = pool_printf(&session->pool, "common_flags & %d",
						  TRACE_IN_INTERRUPT | TRACE_IN_SOFTIRQ);
	by_threads.filter = pool_printf(&session->pool, "!(%s)", waits->other_wakings.filter);
	if (stack_taker_add(&waits->threads_wakings, session, &by_threads, take_waking) == 0 &&
	    sampling_add(session, &waits->other_wakings, stack_taker_size(session)) == 0 &&
	    perf_session_add(session, &waits->wakeups) == 0)
		return NULL;

	const char *reason = perf_refusal(waits->recorder);

	while (session->events.count > before)
		perf_session_remove_last(session);
	return reason;
}

static const char *add_wakeups(struct waits *waits)
{
	struct recorder *recorder = waits->recorder;
	struct perf_session *session = recorder->perf;
	const char *reason;

	if (!perf_session_has_cores(session))
		return recorder->access.obstacle.cause;
	waits->other_wakings = (struct perf_event){ .on_sample = on_waking, .context = waits };
	waits->wakeups =
		(struct perf_event){ .on_sample = follower_see_wakeup, .context = waits->follower };
	if ((reason = bind_tracepoint(waits, WAKING, &waits->other_wakings)) ||
	    (reason = bind_tracepoint(waits, WAKEUP, &waits->wakeups)))
		return reason;
	if (!session->sees_all_switches)
		return "the kernel does not let this user read tracepoints";
	if ((reason = read_formats(waits)) || (reason = add_tracepoints(waits)))
		return reason;
	session->on_switch = follower_see_switch;
	session->switch_context = waits->follower;
	recorder->capture.facts.has_wakeups = true;
	return NULL;
}

static void warn_of_missing(struct recorder *recorder, const char *what, const char *reason)
{
	const char *remedy =
		geteuid() || !recorder->perf
			? "run as root, or make tracefs readable and use: sudo sysctl kernel.perf_event_paranoid=-1"
			: "they need Linux 4.3 or later with CONFIG_EVENT_TRACING, and in a container CAP_SYS_ADMIN";

	recorder_warn(recorder, DOUBT_WAITS, remedy, "%s not recorded, because %s", what, reason);
}

static void add_events(struct waits *waits)
{
	struct recorder *recorder = waits->recorder;
	bool wants_stacks = recorder->capture.settings.call_stacks;
	const char *no_stacks = wants_stacks ? add_departures(waits) : NULL;
	const char *no_wakeups = add_wakeups(waits);

	if (no_stacks && no_wakeups)
		warn_of_missing(recorder, "wake-ups and the stacks of waits are", no_stacks);
	else if (no_stacks)
		warn_of_missing(recorder, "the stacks of waits are", no_stacks);
	else if (no_wakeups)
		warn_of_missing(recorder, "wake-ups are", no_wakeups);
	else if (!wants_stacks)
		recorder_warn(
			recorder, DOUBT_WAITS, "record with --call-stack-unwinding yes",
			"waits have no stacks, and so timers and senders on the network count as interrupts");
	else if (recorder->perf->exclude_kernel)
		recorder_warn(
			recorder, DOUBT_WAITS, "record without --exclude-kernel",
			"wake-ups lack the kernel's frames, and so timers and senders on the network count as interrupts");
}

int waits_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .survey = survey,
							     .start = start,
							     .switched = switched,
							     .thread_changed = thread_changed,
							     .tick = tick,
							     .drain = drain,
							     .judge = judge,
							     .settle = drain,
							     .close = close_source };

	(void)error;
	if (!recorder->options.waits)
		return 0;
	if (!recorder->perf || recorder->capture.facts.no_switches) {
		warn_of_missing(recorder, "waits are",
				recorder->perf ? "this kernel does not report context switches"
					       : recorder->access.obstacle.cause);
		return 0;
	}
	struct waits *waits = xzalloc(1, sizeof(*waits));

	waits->recorder = recorder;
	waits->follower = follower_new(recorder->perf);
	recorder_add_source(recorder, &operations, waits);
	recorder->capture.facts.min_wait_ns = recorder->options.min_wait_ns;
	add_events(waits);
	return 0;
}
