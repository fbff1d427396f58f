#include "gator-record/waits/copy.h"

#include "util/xalloc.h"

#include <string.h>

static const char **name_in(struct event *event)
{
	if (event->kind == EVENT_WAIT)
		return NULL;
	return event->kind == EVENT_STRANGER ? &event->stranger : &event->sample.waker.stranger;
}

struct event_copy *event_copy(const struct event *event)
{
	struct event kept = *event;
	const char **name = name_in(&kept);
	size_t depth = event_has_stack(event) ? event->sample.depth : 0;
	size_t stack_size = depth * sizeof(struct location);
	size_t name_size = name && *name ? strlen(*name) + 1 : 0;
	struct event_copy *copy = xzalloc(1, sizeof(*copy) + stack_size + name_size);

	if (depth)
		kept.sample.stack = memcpy(copy->stack, event->sample.stack, stack_size);
	if (name_size)
		*name = memcpy(copy->stack + depth, *name, name_size);
	copy->size = sizeof(*copy) + stack_size + name_size;
	copy->event = kept;
	return copy;
}
