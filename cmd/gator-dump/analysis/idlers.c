#include "gator-dump/analysis/idlers.h"

/* A few do no harm. */
#define IDLERS_THAT_DROWN 5

/* A quiet thread is asleep for all but this share of its life, or but for starting and ending. */
#define AWAKE_PERCENT 1
#define AWAKE_NS      (2 * NS_PER_MS)

/*
 * Unless it is the kernel's, which do much housekeeping, it also sleeps no oftener than this each
 * second. Daemons look round on a timer many times, but being woken by another means work.
 */
#define SLEEPS_PER_SECOND 25
#define CALLS_PER_SECOND  2
#define SLEEPS_TO_START   8

/* So many quiet threads that sleep alike are a pool. */
#define CROWD 4

/* A pool's workers jostle for its lock as they start and stop, but not for this long. */
#define LOCK_WAIT_NS (10 * NS_PER_MS)

struct liveliness {
	int64_t life, awake;
	int64_t sleeps, calls; /* the latter are those that no interrupt ended */
	bool deals_with_others, waited_for_lock;

	int64_t longest_sleep;
	uint32_t stack, wakers_stack; /* of that */

	bool is_quiet, is_left_out;
};

bool idlers_init(struct idlers *idlers, const struct view *view)
{
	*idlers =
		(struct idlers){ .view = view,
				 .places = { .stacks = &view->stacks, .symbols = view->symbols } };
	return !view->keeps_idlers && view->threads.all.count > IDLERS_THAT_DROWN;
}

static void observe_sleep(struct idlers *idlers, struct liveliness *thread, const struct wait *wait,
			  int64_t length)
{
	bool is_interrupts =
		wait->wakeup.kind == WAKER_INTERRUPT || wait->wakeup.kind == WAKER_TIMER;

	thread->sleeps++;
	thread->calls += !wait->was_woken || !is_interrupts;
	thread->deals_with_others |= wait->was_woken && !is_interrupts;

	/* To ask this of other threads would read their programs, and bring hints about those. */
	if (length >= LOCK_WAIT_NS && !thread->waited_for_lock && wait->thread->selected &&
	    idlers->places.symbols)
		thread->waited_for_lock = stack_waits_for_lock(&idlers->places, wait->stack);
	if (length <= thread->longest_sleep)
		return;
	thread->longest_sleep = length;
	thread->stack = wait->stack;
	thread->wakers_stack = wait->was_woken ? wait->wakeup.stack : EMPTY_STACK;
}

void idlers_observe(struct idlers *idlers, const struct span *span, enum span_state state)
{
	struct liveliness *thread = vec_at(&idlers->threads, span->thread->index);
	const struct wait *wait = span->wait;
	int64_t length = span->end - span->start;

	thread->life = add_saturating(thread->life, length);
	if (state == SPAN_RUNNING || state == SPAN_IO)
		thread->awake = add_saturating(thread->awake, length);
	if (state != SPAN_SLEEPING)
		return;
	observe_sleep(idlers, thread, wait, length);
	if (wait->was_woken && wait->wakeup.kind == WAKER_THREAD && wait->wakeup.thread &&
	    !wait->wakeup.thread->is_stranger)
		vec_at(&idlers->threads, wait->wakeup.thread->index)->deals_with_others = true;
}

static bool is_seldom(int64_t count, int64_t life, int per_second)
{
	return count <= SLEEPS_TO_START + life / (NS_PER_SEC / per_second);
}

static bool is_quiet(const struct view *view, const struct thread *thread,
		     const struct liveliness *seen)
{
	if (seen->awake > MAX(seen->life / 100 * AWAKE_PERCENT, MIN(AWAKE_NS, seen->life / 10)))
		return false;
	return view_is_kernels(view, thread) ||
	       (!seen->waited_for_lock && is_seldom(seen->sleeps, seen->life, SLEEPS_PER_SECOND) &&
		is_seldom(seen->calls, seen->life, CALLS_PER_SECOND));
}

/* How many quiet threads had their longest sleep at each stack, or had it ended from there. */
typedef VEC(uint32_t) crowd_sizes;

static void find_quiet(struct idlers *idlers, crowd_sizes *crowds)
{
	vec_foreach(thread, &idlers->view->threads.all) {
		struct liveliness *seen = vec_at(&idlers->threads, (*thread)->index);

		seen->is_quiet = seen->life && is_quiet(idlers->view, *thread, seen);
		if (!seen->is_quiet)
			continue;
		++*vec_at(crowds, seen->stack);
		*vec_at(crowds, seen->wakers_stack) += seen->wakers_stack != EMPTY_STACK;
	}
}

/* One that is like no other, and that wakes or is woken, may be all of the story. */
static bool is_idler(const struct view *view, const struct thread *thread,
		     const struct liveliness *seen, crowd_sizes *crowds)
{
	if (thread->tid == view->facts->snapshot.stalled_tid)
		return false;
	return seen->is_quiet && (view_is_kernels(view, thread) || !seen->deals_with_others ||
				  *vec_at(crowds, seen->stack) >= CROWD ||
				  (seen->wakers_stack != EMPTY_STACK &&
				   *vec_at(crowds, seen->wakers_stack) >= CROWD));
}

size_t idlers_choose(struct idlers *idlers)
{
	const struct view *view = idlers->view;
	crowd_sizes crowds = { 0 };
	size_t idle = 0, busy = 0;

	find_quiet(idlers, &crowds);
	vec_foreach(entry, &view->threads.all) {
		const struct thread *thread = *entry;
		struct liveliness *seen = &idlers->threads.items[thread->index];

		if (!thread->selected || thread_is_idle(thread) || !seen->life)
			continue;
		seen->is_left_out = is_idler(view, thread, seen, &crowds);
		idle += seen->is_left_out;
		busy += !seen->is_left_out;
	}
	vec_free(&crowds);
	if (idle >= IDLERS_THAT_DROWN && busy)
		return idle;
	vec_free(&idlers->threads);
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
	places_free(&idlers->places);
}
