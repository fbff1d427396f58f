/* Turns a log's rows, in time order, into events. */
#pragma once

#include "gator-convert/log.h"

struct core_schedule {
	uint32_t running, interrupted; /* the second is what idle took over from */
	int64_t since;

	/* The running thread was on another core when it started here, or the reverse. */
	bool has_double;
	uint16_t other_core;
	struct flaw doubling;

	/* A stop or the end of an interval takes effect unless another thread starts just then. */
	bool has_pending;
	struct row pending;

	/* A gap lasts until the log next says who runs. */
	bool has_gap;
	struct event gap;

	/* The latest switch is held back while a later row may yet say that it was a preemption. */
	bool has_held;
	struct event held;
	uint32_t left; /* the thread that it stopped */
};

enum life { LIFE_UNBORN, LIFE_ALIVE, LIFE_OVER };

struct thread_schedule {
	uint16_t core; /* its latest */
	uint8_t life;
	bool is_ready, has_run;
};

struct schedule {
	struct log *log;
	struct event_sink sink;
	struct core_schedule *cores;
	struct thread_schedule *threads;
};

/*
 * Introduces the threads that are there from the start. The schedule borrows the sink's context and
 * the log, in which it counts the wake-ups and notes the flaws that it finds.
 */
void schedule_start(struct schedule *schedule, struct log *log, struct event_sink sink);
void schedule_take(struct schedule *schedule, const struct row *row, const char *text);
/* Emits the pending switches and frees what the schedule holds. */
void schedule_finish(struct schedule *schedule);
