/* --waits: the stack at which each thread leaves its core, and who wakes it. */
#include "gator-record/perf/cut-advice.h"
#include "gator-record/waits/queue.h"
#include "gator-record/waits/strangers.h"
#include "machine/tracefs.h"

#include <errno.h>

#define SCHED_WAKING "sched/sched_waking"
#define SCHED_SWITCH "sched/sched_switch"

/* Less of each stack is copied, down to the least, if a ring would not hold so many. */
#define BURST          2048
#define STACK_SIZE_MIN (8 * KIB)

enum state { ASLEEP, RUNNABLE, RUNNING };

struct thread {
	enum state state;
	int64_t left_at; /* its core */
};

struct waits {
	struct recorder *recorder;
	struct perf_event departures, interrupts_wakeups, other_wakeups;
	struct wakeup_format format;
	size_t stack_size;

	struct strangers *strangers; /* NULL without wake-ups */
	struct wait_queue *queue;    /* NULL without --min-wait */
	struct idmap threads;        /* by tid */
	VEC(int32_t) running;        /* by core */
	size_t runnable;

	uint64_t stacks;
	struct cuts cuts;
};

static struct thread *thread_for(struct waits *waits, int32_t tid)
{
	struct idmap_slot *slot = idmap_put(&waits->threads, tid);

	if (!slot->pointer)
		slot->pointer = xzalloc(1, sizeof(struct thread));
	return slot->pointer;
}

static void set_state(struct waits *waits, struct thread *thread, enum state state)
{
	waits->runnable += (state == RUNNABLE) - (thread->state == RUNNABLE);
	thread->state = state;
}

static void ask_for_strangers(struct waits *waits, int64_t time)
{
	if (waits->strangers)
		strangers_set_wanted(waits->strangers, time, waits->runnable);
}

static void pass_on(void *self, const struct event *event)
{
	struct waits *waits = self;
	const struct thread *thread = idmap_get(&waits->threads, event->tid);

	if (!waits->queue)
		recorder_emit(waits->recorder, event);
	else if (thread && thread->state != RUNNING)
		wait_queue_add(waits->queue, event, thread->left_at);
	else
		wait_queue_add(waits->queue, event, event->time);
}

static void switched(void *self, const struct event *event)
{
	struct waits *waits = self;
	int32_t *running = vec_at(&waits->running, event->core);
	struct thread *leaving = idmap_get(&waits->threads, *running);

	if (leaving) {
		leaving->left_at = event->time;
		set_state(waits, leaving, event->outgoing == WAIT_PREEMPTED ? RUNNABLE : ASLEEP);
	}
	*running = event->tid;
	if (event->tid != IDLE_TID) {
		set_state(waits, thread_for(waits, event->tid), RUNNING);
		if (waits->queue)
			wait_queue_end_wait(waits->queue, event->tid, event->time);
	}
	ask_for_strangers(waits, event->time);
}

static void make_runnable(struct waits *waits, int32_t tid, int64_t time)
{
	struct thread *thread = thread_for(waits, tid);

	if (thread->state == ASLEEP)
		set_state(waits, thread, RUNNABLE);
	ask_for_strangers(waits, time);
}

static void thread_changed(void *self, const struct event *event)
{
	struct waits *waits = self;
	struct thread *thread = idmap_get(&waits->threads, event->tid);

	if (event->thread.change == THREAD_LINKED && !thread) {
		make_runnable(waits, event->tid, event->time);
	} else if (event->thread.change == THREAD_EXITED && thread) {
		set_state(waits, thread, ASLEEP);
		idmap_remove(&waits->threads, event->tid);
		free(thread);
	}
}

static void unwind(struct waits *waits, struct moment at, struct perf_sample *sample)
{
	struct walk_end end;

	sampling_unwind(waits->recorder->perf, false, at, sample, &end);
	cuts_add(&waits->cuts, end);
	waits->stacks++;
}

