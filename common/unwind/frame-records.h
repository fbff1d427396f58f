/* Steps from a frame to its caller's that need no table. */
#pragma once

#include "unwind/code.h"

/*
 * By the link register, for an interrupted function that has just been entered, is about to return,
 * or makes no frame. `in_record` is the return address that the frame pointer leads to.
 */
enum step arm_leave_empty(struct frame_state *frame, struct code *code, uint64_t in_record);

/*
 * For interrupted assembly code that has pushed a few registers at most, and so has its return
 * address near the top of the stack. `is_bare` says that it is known to keep no frame pointer.
 */
enum step x86_leave_bare(struct frame_state *frame, struct code *code, bool is_bare);

/* By the frame pointer. On 32-bit Arm that is to a record in GCC's, Clang's or the APCS layout. */
enum step frame_follow_record(struct frame_state *frame, struct code *code);
