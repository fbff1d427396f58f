/*
 * The body of a backtrace message, which is all that follows its time: the program's cookie, the
 * pid and the tid, then pairs of a cookie and an offset, and then COOKIE_END.
 */
#pragma once

#include "apc/cookies.h"
#include "apc/pack.h"
#include "capture/images.h"
#include "util/idmap.h"

struct backtrace {
	int32_t cookie, pid, tid;
	struct slice callers; /* still packed, and part of the body */
};

/* Appends the pairs for a stack, and their end. */
void backtrace_pack_stack(struct buffer *out, struct cookies *cookies, const struct location *stack,
			  size_t depth);

/* Replaces `frames` with such pairs, and passes over their end. Damage fails the cursor. */
void backtrace_unpack_stack(struct cursor *in, location_list *frames);

/* Passes over a body without decoding it, and returns its bytes. */
struct slice backtrace_skip(struct cursor *in);

/*
 * The first replaces `frames` with the top of the stack: its kernel frames, and the first in user
 * space. The second appends the rest. Frames have cookies for images. Both return false for damage.
 * `modules` has the cookies of kernel modules, and may be NULL.
 */
bool backtrace_unpack_top(struct slice body, const struct idmap *modules,
			  struct backtrace *backtrace, location_list *frames);
bool backtrace_unpack_callers(const struct backtrace *backtrace, location_list *frames);
