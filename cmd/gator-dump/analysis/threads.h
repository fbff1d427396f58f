/* The threads of a capture, under their last names. A tid that is used again is a new thread. */
#pragma once

#include "apc/reader.h"
#include "gator-dump/analysis/filter.h"
#include "util/idmap.h"

struct thread {
	uint32_t index; /* in `all`; the idle thread is first */
	int32_t pid, tid;
	const char *name;
	struct thread *leader; /* of its process, which is itself if that is unknown */
	bool in_kernel;        /* has no program */
	bool selected;         /* by the filter */
	bool exited;           /* so far in this pass */
	struct thread *successor;
};

struct threads {
	VEC(struct thread *) all;
	struct idmap first, current; /* by tid */
	struct idmap
		attributed; /* the counters that have threads, where tid 0 is the idle thread */
	const struct filter *filter;
	struct intern names;
};

/* A first pass over the capture, after which its duration is known too. */
void threads_survey(struct threads *threads, struct apc_reader *reader,
		    const struct filter *filter);
void threads_free(struct threads *threads);

void threads_select(struct threads *threads, const struct filter *filter);

/* For each later pass: rewind, then follow every thread event. */
void threads_rewind(struct threads *threads);
struct thread *threads_follow(struct threads *threads, const struct event *event);

/* The thread that now has this tid. One that was never introduced is made up, without a name. */
NEVER_NULL struct thread *threads_find(struct threads *threads, int32_t tid);

static inline bool thread_is_idle(const struct thread *thread)
{
	return thread->tid == IDLE_TID;
}
