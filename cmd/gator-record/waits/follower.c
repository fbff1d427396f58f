#include "gator-record/waits/follower.h"

#include "gator-record/waits/copy.h"
#include "gator-record/waits/queue.h"
#include "gator-record/waits/strangers.h"

/* In common_flags: the thread on the core has been told to give it up. */
#define TRACE_NEEDS_SWITCH 0x04

/*
 * When a wake-up makes a core switch, the scheduler does not read its clock again, and so dates the
 * switch to the wake-up. Doing likewise keeps our own records, which fill most of the time between,
 * out of the wait. A longer delay than this is the very thing that is being looked for. On a
 * slow machine the limit is instead so many times as long as taking a waker's stack is.
 */
#define PROMPT_SWITCH_NS     100000
#define PROMPT_SWITCH_STACKS 8

enum state { ASLEEP, RUNNABLE, RUNNING };

struct thread {
	enum state state;
	int32_t core;              /* where it is running */
	int64_t left_at;           /* when it last stopped */
	struct event_copy *waking; /* until its second step */
};

struct core {
	int32_t tid;
	int64_t told_to_switch; /* by a wake-up; 0 if it has not been */
	int64_t stack_ns;       /* between the two steps of its last wake-up that stayed here */
};

struct follower {
	struct perf_session *session;
	struct wakeup_format waking, wakeup;
	struct trace_field target_core;
	struct strangers *strangers; /* NULL without the formats */
	struct wait_queue *queue;    /* NULL without --min-wait */

	struct idmap threads; /* by tid */
	VEC(struct core) cores;
	size_t runnable;
	struct wakeup_tally tally;
	int64_t latest; /* of the events passed on */
};

static struct thread *thread_for(struct follower *follower, int32_t tid)
{
	struct idmap_slot *slot = idmap_put(&follower->threads, tid);

	if (!slot->pointer)
		slot->pointer = xzalloc(1, sizeof(struct thread));
	return slot->pointer;
}

static void forget_waking(struct thread *thread)
{
	free(thread->waking);
	thread->waking = NULL;
}

static void set_state(struct follower *follower, struct thread *thread, enum state state)
{
	follower->runnable -= thread->state == RUNNABLE;
	follower->runnable += state == RUNNABLE;
	thread->state = state;
}

static void ask_for_strangers(struct follower *follower, int64_t time)
{
	if (follower->strangers)
		strangers_set_wanted(follower->strangers, time, follower->runnable);
}

static void pass_on(struct follower *follower, const struct event *event)
{
	follower->latest = MAX(follower->latest, event->time);
	if (!follower->queue) {
		recorder_emit(follower->session->recorder, event);
		return;
	}
	const struct thread *woken =
		event->kind == EVENT_WAKEUP ? idmap_get(&follower->threads, event->tid) : NULL;

	wait_queue_add(follower->queue, event, woken ? woken->left_at : event->time);
}

static void take(void *self, const struct event *event)
{
	struct follower *follower = self;

	if (event->kind != EVENT_WAKEUP) {
		pass_on(follower, event);
		return;
	}
	struct thread *thread = thread_for(follower, event->tid);

	forget_waking(thread);
	thread->waking = event_copy(event);
}

struct follower *follower_new(struct perf_session *session)
{
	struct follower *follower = xzalloc(1, sizeof(*follower));
	struct recorder *recorder = session->recorder;

	follower->session = session;
	vec_at(&follower->cores, recorder->capture.facts.cores - 1);
	if (recorder->options.min_wait_ns)
		follower->queue = wait_queue_new(
			recorder->options.min_wait_ns,
			(struct event_sink){ .take = recorder_emit, .context = recorder });
	tracker_divert_waits(session->tracker,
			     (struct event_sink){ .take = take, .context = follower });
	return follower;
}

void follower_free(struct follower *follower)
{
	idmap_foreach(slot, &follower->threads) {
		forget_waking(slot->pointer);
		free(slot->pointer);
	}
	idmap_free(&follower->threads);
	vec_free(&follower->cores);
	strangers_free(follower->strangers);
	wait_queue_free(follower->queue);
	free(follower);
}

bool follower_read_formats(struct follower *follower, const char *waking, const char *wakeup,
			   const char *sched_switch)
{
	if (wakeup_format_read(waking, &follower->waking) &&
	    wakeup_format_read(wakeup, &follower->wakeup) &&
	    trace_format_field(wakeup, "target_cpu", &follower->target_core))
		follower->strangers =
			strangers_new(follower->session, sched_switch,
				      (struct event_sink){ .take = take, .context = follower });
	return follower->strangers;
}

bool follower_see_departure(struct follower *follower, struct moment at,
			    const struct perf_sample *sample, struct walk_end *end)
{
	struct perf_sample unwound = *sample;

	if (sample->tid <= IDLE_TID)
		return false;
	sampling_unwind(follower->session, false, at, &unwound, end);
	tracker_wait(follower->session->tracker, at, &unwound);
	return true;
}

