#include "gator-dump/analysis/waits.h"

enum whereabouts { NOT_ALIVE, ON_CORE, OFF_CORE };

struct waiter {
	enum whereabouts whereabouts;
	int32_t core; /* where it runs, or last ran; NO_CORE until it has */

	/* Its stack and its wake-up may come just before it begins, while the thread is on the
	 * core. */
	struct wait wait;
	bool woken_on_core;
	bool left_before_capture; /* its first wait belongs to that core, as later ones do */
};

static struct waiter *waiter_of(struct waits *waits, const struct thread *thread)
{
	return vec_at(&waits->threads, thread->index);
}

static enum span_state state_after(enum wait_reason reason)
{
	if (reason == WAIT_OTHER)
		return SPAN_SLEEPING;
	return reason == WAIT_IO ? SPAN_IO : SPAN_RUNNABLE;
}

static void begin_wait(struct waits *waits, const struct thread *thread, int64_t time,
		       enum span_state state)
{
	struct waiter *waiter = waiter_of(waits, thread);

	waiter->whereabouts = OFF_CORE;
	waiter->wait.thread = thread;
	waiter->wait.start = time;
	waiter->wait.state = state;

	/* It may run unseen, and then wait somewhere else. */
	if (time < waits->gaps_end) {
		waiter->wait.state = SPAN_UNKNOWN;
		waiter->wait.stack = EMPTY_STACK;
	}
}

/* Whether a sleep that nothing ended was really a wait for a core. */
static bool was_runnable_all_along(const struct waits *waits, const struct wait *wait)
{
	const struct capture_facts *facts = waits->view->facts;

	if (!facts->has_wakeups || wait_began_before_capture(wait))
		return false;

	/* After a loss, threads are introduced as they are found and not as they begin. */
	if (wait->is_first)
		return wait->has_ended || !waits->gaps_end;
	return wait->has_ended && facts->no_preemptions;
}

/*
 * A thread can be woken after it has decided to sleep and before it has left its core. It may then
 * not leave at all, so that wake-up counts only if the next wait ends without one of its own.
 */
static void settle(const struct waits *waits, struct waiter *waiter)
{
	struct wait *wait = &waiter->wait;
	bool is_sleep = wait->state == SPAN_SLEEPING || wait->state == SPAN_IO;

	if (wait->was_woken || !is_sleep)
		return;
	if (waiter->woken_on_core && wait->has_ended && waits->view->facts->has_wakeups) {
		wait->was_woken = true;
		wait->wakeup.time = wait->start;
	} else if (wait->state == SPAN_SLEEPING && was_runnable_all_along(waits, wait)) {
		wait->state = SPAN_RUNNABLE;
	}
}

static void tell_wait(const struct waits *waits, const struct waiter *waiter)
{
	const struct view *view = waits->view;
	const struct wait *wait = &waiter->wait;
	bool has_left = !wait->is_first || waiter->left_before_capture;
	struct span span = { .thread = wait->thread,
			     .core = has_left ? waiter->core : wait->core,
			     .start = wait->start,
			     .end = wait->was_woken ? wait->wakeup.time : wait->end,
			     .wait = wait };

	waits_tell_span(waits, span, wait->state);
	if (!wait->was_woken)
		return;
	span.core = wait->core;
	span.start = span.end;
	span.end = wait->end;
	waits_tell_span(waits, span, SPAN_RUNNABLE);
	if (filter_has_time(view->filter, wait->wakeup.time) &&
	    view_has_wait(view, wait->thread, wait->core))
		observers_tell(&waits->observers, woken, wait);
}

/* `core` is the one that the thread has got, or NO_CORE. */
static void end_wait(struct waits *waits, struct waiter *waiter, int64_t time, int32_t core)
{
	struct wait *wait = &waiter->wait;

	if (waiter->whereabouts == OFF_CORE) {
		wait->end = time;
		wait->holders = &waits->holders;
		wait->has_ended = core != NO_CORE;
		wait->core = wait->has_ended ? core : waiter->core;
		settle(waits, waiter);
		tell_wait(waits, waiter);
	}
	wait->stack = EMPTY_STACK;
	wait->is_first = wait->was_woken = waiter->woken_on_core = false;
}

void waits_introduce(struct waits *waits, const struct thread *thread, int64_t time)
{
	struct waiter *waiter = waiter_of(waits, thread);

	if (waiter->whereabouts != NOT_ALIVE || thread->exited)
		return;
	begin_wait(waits, thread, time, SPAN_SLEEPING);
	waiter->wait.is_first = true;
	waiter->core = NO_CORE;
}

