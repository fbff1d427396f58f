/*
 * A measure is what a stack is weighed by: samples, time, or the events of some counters. It owns
 * its set of counters, and borrows the facts.
 */
#pragma once

#include "capture/facts.h"

enum measured_time { TIME_NONE, TIME_OFF_CPU, TIME_WALL };

struct measure {
	enum measured_time time;
	const struct capture_counter *counter; /* the first; NULL for samples and for time */
	struct idmap charged;                  /* the indexes of them all */
	int64_t per_sample;                    /* what a sample weighs; 0 if charges are used */
};

#define MEASURE_SAMPLES ((struct measure){ .per_sample = 1 })

static inline bool measure_is_samples(const struct measure *measure)
{
	return !measure->counter && !measure->time;
}

/*
 * `name` is "samples", "off-cpu" or "wall", or names a counter as counter_goes_by() has it. A
 * failure leaves nothing to free.
 */
int measure_find(struct measure *measure, const struct capture_facts *facts, const char *name,
		 struct error *error);

/* Adds a counter that has charges. Begin with a zeroed measure. */
void measure_add(struct measure *measure, const struct capture_facts *facts,
		 const struct capture_counter *counter);
void measure_free(struct measure *measure);

typedef VEC(struct measure) measure_list;

/* Appends one for each event that was counted by function. */
void measures_add_charged(measure_list *measures, const struct capture_facts *facts);
void measures_free(measure_list *measures);

/* Appends the short name of each measure but samples, with commas between. */
void measures_add_names(struct buffer *names, const struct capture_facts *facts);

/* As --measure takes it. To be freed. */
char *measure_short_name(const struct measure *measure);

/* Of its weights: "samples", "ns", or "events" where the counter has none of its own. */
const char *measure_units(const struct measure *measure);

/* The name of a counter that is shortest to type. To be freed. */
char *counter_short_name(const struct capture_counter *counter);
