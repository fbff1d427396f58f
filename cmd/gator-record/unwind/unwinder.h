/*
 * Finds a sample's user call stack while recording, so that only addresses are stored. The copy of
 * the stack that it reads goes no further.
 */
#pragma once

#include "gator-record/options.h"
#include "perf/maps.h"
#include "perf/record.h"

/* The unwinder borrows `images` until it is freed. It does not keep the options. */
struct unwinder *unwinder_new(const struct options *options, const struct intern *images);
void unwinder_free(struct unwinder *unwinder);

/* How many bytes of stack each sample must copy. */
size_t unwinder_stack_size(const struct options *options);

/* Asks for the registers and the stack that the method needs. */
void unwinder_prepare(const struct unwinder *unwinder, struct perf_event_attr *attr);

/*
 * Points the sample's chain at the unwinder's own, which lasts until the next call. `maps` may be
 * NULL. Returns false if the stack had to be cut.
 */
bool unwinder_walk(struct unwinder *unwinder, const struct maps *maps, struct perf_sample *sample);

/* The compiler flags and options that would leave fewer stacks cut. */
const char *unwinder_advice(enum unwind_method method);
