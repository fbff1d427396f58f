/* Turns a log's rows, in time order, into events. */
#pragma once

#include "gator-convert/log.h"

struct core_schedule {
	uint32_t running, interrupted; /* the second is what idle took over from */

	/* A stop or the end of an interval takes effect unless another thread starts just then. */
	bool has_pending;
	struct row pending;

	/* A gap lasts until the log next says who runs. */
	bool has_gap;
	struct event gap;
};

struct schedule {
	const struct log *log;
	struct event_sink sink;
	struct core_schedule *cores;
	uint64_t strays; /* switches out of a thread that was not running */
	struct row first_stray;
};

/* Introduces the threads to the sink. The schedule borrows the log and the sink's context. */
void schedule_start(struct schedule *schedule, const struct log *log, struct event_sink sink);
void schedule_take(struct schedule *schedule, const struct row *row, const char *text);
/* Emits the pending switches and frees the cores. The log and the strays can still be consulted. */
void schedule_finish(struct schedule *schedule);
