/*
 * Finds a sample's user call stack, so that only addresses are stored. The copy of the stack that
 * it reads goes no further.
 */
#pragma once

#include "perf/record.h"
#include "unwind/cut.h"
#include "unwind/setup.h"

struct unwinder *unwinder_new(const struct unwind_setup *setup);

/* Accepts NULL. */
void unwinder_free(struct unwinder *unwinder);

/* Frees all that has been read and learnt of one image. It is read again if it is needed. */
void unwinder_forget(struct unwinder *unwinder, uint32_t image);

/* Whether the method reads the stack itself on this machine, and does not only mend the kernel's
 * walk. */
bool unwinder_needs_stack(enum unwind_method method);

/* Asks for the registers that the method needs, and for `stack_size` bytes of the stack. */
void unwinder_prepare(const struct unwinder *unwinder, size_t stack_size,
		      struct perf_event_attr *attr);

/*
 * Points the sample's chain at the unwinder's own, which lasts until the next call. `maps` may be
 * NULL.
 */
struct walk_end unwinder_walk(struct unwinder *unwinder, const struct maps *maps,
			      struct perf_sample *sample);
