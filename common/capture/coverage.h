/*
 * How much of the threads' running time the timer's samples account for. It is fed a capture's
 * events as they pass, so that a report which reads only samples need not read the switches to
 * learn that they are too few. A zeroed one has seen nothing.
 */
#pragma once

#include "capture/event.h"

struct coverage {
	int64_t running_ns, samples; /* of every thread but the idle one */
	VEC(struct core_run) cores;
};

void coverage_feed(struct coverage *coverage, const struct event *event);

/* Counts the runs that are still going on. Only the two totals remain. */
void coverage_end(struct coverage *coverage, int64_t time);
