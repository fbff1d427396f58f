#include "gator-record/waits/stacks.h"

/* Less of each stack is copied, down to the lean size, if a ring would not hold so many. */
#define BURST           2048
#define LEAN_STACK_SIZE (8 * KIB)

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
static void hand_over(struct stack_taker *taker, struct perf_event *from, struct perf_event *to)
{
	if (!taker->has_lean || !to->held ||
	    taker->session->recorder->capture.facts.stop_reason != STOP_UNKNOWN)
		return;
	perf_session_enable_one(taker->session, to);
	perf_session_hold(taker->session, from);
}

static void on_sample(void *self, struct moment at, const struct perf_sample *sample)
{
	struct stack_taker *taker = self;
	struct stack_rate *rate = vec_at(&taker->cores, at.core);

	if (at.time - rate->since > STORM_NS)
		*rate = (struct stack_rate){ .since = at.time };
	if (++rate->count == STORM_STACKS) {
		taker->last_storm = at.time;
		hand_over(taker, &taker->full, &taker->lean);
	}
	taker->on_sample(taker->context, at, sample);
}

int stack_taker_add(struct stack_taker *taker, struct perf_session *session,
		    const struct perf_event *event)
{
	const struct recorder *recorder = session->recorder;

	*taker = (struct stack_taker){ .session = session,
				       .full = *event,
				       .on_sample = event->on_sample,
				       .context = event->context };
	taker->full.on_sample = on_sample;
	taker->full.context = taker;
	taker->lean = taker->full;
	if (sampling_add(session, &taker->full, stack_taker_size(session)) < 0)
		return -1;
	if (recorder->options.stack_size || !recorder->capture.settings.call_stacks)
		return 0;
	taker->lean.held = true;
	taker->lean.attr.exclude_callchain_kernel = true;

	/* The kernel's own walk ends in a page fault, and only adds frames beyond the copy. */
	if (taker->full.attr.sample_stack_user)
		taker->lean.attr.sample_max_stack = 1;
	taker->has_lean =
		sampling_add(session, &taker->lean, MIN(session->stack_size, LEAN_STACK_SIZE)) == 0;
	return 0;
}

void stack_taker_tick(struct stack_taker *taker, int64_t now)
{
	if (now - taker->last_storm > CALM_NS)
		hand_over(taker, &taker->lean, &taker->full);
}

void stack_taker_free(struct stack_taker *taker)
{
	vec_free(&taker->cores);
}
