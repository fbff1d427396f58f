/* How to find the caller's registers from one place in the code, whichever table said so. */
#pragma once

#include "unwind/frame.h"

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

	/* For hand-written code that aligns its stack, and stores the old pointer in the new frame.
	 */
	int32_t cfa_addend;           /* added to the stored word */
	uint8_t cfa_index, cfa_scale; /* a register, so many times which is added to its place */

	uint8_t return_register;
	bool is_outermost, is_signal_frame;
	bool keeps_record; /* the frame pointer leads on from here */
	bool is_for_calls; /* it is wrong within a prologue or an epilogue */
	uint8_t count;
	struct origin restored[REGISTERS_MAX]; /* only `count` of them are kept */
};

static inline size_t rule_size(const struct rule *rule)
{
	return offsetof(struct rule, restored) + rule->count * sizeof(struct origin);
}

/* Says that a register was saved at this distance from the CFA. */
static inline void rule_add_slot(struct rule *rule, int number, int32_t offset)
{
	rule->restored[rule->count++] = (struct origin){
		.offset = offset, .target = (uint8_t)number, .base = BASE_CFA, .is_stored = true
	};
}

/* Returns the table's copy of the rule. Few rules are distinct. */
static inline const struct rule *rule_keep(const struct rule *rule, struct intern *rules)
{
	return (const void *)intern_get(rules, intern_bytes(rules, rule, rule_size(rule)));
}

/* Makes `frame` its caller's. */
enum step rule_apply(const struct rule *rule, struct frame_state *frame);

/* Where the rule says that a register was saved in the frame, or NULL. */
const struct origin *rule_slot(const struct rule *rule, int number);
