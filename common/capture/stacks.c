#include "capture/stacks.h"

static uint32_t site_of(struct stacks *stacks, struct location location)
{
	struct idmap *sites = vec_at(&stacks->sites_by_image, location.image);
	const struct idmap_slot *known = idmap_find(sites, location.offset);

	if (known)
		return known->index;
	idmap_put(sites, location.offset)->index = stacks->sites.count;
	vec_push(&stacks->sites, location);
	return stacks->sites.count - 1;
}

static bool enters_kernel(const struct location *frames, size_t depth, size_t i)
{
	return i + 1 < depth && frames[i].image == IMAGE_KERNEL &&
	       frames[i + 1].image != IMAGE_KERNEL;
}

/*
 * The first user frame under the kernel's is where the thread was interrupted. The kernel's frame
 * next to it is entry code, which on 32-bit Arm makes system calls return to a routine's first
 * byte.
 */
static bool is_at_kernels_edge(const struct location *frames, size_t depth, size_t i)
{
	return (i && enters_kernel(frames, depth, i - 1)) || enters_kernel(frames, depth, i);
}

bool stack_frame_is_exact(const struct location *frames, size_t depth, size_t i)
{
	return !i || is_at_kernels_edge(frames, depth, i);
}

static uint32_t extend(struct stacks *stacks, uint32_t stack, const struct location *frames,
		       size_t depth, bool starts_at_leaf)
{
	for (size_t i = depth; i-- > 0;) {
		struct location location = frames[i];
		bool is_exact = (!i && starts_at_leaf) || is_at_kernels_edge(frames, depth, i);

		if (!is_exact)
			location.offset--;
		stack = pairs_number(&stacks->frames, stack, site_of(stacks, location)) + 1;
	}
	return stack;
}

uint32_t stacks_add_callers(struct stacks *stacks, const struct location *returns, size_t depth)
{
	return extend(stacks, EMPTY_STACK, returns, depth, false);
}

uint32_t stacks_add(struct stacks *stacks, const struct location *frames, size_t depth,
		    uint32_t callers)
{
	return extend(stacks, callers, frames, depth, true);
}

void stacks_free(struct stacks *stacks)
{
	vec_foreach(sites, &stacks->sites_by_image)
		idmap_free(sites);
	vec_free(&stacks->sites_by_image);
	vec_free(&stacks->sites);
	pairs_free(&stacks->frames);
}
