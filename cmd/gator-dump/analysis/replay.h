/* One pass over a capture, as the filter leaves it, with switches turned into spans of time. */
#pragma once

#include "gator-dump/dump.h"

enum span_state {
	SPAN_RUNNING,  /* the idle thread too, where the capture can know that a core is idle */
	SPAN_RUNNABLE, /* from being preempted until running again */
	SPAN_IO,       /* from blocking uninterruptibly until running again */
	SPAN_STATES,
};

/* Which side of the kernel a thread was on, as its nearest sample shows. */
enum cpu_mode { MODE_USER, MODE_SYSTEM, MODE_IDLE, CPU_MODES };

struct span {
	const struct thread *thread;
	int32_t core; /* for a wait, the core that it left */
	int64_t start, end;
};

/* Any function may be NULL. Spans are cut to the filter's range, and never empty. */
struct observer {
	void *self;
	void (*sample)(void *self, const struct thread *thread, const struct event *event);
	void (*switched)(void *self, const struct thread *incoming, const struct event *event);
	void (*span)(void *self, const struct span *span, enum span_state state);
	void (*activity)(void *self, const struct span *span, enum cpu_mode mode);

	/*
	 * `thread` is NULL for a value that belongs to none, which no thread filter removes.
	 * `since` is the time of the counter's previous value on that core.
	 */
	void (*counter)(void *self, const struct thread *thread, const struct event *event,
			int64_t since);

	/* A level from before the range, which still holds as the range begins. */
	void (*earlier_level)(void *self, const struct thread *thread, const struct event *event);
	void (*annotation)(void *self, const struct thread *thread, const struct event *event);
};

void replay(struct dump *dump, const struct observer *observers, size_t count);

#define replay_for(dump, ...)                                  \
	replay(dump, (const struct observer[]){ __VA_ARGS__ }, \
	       ARRAY_SIZE(((const struct observer[]){ __VA_ARGS__ })))
