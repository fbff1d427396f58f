/* Tells the end of a history as a capture of its own. */
#pragma once

#include "gator-record/history/history.h"

/* An excerpt begins at most this much earlier than it is wanted to, for the sake of a tick. */
#define TICK_REACH_NS (200 * NS_PER_MS)

/* Where an excerpt goes. Its times count from its own start. */
struct excerpt_sink {
	struct event_sink events;
	struct apc_writer *annotations;

	/* These get the events' context. The first rows of energy may begin before time zero. */
	void (*cut)(void *context, struct walk_end end);
	void (*energy)(void *context, int64_t start, struct slice rows);
};

/*
 * The time from which to tell, for a capture that should have all from `wanted` on. Where it can it
 * is a tick, so that no reading of a counter has to be divided. It is later than `wanted` if that
 * has been dropped.
 */
int64_t excerpt_choose_start(struct history *history, int64_t wanted);

/*
 * Tells how things stood at `start`, and then all that followed. That uses the history up, so that
 * it can only be freed.
 */
void excerpt_tell(struct history *history, int64_t start, const struct excerpt_sink *sink,
		  struct snapshot *snapshot);
