/*
 * Which stacks are of an interrupt or a timer, and so are not the doing of the thread that it
 * landed on. They are known by the names of the kernel's functions, so a capture without those has
 * none.
 */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "gator-dump/symbols/symbols.h"

/* Remembers what it has found. It begins zeroed but for the two that it borrows. */
struct interrupts {
	const struct stacks *stacks;
	struct symbols *symbols;
	function_list functions;
	struct idmap roles; /* by address: a role, plus one */
	VEC(uint8_t) kinds; /* by stack: an enum waker_kind */
};

void interrupts_free(struct interrupts *interrupts);

/* Says who really did it: the result is never a softirq's, and has a thread only if it is one's. */
struct wake interrupts_settle(struct interrupts *interrupts, struct wake wakeup);

/* Of a settled wake-up: its thread's name, "timer" or "interrupt"; or NULL. */
const char *wakeup_waker_name(const struct wake *wakeup);

/* Begins `selected` as the part of `profile` that is interrupts. The caller frees it. */
void profile_select_interrupts(struct profile *selected, const struct profile *profile,
			       struct symbols *symbols);
