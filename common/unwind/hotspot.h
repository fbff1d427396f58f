/*
 * The frames of Java's HotSpot compilers, which use the frame pointer for other things unless they
 * are told not to. A method's frame has one size throughout, and its prologue states it.
 */
#pragma once

#include "unwind/code.h"
#include "unwind/rule.h"

/* Whether the process at hand runs HotSpot. */
bool hotspot_is_loaded(struct code *code);

/*
 * Fills in the rule for a place in generated code, which it reads from the live process. Returns
 * false if that cannot be done, or the code keeps a frame pointer.
 */
bool hotspot_rule(struct code *code, uint64_t pc, bool was_interrupted, struct rule *rule);

/*
 * Call when a frame record of generated code has led to `caller`. The interpreter makes room on its
 * caller's stack, and keeps the real stack pointer beside the record.
 */
void hotspot_restore_sp(uint64_t record, struct frame_state *caller);
