/*
 * Who has had each core of late, so that a wait for one can be laid to somebody as it ends. It
 * borrows the threads. A zeroed history is empty.
 */
#pragma once

#include "gator-dump/analysis/threads.h"

/* A wait that outlasts this many turns on its core is judged by the last of them. */
#define TURNS_KEPT 65536

struct holders {
	VEC(struct turn_list) cores;
};

/* The core is this thread's from now on. NULL is nobody that is known. */
void holders_note(struct holders *holders, int32_t core, int64_t time, const struct thread *thread);

/* The thread that has the core now, or NULL. */
const struct thread *holders_latest(const struct holders *holders, int32_t core);

struct holding {
	const struct thread *thread; /* NULL if nobody is known to have had it */
	int64_t ns;
};

/* The thread that had the core for the most of a time, which must not be in the future. */
struct holding holders_find(const struct holders *holders, int32_t core, int64_t from, int64_t to);

void holders_free(struct holders *holders);
