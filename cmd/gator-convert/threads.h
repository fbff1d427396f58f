/* The threads that a log mentions, by number or by name. Each has an index, and later a tid. */
#pragma once

#include "util/idmap.h"
#include "util/intern.h"
#include "util/slice.h"

#define THREADS_MAX    1000000
#define NAME_MAX_BYTES 255

enum { THREAD_IDLE, THREAD_NONE = INT32_MAX };

struct log_thread {
	uint64_t number; /* 0 for one that is known only by name */
	int32_t tid, pid;
	uint32_t name; /* or INTERN_NONE */
	uint32_t rows;
	bool is_many; /* it stands for several threads, so it may be on several cores */
	bool is_born; /* within the log, so it is not there from the start */
};

/*
 * Owns the threads and copies of their names. Threads move as more are added; their indexes stay.
 */
struct log_threads {
	VEC(struct log_thread) all;
	struct idmap by_number, by_name, by_folded_name;
	uint32_t recent[4096]; /* by the end of a number: a thread that may have it */
	struct intern names, folded_names;
	int32_t last_spare_tid;
};

void log_threads_init(struct log_threads *threads);
void log_threads_free(struct log_threads *threads);

/* Both find the thread or add it. Number 0 is the idle thread. */
uint32_t log_threads_numbered(struct log_threads *threads, uint64_t number);
uint32_t log_threads_named(struct log_threads *threads, struct slice name);

/*
 * As log_threads_named(), but a new name that differs from a known one only in letter case or a
 * final full stop is that thread's. `is_respelled` is set the first time that such a name is seen.
 */
uint32_t log_threads_loosely_named(struct log_threads *threads, struct slice name,
				   bool *is_respelled);

/* The key that `by_folded_name` would have for the name. */
uint32_t log_threads_fold(struct log_threads *threads, struct slice name);

/* How many rows have named this thread so far. */
uint32_t log_threads_rows_of(const struct log_threads *threads, struct slice name);

void log_threads_rename(struct log_threads *threads, uint32_t thread, struct slice name);

/* Numbers that fit a tid stay. Addresses and names get the lowest that are free. */
void log_threads_assign_tids(struct log_threads *threads);

/* After that, the next that is free. */
int32_t log_threads_spare_tid(struct log_threads *threads);
