/*
 * How much of the threads' running time the timer's samples account for. It is fed a capture's
 * events as they pass, so that a report which reads only samples need not read the switches to
 * learn that they are too few. A zeroed one has seen nothing.
 */
#pragma once

#include "capture/doubts.h"
#include "capture/facts.h"

struct coverage {
	bool is_known;               /* it has been ended, or was read from the capture */
	int64_t running_ns, samples; /* of every thread but the idle one */
	VEC(struct core_run) cores;
};

void coverage_feed(struct coverage *coverage, const struct event *event);

/* Counts the runs that are still going on. Only the two totals remain. */
void coverage_end(struct coverage *coverage, int64_t time);

/* Adds a doubt if the samples are much too few. */
void coverage_judge(const struct coverage *coverage, const struct capture_facts *facts,
		    struct doubts *doubts);
