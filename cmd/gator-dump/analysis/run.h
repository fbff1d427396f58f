/*
 * What a comparison needs of one capture. A run owns all that it points to, so that captures can be
 * opened one at a time however many are compared.
 */
#pragma once

#include "gator-dump/analysis/pairing.h"

struct run_function {
	struct function_count count;
	int64_t own_self, own_total; /* without the samples of interrupts */
};

/* Counters that have one label are added up. */
struct run_counter {
	const char *label, *units;
	double value;     /* its total, or a level's mean */
	double unrounded; /* its total, as the range's edges cut it */
	bool is_total, is_machine_wide;
};

/* An image that is in some stack. */
struct run_image {
	const char *name;         /* as pairing_image() gives it */
	const char *build;        /* equal in two runs if an address is the same code in both */
	int64_t symbols;          /* how many were found for it; -1 if its file was not */
	int64_t samples, unnamed; /* self samples, and those of them that have only an address */
	int64_t unnamed_total;    /* the sum of the totals of the functions that have no name */
};

/* Of a step that only the idle thread took. */
#define NO_RUN_FUNCTION UINT32_MAX

/* The end of a call path, whatever the thread. Steps count from 1, and callers come first. */
struct run_step {
	uint32_t caller;   /* or EMPTY_PATH */
	uint32_t function; /* a place among the run's */
	int64_t self;
};

enum run_detail { WITHOUT_PATHS, WITH_PATHS };

struct run {
	const char *path;
	enum side side;

	/* How it was recorded, and how that ended */
	enum scope scope;
	int rate;            /* 0 unless its weights are a timer's samples */
	const char *trigger; /* what a sample stands for if that is not time, or NULL */
	bool is_from_perf;
	const char *units; /* of its weights, which are called samples whatever the measure */
	double grain;      /* as profile_grain() has it */
	bool is_sampled, lacks_stacks, lacks_kernel;
	enum stop_reason stop_reason;
	bool lacks_start;             /* as a snapshot does */
	int exit_status, exit_signal; /* as in the facts */
	bool is_complete, is_undersampled;
	bool has_stray_charges;           /* those of its measure do not add up to the count */
	double lost_share, unknown_share; /* of the records, and of the time */

	/* What it found. The idle thread is left out. */
	double running; /* in seconds; NAN if unknown */
	int64_t samples, own_samples;
	VEC(struct run_function) functions;
	VEC(struct run_step) steps; /* if it was measured with paths */
	VEC(struct run_counter) counters;
	VEC(struct run_image) images;
	struct pool pool;
};

/* Those before the change come first, and neither side is empty. */
typedef VEC(struct run) run_list;

/* Replays the view once. */
void run_measure(struct run *run, enum side side, struct view *view, struct symbols *symbols,
		 enum run_detail detail);
void run_free(struct run *run);

/* NULL if no stack of the run has that image. */
struct run_image *run_find_image(const struct run *run, const char *name);
