#include "gator-dump/analysis/wakeups.h"

struct counting {
	wakeup_pairs *pairs;
	struct interrupts interrupts;
	struct intern keys; /* numbered as the pairs are */
	VEC(struct durations) delays;
};

static void count_wakeup(void *self, const struct wait *wait)
{
	struct counting *counting = self;
	struct wake waker = interrupts_settle(&counting->interrupts, wait->wakeup);
	const uintptr_t key[] = { waker.kind, (uintptr_t)waker.thread, (uintptr_t)wait->thread };
	uint32_t number = intern_bytes(&counting->keys, key, sizeof(key));
	struct wakeup_pair *pair = vec_at(counting->pairs, number);

	if (!pair->count++) {
		pair->waker = waker;
		pair->thread = wait->thread;
	}
	pair->delay_ns += wait->end - waker.time;
	durations_add(vec_at(&counting->delays, number), wait->end - waker.time);
}

static int compare_pairs(const void *first, const void *second)
{
	const struct wakeup_pair *a = first, *b = second;

	if (a->count != b->count)
		return COMPARE(b->count, a->count);
	if (a->thread != b->thread)
		return COMPARE(a->thread->index, b->thread->index);
	return COMPARE(a->waker.time, b->waker.time);
}

void wakeups_count(wakeup_pairs *pairs, struct view *view, struct symbols *symbols)
{
	struct counting counting = {
		.pairs = pairs, .interrupts = { .stacks = &view->stacks, .symbols = symbols }
	};

	*pairs = (wakeup_pairs){ 0 };
	replay_for(view, (struct observer){
				 .self = &counting, .needs_waits = true, .woken = count_wakeup });
	vec_foreach(pair, pairs)
		pair->delays = durations_finish(vec_at(&counting.delays, pair - pairs->items));
	vec_sort(pairs, compare_pairs);
	vec_free(&counting.delays);
	intern_free(&counting.keys);
	interrupts_free(&counting.interrupts);
}
