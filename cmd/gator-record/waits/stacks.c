#include "gator-record/waits/stacks.h"

/* Less of each stack is copied, down to the lean size, if a ring would not hold so many. */
#define BURST           2048
#define LEAN_STACK_SIZE (8 * KIB)

/* A copy this small mostly stays inside the stack. One that runs off its end costs a page fault. */
#define SHALLOW_STACK_SIZE (2 * KIB)

/* A stack takes some microseconds, so these are more than a tenth of a core's time. */
#define STORM_STACKS 600
#define STORM_NS     (20 * NS_PER_MS)
#define CALM_NS      NS_PER_SEC

size_t stack_taker_size(const struct perf_session *session)
{
	if (session->recorder->options.stack_size)
		return session->stack_size;
	return MIN(session->stack_size, MAX(session->ring_size / BURST, LEAN_STACK_SIZE));
}

/* Both fire for a moment, and of two stacks for one wait or wake-up the second counts. */
static void hand_over(struct stack_taker *taker, enum stack_grade grade)
{
	grade = MIN(grade, taker->leanest);
	if (grade == taker->grade ||
	    taker->session->recorder->capture.facts.stop_reason != STOP_UNKNOWN)
		return;
	perf_session_enable_one(taker->session, &taker->events[grade]);
	perf_session_hold(taker->session, &taker->events[taker->grade]);
	taker->grade = grade;
}

static bool is_deep(struct walk_end end)
{
	return end.cause == CUT_STACK_SIZE || end.cause == CUT_KERNEL_LIMIT ||
	       end.stack_used > SHALLOW_STACK_SIZE;
}

static void on_sample(void *self, struct moment at, const struct perf_sample *sample)
{
	struct stack_taker *taker = self;
	struct stack_rate *rate = vec_at(&taker->cores, at.core);
	struct walk_end end;

	if (at.time - rate->since > STORM_NS)
		*rate = (struct stack_rate){ .since = at.time };
	if (taker->take(taker->context, at, sample, &end) && is_deep(end)) {
		rate->has_deep_stacks = true;
		if (taker->grade == STACK_SHALLOW)
			hand_over(taker, STACK_LEAN);
	}
	if (++rate->count != STORM_STACKS)
		return;
	taker->last_storm = at.time;
	if (taker->grade == STACK_FULL)
		hand_over(taker, rate->has_deep_stacks ? STACK_LEAN : STACK_SHALLOW);
}

static bool add_twin(struct stack_taker *taker, const struct perf_event *event, size_t stack_size)
{
	struct perf_event *twin = &taker->events[taker->leanest + 1];

	*twin = *event;
	twin->held = true;
	twin->attr.exclude_callchain_kernel = true;

	/* The kernel's own walk ends in a page fault, and only adds frames beyond the copy. */
	if (stack_size)
		twin->attr.sample_max_stack = 1;
	if (sampling_add(taker->session, twin, stack_size) < 0)
		return false;
	taker->leanest++;
	return true;
}

int stack_taker_add(struct stack_taker *taker, struct perf_session *session,
		    const struct perf_event *event, stack_function *take)
{
	const struct recorder *recorder = session->recorder;
	struct perf_event own = *event, *full = &taker->events[STACK_FULL];

	own.on_sample = on_sample;
	own.context = taker;
	*taker =
		(struct stack_taker){ .session = session, .take = take, .context = event->context };
	*full = own;
	if (sampling_add(session, full, stack_taker_size(session)) < 0)
		return -1;
	if (recorder->options.stack_size || !recorder->capture.settings.call_stacks)
		return 0;
	if (add_twin(taker, &own, MIN(full->attr.sample_stack_user, LEAN_STACK_SIZE)) &&
	    full->attr.sample_stack_user)
		add_twin(taker, &own, SHALLOW_STACK_SIZE);
	return 0;
}

void stack_taker_tick(struct stack_taker *taker, int64_t now)
{
	if (now - taker->last_storm > CALM_NS)
		hand_over(taker, STACK_FULL);
}

void stack_taker_free(struct stack_taker *taker)
{
	vec_free(&taker->cores);
}
