/* Why a call stack is not whole. */
#pragma once

#include "capture/losses.h"
#include "util/idmap.h"

enum cut_cause {
	CUT_NONE,
	CUT_STACK_SIZE,       /* it goes on beyond the copy, in code that keeps no frame pointer */
	CUT_KERNEL_LIMIT,     /* the kernel stopped following frame pointers */
	CUT_NO_TABLE,         /* nor anything else that the method uses */
	CUT_BAD_TABLE,        /* there is one, and it leads to no caller */
	CUT_NO_FRAME_POINTER, /* where tables are not used */
	CUT_GENERATED_CODE,
	CUT_FILE_UNREADABLE,
	CUT_NO_STACK,    /* the kernel could not copy it, as in the middle of an exec */
	CUT_OTHER_STACK, /* a signal handler has a stack of its own, and only that was copied */
	CUT_UNKNOWN_CODE,
	CUT_CAUSES,
};

struct walk_end {
	enum cut_cause cause; /* CUT_NONE if the stack is whole */
	uint32_t image;       /* of its outermost frame */
	size_t stack_used;    /* how far into the copy the walk went */
};

/* How many of some stacks were cut, by cause and image. A zeroed one has counted none. */
struct cuts {
	struct idmap counts;
	struct idmap places; /* among a capture's cuts, plus one */
};

/* Both pass over a whole stack. The second is for the samples, whose cuts a capture lists. */
void cuts_add(struct cuts *cuts, struct walk_end end);
void cuts_add_to_losses(struct cuts *cuts, struct walk_end end, const struct intern *images,
			struct losses *losses);

/*
 * Takes the commonest kind of cut out of the count, if it deserves advice among so many `stacks`.
 * Returns how many it cut, or 0.
 */
size_t cuts_take_commonest(struct cuts *cuts, uint64_t stacks, struct walk_end *end);

void cuts_free(struct cuts *cuts);
