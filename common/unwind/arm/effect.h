/*
 * What one Arm or Thumb instruction does to the stack and to the flow of control. All else that it
 * does is left out. The encodings are in chapters A5, A6 and A8 of the Armv7-A manual.
 */
#pragma once

#include "util/base.h"

enum { ARM_THUMB_FP = 7, ARM_FP = 11, ARM_IP, ARM_SP, ARM_LR, ARM_PC, ARM_REGISTERS };

enum action {
	ACTION_NONE,
	ACTION_ADD,     /* `target` = `source` + `amount` */
	ACTION_LOSE_SP, /* it moves by an amount that is not constant */
	ACTION_STORE,   /* `registers`, upwards from sp + `offset`; then sp += `amount` */
	ACTION_LOAD,    /* likewise */
	ACTION_RETURN,  /* to the link register, at once or through a linker's stub */
	ACTION_BRANCH,  /* by `amount` from this instruction */
	ACTION_SWITCH,  /* through the table that follows, whose entries have `amount` bytes */
	ACTION_JUMP,    /* to an address in a register or in memory */
	ACTION_CALL,
	ACTION_IF_THEN, /* makes the next `amount` instructions conditional */
	ACTION_LITERAL, /* reads the data at `amount` from this instruction's aligned address */
	ACTION_TRAP,    /* or it is data, and no instruction that a compiler would write */
};

struct effect {
	enum action action;
	uint8_t size, target, source;
	bool is_conditional;
	uint16_t registers;
	int32_t amount, offset;
};

struct effect arm_effect(uint32_t instruction);

/* `second` is the next halfword, whether or not it is part of the instruction. */
struct effect thumb_effect(uint16_t first, uint16_t second);

static inline int32_t signed_field(uint32_t value, int bits)
{
	uint32_t sign = 1U << (bits - 1);

	return (int32_t)(value & (sign - 1)) - (int32_t)(value & sign);
}

/* The distance from the end of a Thumb bl, blx or b.w. */
int32_t thumb_long_distance(uint16_t first, uint16_t second);
