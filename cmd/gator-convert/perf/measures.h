/*
 * What each of a recording's events becomes. One gives the capture's samples, and all but a clock
 * that does so become counters with charges. The measures own the catalogue, whose strings those
 * counters borrow. They borrow the recording. Zeroed ones can be freed.
 */
#pragma once

#include "capture/capture.h"
#include "gator-convert/perf/survey.h"

#define NO_COUNTER (-1)

struct event_use {
	bool gives_samples;
	int32_t counter; /* among the capture's, or NO_COUNTER */
};

/* So many of a counter's events go with a sample. */
struct amount {
	uint32_t counter;
	int64_t value;
};

struct measures {
	const struct recording *recording;
	struct catalogue catalogue;
	VEC(struct event_use) uses; /* by event */

	/* Of the event that gives samples. The name is NULL if none does. */
	const char *sampled_name;
	int32_t sampled_counter;

	struct intern readers;       /* a stream's id, and a thread if it is inherited */
	VEC(uint64_t) last_readings; /* of each of those */
	VEC(struct amount) amounts;  /* of the sample at hand */

	/* Of the samples */
	uint64_t samples;
	double periods, squared_periods;
};

/* Adds the counters to the facts, and sets the sample rate. */
void measures_plan(struct measures *measures, const struct recording *recording,
		   const struct survey *survey, struct capture_facts *facts);
void measures_free(struct measures *measures);

/* Fills in `amounts`. Returns whether the sample is one of the capture's samples too. */
bool measures_weigh(struct measures *measures, uint32_t event, const struct perf_sample *sample);

/* Adds a doubt if the samples stand for very different amounts. */
void measures_judge(const struct measures *measures, struct doubts *doubts);
