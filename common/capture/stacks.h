/*
 * Call stacks as a tree of frames, so that a stack is one number and those that begin alike share
 * their storage. A frame's location is where the code is: for a caller that is inside the call,
 * one byte before the return address. The table only grows, so numbers stay valid until it is
 * freed. A zeroed one is empty.
 */
#pragma once

#include "capture/images.h"
#include "util/pairs.h"

/* A stack is the number of its innermost frame. Frames count from 1, each after its caller. */
#define EMPTY_STACK 0

struct stacks {
	struct pairs frames;              /* of a caller and a site */
	location_list sites;              /* the distinct locations */
	VEC(struct idmap) sites_by_image; /* by offset: a site's number */
};

/* Whether frame `i` of a sample is at its own address, and not just before it as a caller is. */
bool stack_frame_is_exact(const struct location *frames, size_t depth, size_t i);

/* The stack of `depth` return addresses, given from the innermost outwards. */
uint32_t stacks_add_callers(struct stacks *stacks, const struct location *returns, size_t depth);

/* The stack of a sample's `depth` frames, from the leaf outwards, and then of `callers`. */
uint32_t stacks_add(struct stacks *stacks, const struct location *frames, size_t depth,
		    uint32_t callers);

void stacks_free(struct stacks *stacks);

static inline uint32_t stack_caller(const struct stacks *stacks, uint32_t frame)
{
	return stacks->frames.all.items[frame - 1].first;
}

static inline struct location stack_location(const struct stacks *stacks, uint32_t frame)
{
	return stacks->sites.items[stacks->frames.all.items[frame - 1].second];
}

/* From the innermost frame outwards. */
#define stack_foreach(frame, stacks, stack) \
	for (uint32_t frame = (stack); frame != EMPTY_STACK; frame = stack_caller(stacks, frame))
