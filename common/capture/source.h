/*
 * A source of events: all that analysis knows of where a capture comes from. Whoever opened it
 * owns it, and all that it points to is constant and lasts until it is closed.
 */
#pragma once

#include "capture/capture.h"
#include "capture/stacks.h"

#define EVENT_BIT(kind) (1U << (kind))

/* Besides kinds of event, a query may ask for these. */
#define WHOLE_STACKS    (1U << 16) /* otherwise a sample may have only its leaf */
#define EARLIER_SAMPLES (1U << 17) /* those before the range too, if only their leaves */
#define LATER_SWITCHES  (1U << 18) /* all those after the range too */
#define PROBE_READINGS  (1U << 19) /* the counters of an energy probe, which are many */
#define WAIT_STACKS     (1U << 20) /* otherwise waits and wake-ups may have none */

/* A source gives all three of these, or none. They reach as far past the range as switches do. */
#define WAIT_EVENTS (EVENT_BIT(EVENT_WAIT) | EVENT_BIT(EVENT_WAKEUP) | EVENT_BIT(EVENT_STRANGER))

#define ALL_EVENTS (~0U)

/*
 * A source may give more than is asked for. Outside the range it still gives what is needed to
 * understand the inside: every thread event and loss, the switches before it, the readings on both
 * sides, and each core's first switch and first sample after it.
 */
struct event_query {
	unsigned wanted;
	int64_t from, to; /* `to` itself is outside */
	int64_t recall;   /* switches and waits before this are not needed after all */

	/* If not NULL, the source may put a stack here, and give its number and only its leaf. */
	struct stacks *stacks;

	/* If not NULL, a source that reads a file adds how much of it this took. */
	uint64_t *bytes_read;
};

struct event_source {
	const struct capture *capture;
	const struct intern *images;
	const char *path;           /* as the user named it */
	const char *kernel_symbols; /* as /proc/kallsyms has them; may be empty */
	bool lacks_kernel_symbols; /* that list is cut short, so its last symbol has no known end */

	/*
	 * One pass, which may be repeated. Each counter's readings come in time order for each
	 * core, and all else but idle states in time order.
	 * Damage that is met on the way is added to `doubts`.
	 */
	void (*read)(void *self, const struct event_query *query, struct event_sink sink,
		     struct doubts *doubts);
	void *self;
};

/* A query for the whole of a capture. */
static inline struct event_query query_for(unsigned wanted)
{
	return (struct event_query){ .wanted = wanted, .to = INT64_MAX };
}

static inline void event_source_read(const struct event_source *source,
				     const struct event_query *query, struct event_sink sink,
				     struct doubts *doubts)
{
	source->read(source->self, query, sink, doubts);
}
