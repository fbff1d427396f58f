/*
 * Counters, CPU activity and threads over time, in equal bins. A binning is begun by making its
 * observer. It owns its series, and borrows the view.
 */
#pragma once

#include "gator-dump/analysis/replay.h"

/* What is worked out from switches, whether or not the capture has a counter for it. */
enum activity {
	ACTIVITY_USER = MODE_USER,
	ACTIVITY_SYSTEM = MODE_SYSTEM,
	ACTIVITY_IDLE = MODE_IDLE,
	ACTIVITY_BUSY = MODE_BUSY,
	ACTIVITY_UNKNOWN, /* gaps */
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
	const struct capture_counter *counter; /* a made-up one for an activity or a metric */
	const struct ratio *ratio;             /* NULL unless it is a metric's */
	size_t order;                /* the counter's index; activities and metrics come after */
	int32_t core;                /* NO_CORE for all together */
	const struct thread *thread; /* NULL for all together */
	bool is_activity;            /* a share of time, as a percentage */
	bool is_unknown;  /* an activity or a metric that the capture cannot tell, in any bin */
	bool is_estimate; /* the range is shorter than the time between its readings */
	int64_t total;    /* of its increments, as they are stored */
	struct bin bins[];
};

#define PROCESSES_MAX 1000

struct binning_options {
	int64_t width;
	bool per_core, per_thread;          /* split the counters that can be */
	bool cpu_activity;                  /* add what each core did, and its gaps */
	const struct idmap *active_threads; /* add the running time of these, by index */

	/* Add these processes' figures last: a rank below PROCESSES_MAX, by leader's index. */
	const struct idmap *processes;
	bool every_figure; /* or only the chief four */
};

struct binning {
	const struct view *view;
	struct binning_options options;
	size_t count;                /* of bins */
	VEC(struct series *) series; /* only those with data; in order at the end */

	struct idmap series_by_key;
	int derived[ACTIVITIES]; /* the capture's counter for each, or -1 */
};

/* The activity that a counter with no values of its own stands for, or -1. */
int derived_activity(const struct capture_facts *facts, const struct capture_counter *counter);

struct observer binning_observer(struct binning *binning, const struct view *view,
				 struct binning_options options);
void binning_free(struct binning *binning);

/* For series that are worked out from the others. The first returns NULL if there is none. */
const struct series *binning_find(const struct binning *binning,
				  const struct capture_counter *counter, int32_t core,
				  const struct thread *thread);
struct series *binning_add(struct binning *binning, const struct series *blank);
void binning_sort(struct binning *binning);

static inline bool binning_is_split(const struct binning *binning)
{
	return binning->options.per_core || binning->options.per_thread;
}

/* The last bin may be cut short by the end of the range. */
static inline int64_t bin_start(const struct binning *binning, size_t bin)
{
	return MIN(binning->view->from + (int64_t)bin * binning->options.width, binning->view->to);
}

/* A bin as the counter's class and display say, in its units. NAN where there is no value. */
double series_value(const struct binning *binning, const struct series *series, size_t bin);

/* For increments all but the total are rates per second. The total of anything else is NAN. */
struct series_summary {
	double total, low, mean, high;
	double unrounded_total;
};

struct series_summary series_summarise(const struct binning *binning, const struct series *series);

const char *series_units(const struct series *series);

/* "Title: Name", with the core or thread if it has one. To be freed. */
char *counter_label(const struct capture_counter *counter, int32_t core,
		    const struct thread *thread);

static inline char *series_label(const struct series *series)
{
	return counter_label(series->counter, series->core, series->thread);
}

/* The least width of two significant digits that covers the range in so many bins. */
int64_t fitting_bin_width(const struct view *view, int64_t bins, int64_t finest);

/* Bins as fine as the recorder polls, or fewer if the range is long: for summaries. */
int64_t summary_bin_width(const struct view *view);
