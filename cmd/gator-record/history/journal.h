/*
 * What a flight recorder has been told, in order of arrival, packed into chunks in memory. Each
 * chunk spells out its own stacks, once each, so that the oldest can be dropped whole. The journal
 * owns its chunks, and begins zeroed but for its first field.
 */
#pragma once

#include "apc/pack.h"
#include "capture/event.h"

enum journal_kind {
	JOURNAL_EVENT,
	JOURNAL_TICK,       /* every polled counter was read */
	JOURNAL_CUT,        /* a sample's stack was cut; number: id_pair() of the cause and image */
	JOURNAL_ANNOTATION, /* number: the client; bytes: one message, or none as it goes */
	JOURNAL_ENERGY,     /* bytes: the rows from the time in `number` until the entry's */
};

/* What it points to is in its chunk. */
struct journal_entry {
	enum journal_kind kind;
	struct event event; /* only the time, for the other kinds; a stack is in `bytes` */
	int64_t number;
	struct slice bytes;
};

struct chunk {
	struct chunk *next;
	int64_t latest; /* nothing in it reaches past this */
	size_t size;
	char bytes[];
};

struct journal {
	size_t chunk_size;
	struct chunk *oldest, *newest;
	size_t closed_size;

	/* The chunk that is being filled */
	struct buffer open, scratch;
	struct intern stacks;
	size_t stacks_size;
	int64_t previous, latest;
};

void journal_free(struct journal *journal);

void journal_add_event(struct journal *journal, const struct event *event);
void journal_add_other(struct journal *journal, enum journal_kind kind, int64_t time,
		       int64_t number, struct slice bytes);

/* Only closed chunks can be read or dropped. One also closes by itself when it is full. */
void journal_close_chunk(struct journal *journal);
void journal_drop_oldest(struct journal *journal);

/* All the memory that it holds. */
static inline size_t journal_size(const struct journal *journal)
{
	return journal->closed_size + journal->open.capacity + journal->stacks_size;
}

/* One walk through a chunk. Its owner frees `stacks` after the last. */
struct journal_reader {
	struct cursor in;
	int64_t time;
	VEC(struct slice) stacks;
};

/* The reader is zeroed, or was used before. */
void journal_reader_start(struct journal_reader *reader, const struct chunk *chunk);
bool journal_reader_next(struct journal_reader *reader, struct journal_entry *entry);

/* Gives the event the packed stack, which then lasts until `frames` is used again. */
void journal_unpack_stack(struct slice packed, location_list *frames, struct event *event);

/* The stack must not be empty. */
bool journal_stack_is_in_kernel(struct slice packed);
