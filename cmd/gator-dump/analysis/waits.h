/*
 * The schedule's part for threads that are off the cores. It follows each from one run to the next,
 * and then tells of the wait. It begins zeroed but for its first two fields, which it borrows.
 */
#pragma once

#include "gator-dump/analysis/observer.h"
#include "gator-dump/analysis/view.h"

struct waits {
	const struct view *view;
	struct observers observers;
	VEC(struct waiter) threads; /* by index */
	struct holders holders;     /* for the schedule to fill */
	int64_t gaps_end;           /* the latest of any core */
};

/* A thread's life begins when it is first introduced. */
void waits_introduce(struct waits *waits, const struct thread *thread, int64_t time);
void waits_exit(struct waits *waits, const struct thread *thread, int64_t time);

/* Introduces a thread of a snapshot, in the middle of what it was doing. */
void waits_resume(struct waits *waits, const struct thread *thread,
		  const struct earlier_thread *earlier);

/* These take the EVENT_SWITCH. */
void waits_leave(struct waits *waits, const struct thread *thread, const struct event *event);
void waits_arrive(struct waits *waits, const struct thread *thread, const struct event *event);

/* Takes an EVENT_WAIT, and its stack among the view's. */
void waits_describe(struct waits *waits, const struct thread *thread, const struct event *event,
		    uint32_t stack);
void waits_wake(struct waits *waits, const struct thread *thread, const struct wake *wakeup);

/* `running` had the gap's core, and may be NULL. */
void waits_lose_track(struct waits *waits, const struct thread *running, const struct span *gap);

/* Ends the waits that are still going on, and frees all. */
void waits_end(struct waits *waits);

/* When the thread could have run again: the wait's end, if that is not known to be earlier. */
static inline int64_t wait_ready_time(const struct wait *wait)
{
	if (wait->state == SPAN_RUNNABLE)
		return wait->start;
	return wait->was_woken ? wait->wakeup.time : wait->end;
}

static inline bool wait_began_before_capture(const struct wait *wait)
{
	return wait->is_first && !wait->start;
}

/* The wait of a thread that was never seen to run belongs to no core, and not to them all. */
static inline bool view_has_wait(const struct view *view, const struct thread *thread, int32_t core)
{
	return view_has(view, thread, core) && (core != NO_CORE || !view->filter->has_cores);
}

/* Returns whether the view's filter leaves anything of the span. */
static inline bool span_cut_to_view(struct span *span, const struct view *view)
{
	span->start = MAX(span->start, view->from);
	span->end = MIN(span->end, view->to);
	return span->start < span->end && view_has_wait(view, span->thread, span->core) &&
	       (!span->thread || !thread_is_idle(span->thread) ||
		facts_cover_all_threads(view->facts));
}

/* Tells the observers of a run, or of part of a wait. */
static inline void waits_tell_span(const struct waits *waits, struct span span,
				   enum span_state state)
{
	if (span.start >= span.end)
		return;
	observers_tell(&waits->observers, whole_span, &span, state);
	if (span_cut_to_view(&span, waits->view))
		observers_tell(&waits->observers, span, &span, state);
}
