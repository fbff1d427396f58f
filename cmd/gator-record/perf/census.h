/*
 * What /proc says of the threads that perf's records cannot: those that were there at the start,
 * and whatever became of them while records were being lost. It borrows the recorder and the table.
 */
#pragma once

#include "gator-record/recorder.h"
#include "perf/tasks.h"

struct census {
	struct recorder *recorder;
	struct tasks *tasks;
	bool system_wide;

	bool has_lost, is_due, was_put_off;
	int64_t not_before; /* it is slow, and must not be the cause of the next loss */
	size_t strangers;   /* the table's, when it was last taken */
};

/* Describes these processes as they are at time zero. */
void census_take_first(struct census *census, const pid_list *pids);

/*
 * One ring has ended full while others go on. A process may have called exec in what it dropped, so
 * one that now runs another program loses its mappings, and its samples have no names for a while.
 */
void census_distrust_maps(struct census *census, int64_t now);

/* Records may have been lost. */
void census_note_loss(struct census *census);

/* After a loss, brings the table up to date as of `now`. Otherwise it costs nothing. */
void census_catch_up(struct census *census, int64_t now);

/* Appends each process that the table takes to be alive. */
void census_list_living(const struct census *census, pid_list *pids);
