/*
 * Works out the rules that a 32-bit Arm program's tables would have held, from its instructions.
 * Distributions build C for Arm with neither tables nor frame pointers, and so is the vDSO built.
 */
#pragma once

#include "unwind/rule.h"

/* From the best to the worst. Any may be wrong, so what a rule finds must be checked. */
enum guess { GUESS_FROM_RETURN, GUESS_OTHER_INSTRUCTION_SET, GUESS_FROM_PROLOGUE, GUESSES };

/*
 * Fills in the rule for a place in a file, or returns false. Bit 0 of a return address means
 * Thumb. Where the thread was interrupted that is not told, and is judged from the code around.
 */
bool arm_infer_rule(struct slice file, uint64_t offset, bool was_interrupted, enum guess guess,
		    struct rule *rule);
