/* What a replay tells those who watch it. All that it passes lasts only until the call returns. */
#pragma once

#include "capture/facts.h"
#include "gator-dump/analysis/holders.h"

enum span_state {
	SPAN_RUNNING,  /* the idle thread too, where the capture can know that a core is idle */
	SPAN_RUNNABLE, /* from being preempted or woken until running again */

	/* These two last until the thread is woken, or where that is not known until it runs. */
	SPAN_IO, /* any uninterruptible sleep */
	SPAN_SLEEPING,

	SPAN_UNKNOWN, /* from a gap until the thread is next seen */
	SPAN_STATES,
};

/* Which side of the kernel a thread was on, as its nearest sample shows. */
enum cpu_mode {
	MODE_USER,
	MODE_SYSTEM,
	MODE_IDLE,
	MODE_BUSY, /* on one side or the other, where the samples cannot tell */
};

/* Stacks here are among the view's, and are empty unless an observer needs those of waits. */
struct wake {
	enum waker_kind kind;
	const struct thread *thread; /* that was on the core, or NULL; it may be a stranger */
	int32_t core;
	int64_t time;
	uint32_t stack;
};

/* A thread's time off the cores, from one run to the next. It is not cut to the range. */
struct wait {
	const struct thread *thread;
	int64_t start, end;
	enum span_state state; /* in which it began */
	int32_t core; /* that it got in the end, or else the one that it left, or NO_CORE */
	uint32_t stack;
	bool is_first;  /* it began with the thread, or at time zero before the capture */
	bool has_ended; /* in a run, and not with the capture, the thread or a gap */
	bool was_woken;
	struct wake wakeup;
	const struct holders *holders; /* up to its end */
};

/* A thread's time in one state. It is cut to the view's range, and never empty. */
struct span {
	const struct thread *thread;
	int32_t core; /* for a wait, the one that it left; after a wake-up, the one that it got */
	int64_t start, end;
	const struct wait *wait; /* that it is all or part of; NULL for a run */
};

struct sample {
	const struct thread *thread;
	int64_t time;
	uint32_t stack; /* among the view's, if an observer needs stacks */
};

/* Some of a counter's events, laid to the stack of a sample of their own. */
struct charge {
	struct sample sample;
	uint32_t counter;
	int64_t amount;
};

/* The start of an amount that built up for an unknown time, as one in a log's first row did. */
#define BEFORE_CAPTURE (-1)

/* A counter over a stretch of time: the level that it held, or the amount by which it grew. */
struct counter_span {
	uint32_t counter; /* its index among the facts */
	int32_t core;     /* NO_CORE for the whole machine */
	const struct thread
		*thread;    /* NULL for a value that is nobody's, which no filter removes */
	int64_t start, end; /* equal for what took no time */
	int64_t value;      /* as stored, before the counter's multiplier */
};

/* The part of an amount that falls in a range. */
struct share {
	double exact;     /* for rates */
	int64_t whole;    /* for totals: rounded so that adjacent ranges add up to the amount */
	bool is_estimate; /* the range is shorter than the time that the amount took */
};

/* Any function may be NULL. The replay asks its source only for what those that are there need. */
struct observer {
	void *self;
	bool needs_stacks; /* of samples */
	bool needs_waits;  /* their stacks and holders, and their ends however late */
	void (*sample)(void *self, const struct sample *sample);
	void (*charge)(void *self, const struct charge *charge);
	void (*switched)(void *self, const struct thread *incoming, const struct event *event);
	void (*span)(void *self, const struct span *span, enum span_state state);

	/* A wait whose wake-up is in the range, once the wait is over. */
	void (*woken)(void *self, const struct wait *wait);

	/* Every span, before the filter has cut it or dropped it. */
	void (*whole_span)(void *self, const struct span *span, enum span_state state);
	void (*activity)(void *self, const struct span *span, enum cpu_mode mode);

	/* Time in which nothing is known of a core. It has no thread, and no filter by thread
	 * removes it. */
	void (*gap)(void *self, const struct span *gap);

	/* Which counters the next two are about; NULL for all. They may be told of others too. */
	bool (*needs_counter)(const struct capture_counter *counter);

	/* An amount may reach outside the view's range, so it comes whole and with its share. */
	void (*amount)(void *self, const struct counter_span *amount, struct share in_view);

	/* A level is cut to the range, and is told once it has ended. */
	void (*level)(void *self, const struct counter_span *level);
	void (*annotation)(void *self, const struct thread *thread, const struct event *event);

	/* Last of all. What the observer gathers is ready only after this. */
	void (*end)(void *self);
};

/* Borrows the array. */
struct observers {
	const struct observer *items;
	size_t count;
};

/* Calls one function of each observer that has it. */
#define observers_tell(observers, function, ...)                                   \
	do {                                                                       \
		vec_foreach(observer_, observers)                                  \
			if (observer_->function)                                   \
				observer_->function(observer_->self, __VA_ARGS__); \
	} while (0)

/* Tells apart the values of one counter by core and by thread, either of which may be absent. */
static inline uint64_t track_key(size_t counter, int32_t core, const struct thread *thread)
{
	return (uint64_t)counter << 44 | (uint64_t)(core + 1) << 31 |
	       (thread ? thread->index + 1 : 0);
}
