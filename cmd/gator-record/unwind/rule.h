/* How to find the caller's registers from one place in the code, whichever table said so. */
#pragma once

#include "gator-record/unwind/frame.h"

/* As a base: the caller's stack pointer, which DWARF calls the canonical frame address. */
#define BASE_CFA REGISTERS_MAX

/* A register plus an offset, or the word stored there. */
struct origin {
	int32_t offset;
	uint8_t target, base;
	bool is_stored;
};

/* A stored rule is only rule_size() bytes long, so it must not be copied by assignment. */
struct rule {
	struct origin cfa;
	uint8_t return_register;
	bool is_outermost, is_signal_frame;
	uint8_t count;
	struct origin restored[REGISTERS_MAX]; /* only `count` of them are kept */
};

static inline size_t rule_size(const struct rule *rule)
{
	return offsetof(struct rule, restored) + rule->count * sizeof(struct origin);
}

/* Makes `frame` its caller's. If that cannot be done, returns false and leaves it as it was. */
bool rule_apply(const struct rule *rule, struct frame_state *frame);
