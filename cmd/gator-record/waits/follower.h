/*
 * Follows each recorded thread from running to sleeping to waiting for a core, and emits waits,
 * wake-ups and strangers in time order, at the times that the scheduler's own accounts have.
 *
 * A thread is woken in two steps. sched_waking comes from the waker, and taking its stack takes
 * longer than most waits for a core do. sched_wakeup comes as the thread joins a core's queue,
 * perhaps from that core. So the first says who, and the second says when.
 *
 * The follower borrows the session, and diverts its tracker's waits to itself.
 */
#pragma once

#include "gator-record/perf/session.h"

struct follower *follower_new(struct perf_session *session);
void follower_free(struct follower *follower);

/* Takes the texts of the tracepoints' formats. Returns false if a field is missing. */
bool follower_read_formats(struct follower *follower, const char *waking, const char *wakeup,
			   const char *sched_switch);

/*
 * Each takes a sample of one event. The first two return whether they unwound a stack, and then
 * say how that ended. All but the first need the formats.
 */
bool follower_see_departure(struct follower *follower, struct moment at,
			    const struct perf_sample *sample, struct walk_end *end);
bool follower_see_waking(struct follower *follower, struct moment at,
			 const struct perf_sample *sample, struct walk_end *end);
void follower_see_wakeup(void *follower, struct moment at, const struct perf_sample *sample);
void follower_see_switch(void *follower, struct moment at, const struct perf_sample *sample);

/* These take what the tracker has made of other records. */
void follower_switched(struct follower *follower, const struct event *event);
void follower_thread_changed(struct follower *follower, const struct event *event);

/* Emits whatever --min-wait has held back and is settled by `now`. */
void follower_release(struct follower *follower, int64_t now);

struct wakeup_tally {
	uint64_t seen, unseen; /* the latter are sleeps that ended without one */
};

struct wakeup_tally follower_tally(const struct follower *follower);
