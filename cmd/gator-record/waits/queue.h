/*
 * Holds waits, wake-ups and strangers back until it is known which waits are short, and takes the
 * stacks from those. Events leave in the order in which they came. The queue keeps its own copies
 * of what they point to, and borrows the sink's context.
 */
#pragma once

#include "capture/event.h"

struct wait_queue *wait_queue_new(int64_t min_wait_ns, struct event_sink sink);

/* Accepts NULL. */
void wait_queue_free(struct wait_queue *queue);

/* `since` is when the wait began that the event belongs to. */
void wait_queue_add(struct wait_queue *queue, const struct event *event, int64_t since);

/* The thread is running, so what is held for it belongs to a wait that is over. */
void wait_queue_end_wait(struct wait_queue *queue, int32_t tid, int64_t time);

/* Passes on whatever is settled by `now`. At INT64_MAX that is everything. */
void wait_queue_release(struct wait_queue *queue, int64_t now);
