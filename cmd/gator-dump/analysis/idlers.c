#include "gator-dump/analysis/idlers.h"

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
	bool is_left_out;
};

void idlers_observe(struct idlers *idlers, const struct span *span, enum span_state state)
{
	struct liveliness *thread = vec_at(&idlers->threads, span->thread->index);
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

size_t idlers_choose(struct idlers *idlers, const struct view *view, size_t least)
{
	size_t idle = 0, busy = 0;

	vec_foreach(entry, &view->threads.all) {
		const struct thread *thread = *entry;
		struct liveliness *seen = vec_at(&idlers->threads, thread->index);

		if (!thread->selected || thread_is_idle(thread) || !seen->life)
			continue;
		seen->is_left_out = is_idler(view, thread, seen);
		idle += seen->is_left_out;
		busy += !seen->is_left_out;
	}
	if (idle >= least && busy && !view->keeps_idlers)
		return idle;
	idlers_free(idlers);
	return 0;
}

bool idlers_leave_out(const struct idlers *idlers, const struct thread *thread)
{
	return thread->index < idlers->threads.count &&
	       idlers->threads.items[thread->index].is_left_out;
}

void idlers_free(struct idlers *idlers)
{
	vec_free(&idlers->threads);
}
