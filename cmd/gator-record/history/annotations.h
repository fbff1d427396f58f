/*
 * What programs said once, in forgotten annotations, that later ones depend on: who each client is,
 * the names of its channels, its counters and their levels. It begins zeroed but for the threads,
 * which it borrows.
 */
#pragma once

#include "apc/annotation.h"
#include "apc/writer.h"
#include "gator-record/history/threads.h"

/* The most that is kept of all that. */
#define PAST_ANNOTATIONS_MAX (2 * MIB)

struct past_annotations {
	const struct past_threads *threads;
	struct idmap clients;
	VEC(struct past_counter *) counters; /* in order of description */
	struct idmap counter_by_key, first_by_id;
	size_t size;
	bool has_overflowed;
};

/* Whether a message describes others, and so has no place in time. */
static inline bool annotation_is_timeless(int code)
{
	return code == ANNOTATION_GREETING || code == ANNOTATION_CHANNEL_NAME ||
	       code == ANNOTATION_GROUP_NAME || code == ANNOTATION_COUNTER;
}

void past_annotations_free(struct past_annotations *annotations);

/* Takes a JOURNAL_ANNOTATION. */
void past_annotations_take(struct past_annotations *annotations, const struct journal_entry *entry);

/* Forgets the counters of processes that have ended. The threads must be swept first. */
void past_annotations_sweep(struct past_annotations *annotations);

/* Describes each counter again, with its level. */
void past_annotations_tell(const struct past_annotations *annotations, struct apc_writer *writer);

/*
 * Takes the entries that follow, in turn, and writes those that have a time. Before a client's
 * first go its greeting and its names. An increment loses the part of it that came before `start`.
 */
void past_annotations_pass_on(struct past_annotations *annotations,
			      const struct journal_entry *entry, int64_t start,
			      struct apc_writer *writer);
