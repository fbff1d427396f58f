/* What the kernel's walk of frame pointers gets wrong on Arm, put right without any table. */
#pragma once

#include "gator-record/unwind/frame.h"
#include "perf/maps.h"
#include "util/idmap.h"

/* 32-bit Arm: makes `frame` its caller's, for any of the layouts that compilers use. */
bool arm_follow_frame_record(struct frame_state *frame, const struct maps *maps);

/*
 * AArch64: whether the link register holds the caller of a function that has made no frame record.
 * `verdicts` saves reading the code again.
 */
bool aarch64_is_frameless(const struct frame_state *frame, const struct maps *maps,
			  const struct intern *images, struct idmap *verdicts);