void waits_resume(struct waits *waits, const struct thread *thread,
		  const struct earlier_thread *earlier)
{
	static const enum span_state states[EARLIER_STATES] = {
		[EARLIER_SLEEPING] = SPAN_SLEEPING,
		[EARLIER_PREEMPTED] = SPAN_RUNNABLE,
		[EARLIER_IO] = SPAN_IO,
		[EARLIER_WOKEN] = SPAN_RUNNABLE,
		[EARLIER_UNKNOWN] = SPAN_UNKNOWN,
	};
	struct waiter *waiter = waiter_of(waits, thread);

	waits_introduce(waits, thread, 0);
	waiter->wait.state = states[earlier->state];
	waiter->core = earlier->core;
	waiter->left_before_capture = earlier->core != NO_CORE && earlier->state != EARLIER_WOKEN;
}

void waits_exit(struct waits *waits, const struct thread *thread, int64_t time)
{
	struct waiter *waiter = waiter_of(waits, thread);

	if (waiter->whereabouts != OFF_CORE)
		return;
	end_wait(waits, waiter, time, NO_CORE);
	waiter->whereabouts = NOT_ALIVE;
}

void waits_leave(struct waits *waits, const struct thread *thread, const struct event *event)
{
	struct waiter *waiter = waiter_of(waits, thread);

	/* At equal times, its start on another core may have come first. */
	if (waiter->core != event->core)
		return;
	if (thread->exited)
		waiter->whereabouts = NOT_ALIVE;
	else
		begin_wait(waits, thread, event->time, state_after(event->outgoing));
}

void waits_arrive(struct waits *waits, const struct thread *thread, const struct event *event)
{
	struct waiter *waiter = waiter_of(waits, thread);

	end_wait(waits, waiter, event->time, event->core);
	waiter->whereabouts = ON_CORE;
	waiter->core = event->core;
}

void waits_describe(struct waits *waits, const struct thread *thread, const struct event *event,
		    uint32_t stack)
{
	struct wait *wait = &waiter_of(waits, thread)->wait;

	if (!event->time && wait->is_first)
		wait->state = state_after(event->sample.reason);
	wait->stack = stack;
}

void waits_wake(struct waits *waits, const struct thread *thread, const struct wake *wakeup)
{
	struct waiter *waiter = waiter_of(waits, thread);
	struct wait *wait = &waiter->wait;
	bool is_known = wakeup->time >= waits->gaps_end;

	if (waiter->whereabouts == ON_CORE) {
		waiter->woken_on_core = true;
		wait->wakeup = *wakeup;
	} else if (waiter->whereabouts == OFF_CORE && wait->state != SPAN_RUNNABLE &&
		   !wait->was_woken && is_known) {
		wait->was_woken = true;
		wait->wakeup = *wakeup;
	}
}

static void lose_track_of(struct waits *waits, const struct thread *thread, int64_t time)
{
	struct waiter *waiter = waiter_of(waits, thread);

	/* A gap that shows only at the end of the capture may be older than the wait. */
	if (waiter->whereabouts == OFF_CORE)
		time = MAX(time,
			   waiter->wait.was_woken ? waiter->wait.wakeup.time : waiter->wait.start);
	end_wait(waits, waiter, time, NO_CORE);
	begin_wait(waits, thread, time, SPAN_UNKNOWN);
}

/* A thread that waits anywhere may run unseen on that core, so no wait is known during a gap. */
void waits_lose_track(struct waits *waits, const struct thread *running, const struct span *gap)
{
	if (running && !thread_is_idle(running) && !running->exited &&
	    waiter_of(waits, running)->core == gap->core)
		lose_track_of(waits, running, gap->start);
	vec_foreach(waiter, &waits->threads)
		if (waiter->whereabouts == OFF_CORE &&
		    (waiter->wait.state != SPAN_UNKNOWN || waiter->wait.was_woken))
			lose_track_of(waits, waiter->wait.thread, gap->start);
	holders_note(&waits->holders, gap->core, gap->start, NULL);
	waits->gaps_end = MAX(waits->gaps_end, gap->end);
}

void waits_end(struct waits *waits)
{
	vec_foreach(waiter, &waits->threads)
		end_wait(waits, waiter, waits->view->facts->duration_ns, NO_CORE);
	vec_free(&waits->threads);
	holders_free(&waits->holders);
}
