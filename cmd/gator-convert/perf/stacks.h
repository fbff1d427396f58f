/*
 * Completes the call stack of each sample, from the kernel's walk or from a copy of the stack, and
 * counts those that are cut. It owns its unwinder. A zeroed one can be freed.
 */
#pragma once

#include "capture/doubts.h"
#include "gator-convert/perf/recording.h"
#include "unwind/unwinder.h"

struct stack_finder {
	struct unwinder *unwinder;
	int machine;
	VEC(uint64_t) prepared, mended;
	struct cuts cuts;
	uint64_t stacks;
	size_t copy_size; /* 0 if no sample had a copy of its stack */
};

void stack_finder_init(struct stack_finder *finder, const struct recording *recording,
		       struct image_files files);
void stack_finder_free(struct stack_finder *finder);

/* Points the sample's chain at one that lasts until the next call. `maps` may be NULL. */
struct walk_end stack_finder_walk(struct stack_finder *finder, const struct maps *maps,
				  struct perf_sample *sample);

/* Adds doubts about the commonest of the cuts that its owner has counted in it. */
void stack_finder_judge(struct stack_finder *finder, const struct intern *images,
			struct doubts *doubts);
