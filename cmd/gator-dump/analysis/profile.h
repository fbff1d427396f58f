/*
 * Stacks of addresses, weighed and added up by thread. Symbols come afterwards, once for each
 * frame. A profile borrows its measure, and its view, whose threads and stacks it refers to.
 */
#pragma once

#include "gator-dump/analysis/replay.h"

#define PROFILE_BATCH 64

struct profile {
	const struct view *view;
	const struct measure *measure;
	struct pairs tallies; /* of a stack and a thread's index */
	VEC(int64_t) weights; /* by tally */
	int64_t total;
	double squares;             /* the sum of those of the charges */
	struct time_weights *times; /* profile-time.c's, while it observes */

	/* Finding a tally mostly waits for memory, and in a batch those waits overlap. */
	struct pair batch[PROFILE_BATCH];
	size_t batched;
};

struct tally {
	const struct thread *thread;
	uint32_t stack;
	int64_t weight;
};

/* These begin an empty profile, which the observer fills. */
struct observer profile_observer_by(struct profile *profile, struct view *view,
				    const struct measure *measure);

/* In profile-time.c, for the above: the profile is empty, and its measure is of time. */
struct observer profile_time_observer(struct profile *profile, struct view *view);

/*
 * What such a profile lays time in a state to, if no sample stands for it: the wait's stack or a
 * note of why there is none, and then the state as the innermost frame. A run has no wait.
 */
uint32_t stack_of_time(struct view *view, const struct wait *wait, enum span_state state);
uint32_t stack_with_state(struct view *view, uint32_t stack, enum span_state state);

static inline struct observer profile_observer(struct profile *profile, struct view *view)
{
	return profile_observer_by(profile, view, &view->measure);
}

void profile_free(struct profile *profile);

/* What one stack typically weighed. By chance, a weight has a variance of that times itself. */
double profile_grain(const struct profile *profile);

/* Returns the number of the tally that the weight went to. */
uint32_t profile_add(struct profile *profile, const struct thread *thread, uint32_t stack,
		     int64_t weight);

static inline size_t profile_tally_count(const struct profile *profile)
{
	return profile->weights.count;
}

static inline struct tally profile_tally(const struct profile *profile, size_t number)
{
	struct pair key = profile->tallies.all.items[number];

	return (struct tally){ .thread = profile->view->threads.all.items[key.second],
			       .stack = key.first,
			       .weight = profile->weights.items[number] };
}

enum frame_use { FRAME_UNUSED, FRAME_CALLS, FRAME_IS_LEAF };

/* What profiles make of each of the view's frames, by number. It begins zeroed. */
typedef VEC(uint8_t) frame_uses;

/* Adds this profile's uses. */
void profile_find_frames(const struct profile *profile, frame_uses *uses);
