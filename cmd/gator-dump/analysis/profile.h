/* Samples counted by thread and stack of addresses. Symbols come afterwards, once an address. */
#pragma once

#include "gator-dump/analysis/replay.h"

typedef VEC(struct location) location_list;

struct tally {
	const struct thread *thread;
	uint32_t top, callers; /* the stack, as numbers in the profile's tables */
	int64_t samples;
};

struct profile {
	struct dump *dump;
	VEC(struct tally) tallies;
	int64_t samples;

	/*
	 * Few tops and few chains of callers combine into many stacks. Keeping each once leaves
	 * what a sample is compared with small enough for the cache.
	 */
	struct intern callers, tops;
	uint32_t *slots; /* hashed by top and callers: a tally's number, plus one */
	size_t slot_count;
	location_list *scratch;
};

struct observer profile_observer(struct profile *profile, struct dump *dump);
void profile_free(struct profile *profile);

/* Counts one sample, and returns the number of its tally. */
size_t profile_count(struct profile *profile, const struct thread *thread,
		     const struct event *sample);

/* From the leaf outwards. Valid until the next call. */
const struct location *profile_stack(const struct profile *profile, const struct tally *tally,
				     size_t *depth);

/* Where in the code frame `i` is. For a caller that is in the call, not at the return address. */
struct location stack_position(const struct location *stack, size_t i);

/* Replaces `functions` with the stack's, leaf first, inlined ones included. */
void profile_resolve(const struct profile *profile, const struct tally *tally,
		     function_list *functions);

struct function_count {
	const struct function *function;
	int64_t self, total; /* a recursive function counts once in a sample's total */
};

typedef VEC(struct function_count) function_counts;

/* Fills `counts`, most self samples first. */
void profile_count_functions(const struct profile *profile, bool with_idle,
			     function_counts *counts);