static void on_departure(void *context, struct moment at, const struct perf_sample *sample)
{
	struct waits *waits = context;
	struct perf_sample unwound = *sample;

	if (sample->tid <= IDLE_TID)
		return;
	unwind(waits, at, &unwound);
	tracker_wait(waits->recorder->perf->tracker, at, &unwound);
}

static void on_wakeup(void *context, struct moment at, const struct perf_sample *sample)
{
	struct waits *waits = context;
	struct wakeup wakeup = wakeup_decode(&waits->format, sample);
	struct perf_sample unwound = *sample;

	if (!strangers_identify(waits->strangers, at, sample, &wakeup))
		return;
	if (waker_has_user_stack(&wakeup.waker))
		unwind(waits, at, &unwound);
	tracker_wakeup(waits->recorder->perf->tracker, at, &unwound, &wakeup);
	make_runnable(waits, wakeup.tid, at.time);
}

static void on_switch(void *context, struct moment at, const struct perf_sample *sample)
{
	strangers_see_switch(((struct waits *)context)->strangers, at, sample);
}

static void tick(void *self, int64_t now)
{
	struct waits *waits = self;

	if (waits->queue)
		wait_queue_release(waits->queue, now);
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

	idmap_foreach(slot, &waits->threads)
		free(slot->pointer);
	idmap_free(&waits->threads);
	vec_free(&waits->running);
	strangers_free(waits->strangers);
	wait_queue_free(waits->queue);
	cuts_free(&waits->cuts);
	free(waits);
}

static size_t choose_stack_size(const struct perf_session *session)
{
	if (session->recorder->options.stack_size)
		return session->stack_size;
	return MIN(session->stack_size, MAX(session->ring_size / BURST, STACK_SIZE_MIN));
}

/* Each of these two returns NULL, or why it cannot be done. */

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

static bool read_formats(struct waits *waits)
{
	int tracefs = waits->recorder->inventory.target.machine->tracefs;
	struct buffer format = { 0 };

	if (tracefs_read_format(tracefs, SCHED_WAKING, &format) >= 0 &&
	    wakeup_format_read(format.data, &waits->format) &&
	    tracefs_read_format(tracefs, SCHED_SWITCH, &format) >= 0)
		waits->strangers =
			strangers_new(waits->recorder->perf, format.data,
				      (struct event_sink){ .take = pass_on, .context = waits });
	buffer_free(&format);
	return waits->strangers;
}

static const char *add_wakeups(struct waits *waits)
{
	struct recorder *recorder = waits->recorder;
	struct perf_session *session = recorder->perf;
	struct binding binding;

	if (!perf_session_has_cores(session))
		return recorder->access.obstacle.cause;
	const char *reason = machine_bind_tracepoint(recorder->inventory.target.machine,
						     SCHED_WAKING, NULL, &binding);

	if (reason)
		return reason;
	if (!session->sees_all_switches)
		return "the kernel keeps the scheduler's tracepoints from this user";
	if (!read_formats(waits))
		return "this kernel's scheduler has tracepoints of an unknown format";
	waits->other_wakeups = (struct perf_event){ .attr = { .type = PERF_TYPE_TRACEPOINT,
							      .config = binding.config,
							      .sample_period = 1,
							      .sample_type = PERF_SAMPLE_RAW },
						    .whole_core = true,
						    .on_sample = on_wakeup,
						    .context = waits };
	if (sampling_add(session, &waits->other_wakeups, waits->stack_size) < 0)
		return perf_refusal(recorder);
	session->on_switch = on_switch;
	session->switch_context = waits;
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
	recorder_add_source(recorder, &operations, waits);
	tracker_divert_waits(recorder->perf->tracker,
			     (struct event_sink){ .take = pass_on, .context = waits });
	recorder->capture.facts.min_wait_ns = recorder->options.min_wait_ns;
	if (recorder->options.min_wait_ns)
		waits->queue = wait_queue_new(
			recorder->options.min_wait_ns,
			(struct event_sink){ .take = recorder_emit, .context = recorder });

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
