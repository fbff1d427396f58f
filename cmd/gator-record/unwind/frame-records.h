/* What the kernel's walk of frame pointers gets wrong on Arm, put right without any table. */
#pragma once

#include "gator-record/unwind/code.h"

/*
 * 32-bit Arm. Each makes `frame` its caller's, or returns false. The first is for a function that
 * has only just been entered or is about to return, and the second for any compiler's frame record.
 */
bool arm_leave_empty_frame(struct frame_state *frame, struct code *code);
bool arm_follow_frame_record(struct frame_state *frame, struct code *code);

/* Whether the link register holds the caller of a function that has made no frame record. */
bool aarch64_is_frameless(const struct frame_state *frame, struct code *code);
