/*
 * Events: what passes from the recorder and the converter to the writer, and from a source to the
 * replay. What an event points to belongs to its sender, and lasts until the sink returns.
 */
#pragma once

#include "capture/images.h"
#include "util/cpu-set.h"

#define IDLE_TID 0

/* Why a thread left its core. The values are the protocol's. */
enum wait_reason { WAIT_OTHER, WAIT_PREEMPTED, WAIT_IO };

/* What ended a thread's sleep. The values are stored in captures. */
enum waker_kind {
	WAKER_UNKNOWN, /* a log may say only that the thread became ready */
	WAKER_THREAD,
	WAKER_SOFTIRQ,   /* deferred work, which a thread may have asked for: its stack tells */
	WAKER_INTERRUPT, /* whose stack tells whether it was a timer's */
	WAKER_TIMER,     /* where that is known without a stack */
	WAKER_KINDS,
};

enum thread_change {
	THREAD_EXISTED, /* at the start: pid, image and name */
	THREAD_LINKED,  /* was created, or called exec: pid and image */
	THREAD_NAMED,   /* name */
	THREAD_EXITED,
};

enum event_kind {
	EVENT_SAMPLE,
	EVENT_SWITCH, /* `tid` is the thread that starts running */
	EVENT_THREAD,
	EVENT_COUNTER, /* `tid` is 0 unless the value belongs to one thread */
	EVENT_IDLE,
	EVENT_ANNOTATION,
	EVENT_LOSS,   /* a gap, if it has a length: nothing is known of the core until its end */
	EVENT_CHARGE, /* some of a counter's events, laid to a stack; it has a sample's fields */

	/*
	 * Where `tid` waits, with a sample's fields. It comes just before the switch that begins
	 * the wait, or during the wait. At time zero it tells of a wait that had already begun.
	 */
	EVENT_WAIT,
	EVENT_WAKEUP, /* `tid` is woken from `core`; a sample's fields have the waker's stack */

	/*
	 * The core goes to `tid`, which is not recorded, or to the idle thread. It is so until the
	 * next such event, or until a recorded thread takes the core.
	 */
	EVENT_STRANGER,
};

#define IDLE_STATE_AWAKE (-1)

/* The most that one stack may weigh: a second of a fast core's cycles. Sums stay far from overflow.
 */
#define AMOUNT_MAX (INT64_C(1) << 33)

struct waker {
	enum waker_kind kind;
	int32_t tid;          /* for a thread or a softirq, the thread on the core; otherwise 0 */
	const char *stranger; /* that thread's name if it is not recorded, or NULL */
};

struct event {
	enum event_kind kind;
	int32_t core, tid;
	int64_t time; /* nanoseconds since the capture began */
	union {
		struct {
			int32_t pid;
			uint32_t executable;
			const struct location *stack; /* from the leaf outwards */
			size_t depth;                 /* 0 only for a wait or a wake-up */
			uint32_t number; /* of the whole stack in the query's table, or 0 */

			union {
				struct { /* of a charge */
					uint32_t counter;
					int64_t amount;
				};
				enum wait_reason reason; /* of a wait at time zero */
				struct waker waker;      /* of a wake-up */
			};
		} sample;
		const char *stranger; /* its name; empty if that is not known */
		enum wait_reason outgoing;
		struct {
			enum thread_change change;
			int32_t pid;
			uint32_t image;
			const char *name;
		} thread;
		struct {
			uint32_t index; /* among the capture's counters */
			int64_t value;
		} counter;
		int32_t idle_state;
		struct {
			const char *text;
			const char *channel, *group; /* both NULL for a marker */
		} annotation;
		struct {
			int64_t length;
			uint64_t lost, throttled;
		} loss;
	};
};

static inline bool event_has_stack(const struct event *event)
{
	return (event->kind == EVENT_SAMPLE || event->kind == EVENT_CHARGE ||
		event->kind == EVENT_WAIT || event->kind == EVENT_WAKEUP) &&
	       event->sample.depth;
}

struct event_sink {
	void (*take)(void *context, const struct event *event);
	void *context;
};

static inline void event_emit(const struct event_sink *sink, const struct event *event)
{
	sink->take(sink->context, event);
}
