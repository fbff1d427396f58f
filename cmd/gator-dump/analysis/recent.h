/*
 * The recent past of a capture, as a source that is held in memory. It is fed a capture's events
 * once, keeps the latest ones whole, and of the earlier ones keeps only the few that are needed to
 * understand those. So any analysis can be made of the last few seconds, at a cost that does not
 * grow with the capture. It drops the stacks of waits, who woke whom, and strangers.
 */
#pragma once

#include "capture/source.h"

/* An event, made small because there may be a million. It owns `whole`. */
struct kept_event {
	int64_t time;
	int32_t tid;
	int16_t core;
	uint8_t kind;
	uint8_t reason;   /* of a switch or a wait */
	uint32_t counter; /* of a reading */
	uint32_t arrival; /* among those that came late */
	union {
		int64_t value;       /* of a reading, or an idle state */
		struct event *whole; /* of a sample, a change to a thread or a loss */
	};
};

typedef VEC(struct kept_event) kept_events;

/* It begins zeroed but for `depth`, and must not move once it has been fed. */
struct recent {
	int64_t depth;       /* how far before the latest event it may be asked about */
	kept_events events;  /* in time order */
	kept_events late;    /* those that belong before the last of them */
	size_t tidied_count; /* of the events, when they were last thinned */

	struct capture capture; /* of which only the losses are its own */
	struct event_source source;
};

struct event_sink recent_sink(struct recent *recent);
void recent_free(struct recent *recent);

/*
 * Forgets what is not needed from `from` on, and returns a source for the time from then until
 * `now`. It has the description of `origin`, and lasts until either changes. Its address is fixed.
 */
const struct event_source *recent_source(struct recent *recent, const struct event_source *origin,
					 int64_t from, int64_t now);

/* In recent-state.c: says which events before `time` still matter then. There are `count`. */
enum relevance {
	IRRELEVANT,
	RELEVANT_AS_END, /* a switch that matters only to the thread that it stops */
	RELEVANT,
};

void recent_judge(const struct kept_event *events, size_t count, int64_t time, uint8_t *relevance);
