/*
 * Turns perf's records, in time order, into events. It follows forks, execs and mappings so that
 * an address becomes an image and an offset. The recorder feeds it from the kernel, and the reader
 * from gatord's captures.
 */
#pragma once

#include "perf/record.h"
#include "perf/tasks.h"
#include "perf/wakeups.h"

struct tracker_options {
	bool system_wide;
	bool thumb_addresses; /* bit 0 of an address is the instruction set */

	/* Add the switches that perf does not report but that its other records prove. */
	bool infer_switches;

	bool omits_losses; /* for a reader that has them from an earlier pass */
};

/* Where and when a record was written. */
struct moment {
	int32_t core;
	int64_t time;
	int64_t previous; /* the time of the record before it on that core; for tracker_record() */
};

/*
 * The tracker borrows the namer's images, to which it adds paths, and both contexts until it is
 * freed. It copies what it needs of the records and strings that it is given.
 */
struct tracker *tracker_new(struct image_namer namer, struct event_sink sink,
			    struct tracker_options options);
/* Accepts NULL. */
void tracker_free(struct tracker *tracker);

/* The tracker owns the table. */
struct tasks *tracker_tasks(struct tracker *tracker);

/* Takes any record but a sample. */
void tracker_record(struct tracker *tracker, struct moment at,
		    const struct perf_event_header *record, const struct perf_stamp *stamp);

/* Nothing is known of the core from `at.previous` until `at.time`. */
void tracker_gap(struct tracker *tracker, struct moment at, uint64_t lost);

/* Whether an event that watches a whole core has caught one of the threads that are followed. */
bool tracker_has_caught(struct tracker *tracker, struct moment at, int32_t tid);

/* Emits a program sample with its call chain, or with its ip if it has none. */
void tracker_sample(struct tracker *tracker, struct moment at, const struct perf_sample *sample);

/* Likewise emits a charge of `amount` events of the capture's counter of that index. */
void tracker_charge(struct tracker *tracker, struct moment at, const struct perf_sample *sample,
		    uint32_t counter, int64_t amount);

/*
 * These two keep only a sample's call chain, and not its ip, which is always the scheduler's. The
 * first emits the stack at which the sample's thread is leaving its core, if there is one. The
 * second emits a wake-up, with the user's part of the chain only if waker_has_user_stack().
 */
void tracker_wait(struct tracker *tracker, struct moment at, const struct perf_sample *sample);
void tracker_wakeup(struct tracker *tracker, struct moment at, const struct perf_sample *sample,
		    const struct wakeup *wakeup);

/* A wait that had begun before time zero. Its chain may be empty, and it is never diverted. */
void tracker_wait_at_start(struct tracker *tracker, const struct perf_sample *sample,
			   enum wait_reason reason);

/* Sends other waits, and wake-ups, to a sink of its own. */
void tracker_divert_waits(struct tracker *tracker, struct event_sink sink);

/* For switches that are learnt some other way than from switch records. */
void tracker_switch(struct tracker *tracker, struct moment at, int32_t tid, enum wait_reason why);

/* Says why the core's next switch record will happen, where a tracepoint knows better. */
void tracker_expect_switch(struct tracker *tracker, int32_t core, enum wait_reason why);

/*
 * Says when a switch to `next` was decided, which is before any stack was taken. The records of
 * that switch, and the wait that it begins, are given this time. A time of 0 leaves them their own.
 */
void tracker_date_switch(struct tracker *tracker, struct moment at, int32_t next);

/* The thread on a core, or IDLE_TID. */
int32_t tracker_running(struct tracker *tracker, int32_t core);

/*
 * Returns the thread to charge as `tid` leaves a core, even if it is exiting and has lost its id.
 * Returns -1 if the thread is not a known one.
 */
int32_t tracker_leaving(struct tracker *tracker, int32_t core, int32_t tid);

/* The same for the thread that is on the core, which after a gap is unknown until a record says. */
int32_t tracker_staying(struct tracker *tracker, int32_t core);

/* The names of the programs that the kernel would not let be followed, in order. */
const struct intern *tracker_unfollowed(const struct tracker *tracker);
