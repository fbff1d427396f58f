/* Counters, CPU activity and threads over time, in equal bins. Every report on time uses these. */
#pragma once

#include "gator-dump/analysis/replay.h"

/* What is worked out from switches, whether or not the capture has a counter for it. */
enum activity {
	ACTIVITY_USER = MODE_USER,
	ACTIVITY_SYSTEM = MODE_SYSTEM,
	ACTIVITY_IDLE = MODE_IDLE,
	ACTIVITY_RUNNING, /* these three in the order of enum span_state */
	ACTIVITY_RUNNABLE,
	ACTIVITY_IO,
	ACTIVITIES,
};

/* `sum` is of increments, of nanoseconds of activity, or of a level times the time that it held. */
struct bin {
	double sum, held_ns, low, high;
};

struct series {
	const struct capture_counter *counter; /* a made-up one for an activity */
	size_t order;                          /* the counter's index; activities come after */
	int32_t core;                          /* NO_CORE for all together */
	const struct thread *thread;           /* NULL for all together */
	bool is_activity;                      /* a share of time, as a percentage */
	double total;                          /* of its increments, as they are stored */
	struct bin bins[];
};

struct binning_options {
	int64_t width;
	bool per_core, per_thread;          /* split the counters that can be */
	bool cpu_activity;                  /* add user, system and idle time, for each core */
	const struct idmap *active_threads; /* add the running time of these, by index */
};

struct binning {
	struct dump *dump;
	struct binning_options options;
	size_t count;                /* of bins */
	VEC(struct series *) series; /* only those with data; in order once finished */

	struct idmap series_by_key, levels;
	int derived[ACTIVITIES]; /* the capture's counter for each, or -1 */
};

static inline uint64_t series_key(size_t order, int32_t core, const struct thread *thread)
{
	return (uint64_t)order << 44 | (uint64_t)(core + 1) << 31 |
	       (thread ? thread->index + 1 : 0);
}

/* The activity that a counter with no values of its own stands for, or -1. */
int derived_activity(const struct capture_meta *meta, const struct capture_counter *counter);

struct observer binning_observer(struct binning *binning, struct dump *dump,
				 struct binning_options options);
void binning_finish(struct binning *binning);
void binning_free(struct binning *binning);

/* The last bin may be cut short by the end of the range. */
static inline int64_t bin_start(const struct binning *binning, size_t bin)
{
	return MIN(binning->dump->from + (int64_t)bin * binning->options.width, binning->dump->to);
}

/* A bin as the counter's class and display say, in its units. NAN where there is no value. */
double series_value(const struct binning *binning, const struct series *series, size_t bin);

/* For increments all but the total are rates per second. The total of anything else is NAN. */
struct series_summary {
	double total, low, mean, high;
};

struct series_summary series_summarise(const struct binning *binning, const struct series *series);

const char *series_units(const struct series *series);

/* "Title: Name", with the core or thread if it has one. To be freed. */
char *series_label(const struct series *series);

int64_t finest_bin_width(const struct dump *dump);

/* The least width of two significant digits that covers the range in so many bins. */
int64_t fitting_bin_width(const struct dump *dump, int64_t bins);

/* Bins as fine as the recorder polls, or fewer if the range is long: for summaries. */
int64_t summary_bin_width(const struct dump *dump);
