#include "gator-record/waits/queue.h"

#include "util/idmap.h"
#include "util/xalloc.h"

#include <string.h>

/* Beyond this, the end of the oldest wait is not waited for, and it keeps its stack. */
#define HELD_BYTES_MAX (32 * MIB)

struct held {
	struct held *next;
	struct held *earlier; /* of the same thread's that are unsettled */
	bool is_unsettled;
	int64_t long_from; /* if its wait lasts until then */
	size_t size;
	struct event event;
	struct location stack[]; /* and after that, a stranger's name */
};

struct wait_queue {
	int64_t min_wait_ns;
	struct event_sink sink;
	struct held *first, **end;
	size_t bytes;
	struct idmap unsettled; /* by tid: the latest */
};

struct wait_queue *wait_queue_new(int64_t min_wait_ns, struct event_sink sink)
{
	struct wait_queue *queue = xzalloc(1, sizeof(*queue));

	queue->min_wait_ns = min_wait_ns;
	queue->sink = sink;
	queue->end = &queue->first;
	return queue;
}

void wait_queue_free(struct wait_queue *queue)
{
	if (!queue)
		return;
	for (struct held *held = queue->first, *next; held; held = next) {
		next = held->next;
		free(held);
	}
	idmap_free(&queue->unsettled);
	free(queue);
}

static const char **name_in(struct event *event)
{
	if (event->kind == EVENT_WAIT)
		return NULL;
	return event->kind == EVENT_STRANGER ? &event->stranger : &event->sample.waker.stranger;
}

static struct held *copy(struct event event)
{
	size_t depth = event_has_stack(&event) ? event.sample.depth : 0;
	const char **name = name_in(&event);
	size_t name_size = name && *name ? strlen(*name) + 1 : 0;
	size_t size = sizeof(struct held) + depth * sizeof(struct location) + name_size;
	struct held *held = xzalloc(1, size);

	if (depth)
		event.sample.stack =
			memcpy(held->stack, event.sample.stack, depth * sizeof(struct location));
	if (name_size)
		*name = memcpy(held->stack + depth, *name, name_size);
	*held = (struct held){ .size = size, .event = event };
	return held;
}

void wait_queue_add(struct wait_queue *queue, const struct event *event, int64_t since)
{
	struct held *held = copy(*event);

	held->long_from = since + queue->min_wait_ns;
	held->is_unsettled = event_has_stack(event) && event->time < held->long_from;
	if (held->is_unsettled) {
		struct idmap_slot *latest = idmap_put(&queue->unsettled, event->tid);

		held->earlier = latest->pointer;
		latest->pointer = held;
	}
	*queue->end = held;
	queue->end = &held->next;
	queue->bytes += held->size;
	wait_queue_release(queue, event->time);
}

/* Only the kernel's frames tell a timer from a device, or a sender's softirq from a bystander's. */
static void shorten(struct event *event)
{
	size_t depth = 0;

	if (event->kind == EVENT_WAKEUP && event->sample.waker.kind != WAKER_THREAD)
		while (depth < event->sample.depth &&
		       event->sample.stack[depth].image == IMAGE_KERNEL)
			depth++;
	event->sample.depth = depth;
}

void wait_queue_end_wait(struct wait_queue *queue, int32_t tid, int64_t time)
{
	for (struct held *held = idmap_get(&queue->unsettled, tid); held; held = held->earlier) {
		held->is_unsettled = false;
		if (time < held->long_from)
			shorten(&held->event);
	}
	idmap_remove(&queue->unsettled, tid);
}

void wait_queue_release(struct wait_queue *queue, int64_t now)
{
	for (struct held *held; (held = queue->first);) {
		if (held->is_unsettled && now < held->long_from && queue->bytes <= HELD_BYTES_MAX)
			return;
		if (held->is_unsettled)
			wait_queue_end_wait(queue, held->event.tid, INT64_MAX);
		if (held->event.kind != EVENT_WAIT || held->event.sample.depth || !held->event.time)
			event_emit(&queue->sink, &held->event);
		queue->first = held->next;
		queue->bytes -= held->size;
		free(held);
	}
	queue->end = &queue->first;
}
