#include "apc/wait-encoder.h"

#include "apc/backtrace.h"
#include "apc/extras.h"

/* Packs the number that the frame knows these bytes by. Returns whether they are new to it. */
static bool pack_number(struct wait_encoder *waits, struct intern *known, const void *bytes,
			size_t size)
{
	size_t count = intern_count(known);
	uint32_t number = intern_bytes(known, bytes, size);

	pack(&waits->messages, number + 1);
	return number == count;
}

static void pack_name(struct wait_encoder *waits, const char *name)
{
	if (pack_number(waits, &waits->names, name, strlen(name)))
		pack_string(&waits->messages, name);
}

static void pack_stack(struct wait_encoder *waits, struct cookies *cookies,
		       const struct event *event)
{
	const struct location *stack = event->sample.stack;
	size_t depth = event->sample.depth;

	if (!depth)
		pack(&waits->messages, 0);
	else if (pack_number(waits, &waits->stacks, stack, depth * sizeof(*stack)))
		backtrace_pack_stack(&waits->messages, cookies, stack, depth);
}

static int code_of(const struct event *event)
{
	const struct waker *waker = &event->sample.waker;

	if (event->kind == EVENT_STRANGER)
		return CODE_STRANGER;
	if (event->kind == EVENT_WAIT)
		return CODE_WAIT + (int)event->sample.reason;
	return (waker->stranger ? CODE_STRANGERS_WAKEUP : CODE_WAKEUP) + (int)waker->kind;
}

size_t wait_encode(struct wait_encoder *waits, struct cookies *cookies, const struct event *event)
{
	size_t before = waits->messages.size;
	int64_t time = MAX(event->time, waits->latest);

	pack(&waits->messages, before ? time - waits->latest : time, code_of(event),
	     MAX(event->core, 0), event->tid);
	waits->latest = time;
	if (event->kind == EVENT_WAKEUP) {
		pack(&waits->messages, event->sample.waker.tid);
		if (event->sample.waker.stranger)
			pack_name(waits, event->sample.waker.stranger);
	}
	if (event->kind == EVENT_STRANGER)
		pack_name(waits, event->stranger);
	else
		pack_stack(waits, cookies, event);
	return waits->messages.size - before;
}

void wait_encoder_drain(struct wait_encoder *waits, struct buffer *extras)
{
	extras_add_waits(extras, &waits->messages);
	intern_free(&waits->stacks);
	intern_free(&waits->names);
}

void wait_encoder_free(struct wait_encoder *waits)
{
	buffer_free(&waits->messages);
	intern_free(&waits->stacks);
	intern_free(&waits->names);
}