bool follower_see_waking(struct follower *follower, struct moment at,
			 const struct perf_sample *sample, struct walk_end *end)
{
	struct wakeup wakeup = wakeup_decode(&follower->waking, sample);
	struct perf_sample unwound = *sample;

	wakeup.tid = strangers_recorded_id(follower->strangers, wakeup.tid);
	if (!wakeup.tid)
		return false;

	/* Only the kernel's frames could show that the thread on the core had asked for it. */
	if (wakeup.waker.kind == WAKER_SOFTIRQ && follower->session->exclude_kernel)
		wakeup.waker = (struct waker){ .kind = WAKER_INTERRUPT };
	strangers_identify(follower->strangers, at, sample, &wakeup.waker);
	if (waker_has_user_stack(&wakeup.waker))
		sampling_unwind(follower->session, false, at, &unwound, end);
	tracker_wakeup(follower->session->tracker, at, &unwound, &wakeup);
	return waker_has_user_stack(&wakeup.waker);
}

/* One that was only about to sleep carries on. After a gap, the tracker no longer says who runs. */
static void wake(struct follower *follower, struct moment at, int32_t tid)
{
	struct thread *thread = thread_for(follower, tid);
	struct event event = { .kind = EVENT_WAKEUP, .core = at.core, .tid = tid };

	if (thread->state != RUNNING ||
	    tracker_running(follower->session->tracker, thread->core) != tid) {
		if (thread->waking)
			event = thread->waking->event;
		if (thread->waking && event.core == at.core)
			follower->cores.items[at.core].stack_ns = at.time - event.time;
		event.time = at.time;
		pass_on(follower, &event);
		follower->tally.seen++;
		set_state(follower, thread, RUNNABLE);
		ask_for_strangers(follower, at.time);
	}
	forget_waking(thread);
}

void follower_see_wakeup(void *self, struct moment at, const struct perf_sample *sample)
{
	struct follower *follower = self;
	const struct wakeup_format *format = &follower->wakeup;
	uint64_t target = trace_field_value(&follower->target_core, sample->raw);
	bool needs_switch = trace_field_value(&format->flags, sample->raw) & TRACE_NEEDS_SWITCH;
	int32_t tid = strangers_recorded_id(
		follower->strangers, (int32_t)trace_field_value(&format->woken, sample->raw));

	/* A record that was being written as the rings were read comes after later ones. */
	at.time = MAX(at.time, follower->latest);
	if (tid)
		wake(follower, at, tid);
	if (target < follower->cores.count && (follower->cores.items[target].told_to_switch ||
					       (needs_switch && target == (uint64_t)at.core)))
		follower->cores.items[target].told_to_switch = at.time;
}

/* The thread that comes in may have left another core since this one was told to switch. */
static bool is_prompt(struct follower *follower, struct moment at, int32_t next)
{
	const struct core *core = &follower->cores.items[at.core];
	const struct thread *thread = idmap_get(&follower->threads, next);
	int64_t told = core->told_to_switch;

	return told &&
	       at.time - told < MAX(PROMPT_SWITCH_NS, PROMPT_SWITCH_STACKS * core->stack_ns) &&
	       (!thread || thread->left_at <= told);
}

void follower_see_switch(void *self, struct moment at, const struct perf_sample *sample)
{
	struct follower *follower = self;
	struct core *core = &follower->cores.items[at.core];
	int32_t next = strangers_next(follower->strangers, sample);

	if (is_prompt(follower, at, next))
		at.time = core->told_to_switch;
	core->told_to_switch = 0;
	tracker_date_switch(follower->session->tracker, at, next);
	strangers_see_switch(follower->strangers, at, sample);
}

/* A thread may lose its core and get it back after its exit, when nothing would forget it again. */
static bool is_alive(const struct follower *follower, int32_t tid)
{
	const struct task_thread *thread =
		tasks_find(tracker_tasks(follower->session->tracker), tid);

	return thread && thread->exit_time == STILL_ALIVE;
}

void follower_switched(struct follower *follower, const struct event *event)
{
	struct core *core = &follower->cores.items[event->core];
	struct thread *thread = idmap_get(&follower->threads, core->tid);

	if (thread && thread->state == RUNNING && thread->core == event->core) {
		thread->left_at = event->time;
		set_state(follower, thread, event->outgoing == WAIT_PREEMPTED ? RUNNABLE : ASLEEP);
	}
	core->tid = event->tid;
	if (is_alive(follower, event->tid)) {
		thread = thread_for(follower, event->tid);
		thread->core = event->core;
		follower->tally.unseen += thread->state == ASLEEP && thread->left_at;
		set_state(follower, thread, RUNNING);
		forget_waking(thread);
		if (follower->queue)
			wait_queue_end_wait(follower->queue, event->tid, event->time);
	}
	ask_for_strangers(follower, event->time);
}

void follower_thread_changed(struct follower *follower, const struct event *event)
{
	struct thread *thread = idmap_get(&follower->threads, event->tid);

	if (event->thread.change == THREAD_LINKED && !thread) {
		set_state(follower, thread_for(follower, event->tid), RUNNABLE);
		ask_for_strangers(follower, event->time);
	} else if (event->thread.change == THREAD_EXITED && thread) {
		set_state(follower, thread, ASLEEP);
		idmap_remove(&follower->threads, event->tid);
		forget_waking(thread);
		free(thread);
	}
}

void follower_release(struct follower *follower, int64_t now)
{
	if (follower->queue)
		wait_queue_release(follower->queue, now);
}

struct wakeup_tally follower_tally(const struct follower *follower)
{
	return follower->tally;
}
