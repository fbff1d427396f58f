/*
 * What a flight recorder's snapshot knows that its events cannot say: why it was taken, and how
 * things stood as it began. Strings live in the pool of the facts that hold it. A zeroed one is
 * that of a capture that is no snapshot.
 */
#pragma once

#include "capture/event.h"

/* The side of the kernel on which a thread was last sampled. */
enum earlier_mode { NEVER_SAMPLED, SAMPLED_IN_USER_SPACE, SAMPLED_IN_KERNEL, EARLIER_MODES };

enum earlier_state {
	EARLIER_SLEEPING = WAIT_OTHER, /* or running, which a switch says */
	EARLIER_PREEMPTED = WAIT_PREEMPTED,
	EARLIER_IO = WAIT_IO,
	EARLIER_WOKEN,
	EARLIER_UNKNOWN, /* not seen since a gap */
	EARLIER_STATES,
};

/* A thread as it was at time zero. */
struct earlier_thread {
	int32_t tid;
	int32_t core; /* that it last had, or NO_CORE */
	enum earlier_state state;
	enum earlier_mode mode;
};

struct snapshot {
	const char *trigger; /* as --trigger had it, or "signal", "request" or "stop" */
	const char *cause;   /* a clause that says what happened */
	int64_t trigger_ns;  /* in the snapshot; -1 if memory ran out, and that time went */
	int64_t start_ns;    /* its own time zero, in the whole recording */
	int32_t stalled_tid; /* whose wait set it off, or 0 */
	bool is_cut_by_size;

	VEC(struct earlier_thread) threads;
	enum earlier_mode newest_mode; /* of the last program's thread to get its first sample */
};
