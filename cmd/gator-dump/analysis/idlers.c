#include "gator-dump/analysis/idlers.h"

#include "gator-dump/analysis/replay.h"

/* An idler is asleep for all but this share of its life, or but for starting and ending. */
#define AWAKE_PERCENT 1
#define AWAKE_NS      (2 * NS_PER_MS)

/*
 * Unless it is the kernel's, which do much housekeeping, it also sleeps no oftener than this each
 * second. Daemons look round on a timer many times, but being woken by another means work.
 */
#define SLEEPS_PER_SECOND 25
#define CALLS_PER_SECOND  2
#define SLEEPS_TO_START   8

struct liveliness {
	int64_t life, awake;
	int64_t sleeps, calls; /* the latter are those that no interrupt ended */
};

typedef VEC(struct liveliness) liveliness_list; /* by a thread's index */

static void count_span(void *self, const struct span *span, enum span_state state)
{
	struct liveliness *thread = vec_at((liveliness_list *)self, span->thread->index);
	int64_t length = span->end - span->start;

	thread->life = add_saturating(thread->life, length);
	if (state == SPAN_SLEEPING) {
		const struct wait *wait = span->wait;

		thread->sleeps++;
		thread->calls += !wait->was_woken || (wait->wakeup.kind != WAKER_INTERRUPT &&
						      wait->wakeup.kind != WAKER_TIMER);
	}
	if (state == SPAN_RUNNING || state == SPAN_IO)
		thread->awake = add_saturating(thread->awake, length);
}

static void measure(struct view *view, liveliness_list *threads)
{
	const struct filter *filter = view->filter;
	struct filter whole = { .to = INT64_MAX };

	view_set_filter(view, &whole);
	replay_for(view, (struct observer){ .self = threads, .span = count_span });
	view_set_filter(view, filter);
}

static bool is_seldom(int64_t count, int64_t life, int per_second)
{
	return count <= SLEEPS_TO_START + life / (NS_PER_SEC / per_second);
}

static bool is_idler(const struct view *view, const struct thread *thread,
		     const struct liveliness *seen)
{
	bool is_kernels = thread->in_kernel && !view->facts->no_programs;

	if (seen->awake > MAX(seen->life / 100 * AWAKE_PERCENT, MIN(AWAKE_NS, seen->life / 10)))
		return false;
	return is_kernels || (is_seldom(seen->sleeps, seen->life, SLEEPS_PER_SECOND) &&
			      is_seldom(seen->calls, seen->life, CALLS_PER_SECOND));
}

static size_t count_selected(const struct view *view)
{
	size_t count = 0;

	vec_foreach(thread, &view->threads.all)
		count += (*thread)->selected && !thread_is_idle(*thread);
	return count;
}

size_t idlers_leave_out(struct view *view, size_t least)
{
	VEC(struct thread *) idlers = { 0 };
	liveliness_list seen = { 0 };

	if (count_selected(view) <= least)
		return 0;
	measure(view, &seen);
	vec_foreach(entry, &view->threads.all) {
		struct thread *thread = *entry;

		if (thread->selected && !thread_is_idle(thread) &&
		    is_idler(view, thread, vec_at(&seen, thread->index)))
			vec_push(&idlers, thread);
	}
	size_t count =
		idlers.count >= least && idlers.count < count_selected(view) ? idlers.count : 0;

	for (size_t i = 0; i < count; i++)
		idlers.items[i]->selected = false;
	vec_free(&idlers);
	vec_free(&seen);
	return count;
}
