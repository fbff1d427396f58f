/*
 * A flight recorder's memory. The latest events are in a journal. As its oldest chunks are dropped,
 * what they say that still holds is kept, so that a capture can begin at any later time. The
 * history owns all of that, and borrows the facts.
 */
#pragma once

#include "gator-record/history/annotations.h"
#include "gator-record/history/counters.h"
#include "unwind/cut.h"

struct history {
	const struct capture_facts *facts;
	size_t size_limit;
	struct journal journal;
	struct journal_reader reader;
	int64_t ticked_at, closed_at; /* the last tick, and the last at which a chunk was closed */

	int64_t whole_from; /* nothing that is this late has been dropped */
	int64_t swept_at;
	struct past_threads threads;
	struct past_counters counters;
	struct past_annotations annotations;
};

/* It must stay in place. The limit is on the journal. */
void history_init(struct history *history, const struct capture_facts *facts, size_t size_limit);
void history_free(struct history *history);

void history_add(struct history *history, const struct event *event);

/* Every polled counter has just been read. What is wholly before `needed_from` may be dropped. */
void history_add_tick(struct history *history, int64_t now, int64_t needed_from);

void history_add_cut(struct history *history, int64_t time, struct walk_end end);

/* A client's greeting and whole messages, as of `now`. None says that it has gone. */
void history_add_annotations(struct history *history, int32_t client, struct slice stream,
			     int64_t now);

/* Rows of energy readings, which carry on from the last. */
void history_add_energy(struct history *history, int64_t start, int64_t end, struct slice rows);

/* For excerpts: keep what an entry says that still holds, and forget what had ended by a time. */
void history_keep(struct history *history, const struct journal_entry *entry);
void history_sweep(struct history *history, int64_t time);
