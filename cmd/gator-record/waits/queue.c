#include "gator-record/waits/queue.h"

#include "gator-record/waits/copy.h"
#include "util/idmap.h"
#include "util/xalloc.h"

/* Beyond this, the end of the oldest wait is not waited for, and it keeps its stack. */
#define HELD_BYTES_MAX (32 * MIB)

struct held {
	struct held *next;
	struct held *earlier; /* of the same thread's that are unsettled */
	bool is_unsettled;
	int64_t long_from; /* if its wait lasts until then */
	struct event_copy *copy;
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
		free(held->copy);
		free(held);
	}
	idmap_free(&queue->unsettled);
	free(queue);
}

void wait_queue_add(struct wait_queue *queue, const struct event *event, int64_t since)
{
	struct held *held = xzalloc(1, sizeof(*held));

	held->copy = event_copy(event);
	held->long_from = since + queue->min_wait_ns;
	held->is_unsettled = event_has_stack(event) && event->time < held->long_from;
	if (held->is_unsettled) {
		struct idmap_slot *latest = idmap_put(&queue->unsettled, event->tid);

		held->earlier = latest->pointer;
		latest->pointer = held;
	}
	*queue->end = held;
	queue->end = &held->next;
	queue->bytes += sizeof(*held) + held->copy->size;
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
			shorten(&held->copy->event);
	}
	idmap_remove(&queue->unsettled, tid);
}

void wait_queue_release(struct wait_queue *queue, int64_t now)
{
	for (struct held *held; (held = queue->first);) {
		const struct event *event = &held->copy->event;

		if (held->is_unsettled && now < held->long_from && queue->bytes <= HELD_BYTES_MAX)
			return;
		if (held->is_unsettled)
			wait_queue_end_wait(queue, event->tid, INT64_MAX);
		if (event->kind != EVENT_WAIT || event->sample.depth)
			event_emit(&queue->sink, event);
		queue->first = held->next;
		queue->bytes -= sizeof(*held) + held->copy->size;
		free(held->copy);
		free(held);
	}
	queue->end = &queue->first;
}
