/*
 * The threads and cores as they stood once the forgotten entries were over. It begins zeroed but
 * for the facts, which it borrows.
 */
#pragma once

#include "capture/facts.h"
#include "gator-record/history/journal.h"
#include "util/idmap.h"

struct past_core {
	bool is_known; /* not before its first switch, nor after a gap */
	int32_t tid;
	int64_t since;

	int64_t taken_at;      /* by a recorded thread, or by a gap */
	struct event stranger; /* the last, if its name is not NULL; the core owns that */
};

struct past_threads {
	const struct capture_facts *facts;
	struct idmap by_tid;
	VEC(struct past_core) cores;
	uint64_t introduced;
	enum earlier_mode newest_mode;
	int64_t gaps_end; /* the latest of any core */

	struct idmap living; /* pids, as of the last sweep */
};

void past_threads_free(struct past_threads *threads);

/* Takes any event. Waits, wake-ups and gaps may come after later events. */
void past_threads_take(struct past_threads *threads, const struct journal_entry *entry);

/* Forgets the threads that had long gone by `time`, and finds out which processes live. */
void past_threads_sweep(struct past_threads *threads, int64_t time);

static inline bool past_process_lives(const struct past_threads *threads, int32_t pid)
{
	return idmap_find(&threads->living, (uint32_t)pid);
}

/* Says it all again as of time zero. What no event can say goes into the snapshot. */
void past_threads_tell(const struct past_threads *threads, const struct event_sink *sink,
		       struct snapshot *snapshot);
