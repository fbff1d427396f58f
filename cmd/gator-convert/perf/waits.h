/*
 * Wake-ups, and the stacks at which threads wait, from whichever of a recording's events show them.
 * It borrows the recording and the switches, and owns nothing.
 */
#pragma once

#include "capture/capture.h"
#include "gator-convert/perf/switches.h"

struct waking_event {
	const struct recorded_event *event; /* NULL if it was not recorded */
	struct wakeup_format format;
	struct trace_field name, target;
};

struct waits {
	const struct recording *recording;
	const struct switches *switches;
	const struct recorded_event *departures; /* has the stack at every switch; or NULL */
	struct waking_event wakeups, births;
	bool is_late;      /* the first is sched_wakeup, for want of sched_waking */
	bool is_contained; /* in a pid namespace, whose ids the tracepoints do not have */
	uint64_t wakeup_count;
};

void waits_plan(struct waits *waits, const struct recording *recording,
		const struct switches *switches);

/* Call this for every sample, with its stack found, before the switches have it. */
void waits_take_sample(struct waits *waits, struct moment at, const struct recorded_event *event,
		       const struct perf_sample *sample);

/* After the last record: sets the capture's facts about waits, and doubts what is missing. */
void waits_judge(const struct waits *waits, struct capture *capture);
