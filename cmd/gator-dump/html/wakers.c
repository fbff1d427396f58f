#include "gator-dump/html/wakers.h"

#include "gator-dump/html/discretion.h"
#include "gator-dump/json.h"

/* It is interned, so it has no padding. */
struct settled_waker {
	const struct thread *thread;
	const struct function *function;
	uint32_t kind, is_exit;
};

void wakers_init(struct wakers *wakers, const struct view *view, struct positions *positions)
{
	const struct stacks *stacks = &view->stacks;

	*wakers = (struct wakers){ .view = view,
				   .positions = positions,
				   .places = { .stacks = stacks, .symbols = positions->symbols },
				   .interrupts = { .stacks = stacks,
						   .symbols = positions->symbols } };
}

void wakers_free(struct wakers *wakers)
{
	places_free(&wakers->places);
	interrupts_free(&wakers->interrupts);
	intern_free(&wakers->met);
	vec_free(&wakers->numbers);
	intern_free(&wakers->settled);
}

static uint32_t settle(struct wakers *wakers, const struct wake *recorded)
{
	struct wake wakeup = interrupts_settle(&wakers->interrupts, *recorded);
	struct settled_waker waker = { .thread = wakeup.thread, .kind = wakeup.kind };

	/* The stack is that of the thread on the core, even if that did not do the waking. */
	if (wakeup.kind != WAKER_TIMER && page_may_name(wakers->view, recorded->thread)) {
		struct place place = place_of_wait(&wakers->places, wakeup.stack);

		waker.is_exit = place.is_exit;
		waker.function = place.is_exit ? NULL : place.function;
		if (waker.function)
			positions_add(wakers->positions,
				      stack_location(&wakers->view->stacks, place.frame), false);
	}
	return intern_bytes(&wakers->settled, &waker, sizeof(waker)) + 1;
}

uint32_t wakers_number(struct wakers *wakers, const struct wake *wakeup)
{
	const uintptr_t key[] = { wakeup->kind, (uintptr_t)wakeup->thread, wakeup->stack };
	uint32_t *number = vec_at(&wakers->numbers, intern_bytes(&wakers->met, key, sizeof(key)));

	if (!*number)
		*number = settle(wakers, wakeup);
	return *number;
}

void wakers_describe(const struct wakers *wakers, struct buffer *json)
{
	json_open(json, "wakers", '[');
	for (uint32_t i = 0; i < intern_count(&wakers->settled); i++) {
		const struct settled_waker *waker = (const void *)intern_get(&wakers->settled, i);
		const struct thread *thread = waker->thread;
		struct wake wakeup = { .kind = waker->kind, .thread = thread };

		json_open(json, NULL, '{');
		json_text(json, "name",
			  page_may_name(wakers->view, thread) ? wakeup_waker_name(&wakeup) : NULL);
		if (thread)
			json_integer(json, "tid", thread->tid);
		if (thread && !thread->is_stranger)
			json_integer(json, "thread", thread->index);
		if (waker->function)
			json_integer(json, "function", waker->function->index);
		json_boolean(json, "isExit", waker->is_exit);
		json_close(json, '}');
	}
	json_close(json, ']');
}
