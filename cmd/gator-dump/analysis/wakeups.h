/* Who woke whom, how often, and how long the woken thread then waited for a core. */
#pragma once

#include "gator-dump/analysis/durations.h"
#include "gator-dump/analysis/interrupts.h"

/* It borrows the view's threads. */
struct wakeup_pair {
	struct wake waker; /* the first, settled */
	const struct thread *thread;
	int64_t count;
	int64_t delay_ns; /* in all; one that never ended counts for as long as it is known */
	struct quantiles delays;
};

typedef VEC(struct wakeup_pair) wakeup_pairs;

/* Replays the view, and fills `pairs`, the commonest first. The caller frees it. */
void wakeups_count(wakeup_pairs *pairs, struct view *view, struct symbols *symbols);
