/*
 * The threads of a capture, under their last names. A tid that is used again is a new thread.
 * The table owns each thread and its name, which never move.
 */
#pragma once

#include "capture/event.h"
#include "gator-dump/analysis/filter.h"
#include "util/idmap.h"

struct thread {
	uint32_t index; /* in `all`; the idle thread is first */
	int32_t pid, tid;
	const char *name;
	struct thread *leader; /* of its process, which is itself if that is unknown */
	bool in_kernel;        /* has no program */
	bool is_stranger;      /* was not recorded, and has only a tid and a name */
	bool selected;         /* by the filter */
	bool exited;           /* so far in this pass */
	struct thread *successor;

	/* Its latest link and exit, and when another thread last took its place by calling exec. */
	int64_t linked_at, exited_at, replaced_at;

	/* Of a leader's process. They are 0 if it is older, and INT64_MAX if it lives on. */
	int64_t process_start, process_end;
	bool process_is_selected; /* any of its threads is */
};

struct threads {
	VEC(struct thread *) all;
	struct idmap first, current; /* by tid */
	struct idmap strangers;      /* by tid and name; they are not among `all` */

	const struct filter *filter;
	struct intern names;
};

/* The filter must last until the table is freed or given another. */
void threads_init(struct threads *threads, const struct filter *filter);
void threads_free(struct threads *threads);

/* The first pass: learn from every thread event, then find the leaders, and then select. */
void threads_learn(struct threads *threads, const struct event *event);
void threads_find_leaders(struct threads *threads);
void threads_select(struct threads *threads, const struct filter *filter);

/* For each later pass: rewind, then follow every thread event. */
void threads_rewind(struct threads *threads);
struct thread *threads_follow(struct threads *threads, const struct event *event);

/* For threads_find(): makes up a thread that was never introduced, without a name. */
NEVER_NULL struct thread *threads_make_up(struct threads *threads, int32_t tid);

/* The thread that now has this tid. */
static inline struct thread *threads_find(struct threads *threads, int32_t tid)
{
	struct thread *thread = idmap_get(&threads->current, (uint32_t)tid);

	return thread ? thread : threads_make_up(threads, tid);
}

/* The idle thread is never a stranger. */
NEVER_NULL struct thread *threads_find_stranger(struct threads *threads, int32_t tid,
						const char *name);

static inline struct thread *threads_idle(const struct threads *threads)
{
	return threads->all.items[0];
}

static inline bool thread_is_idle(const struct thread *thread)
{
	return thread->tid == IDLE_TID;
}

/* When it exited, or INT64_MAX. */
static inline int64_t thread_end(const struct thread *thread)
{
	return thread->exited_at > thread->replaced_at ? thread->exited_at : INT64_MAX;
}
