/* What each process used in the view's range. The list borrows the view's threads. */
#pragma once

#include "gator-dump/analysis/usage.h"

enum certainty { UNKNOWN_FIGURE, LOWER_BOUND, WHOLE_FIGURE };

struct process_usage {
	const struct thread *leader;
	int64_t running_ns; /* of its chosen threads, or -1; the rest is of them all */

	/* Totals, and the peak of resident memory. */
	int64_t figures[PROCESS_FIGURES];
	enum certainty certainty[PROCESS_FIGURES];

	bool has_resident; /* it was read while it lived in the range, so these two are known */
	int64_t first_resident, last_resident;
};

typedef VEC(struct process_usage) process_list;

/* Replays the view, of which `usage` is. The largest come first. The caller frees the list. */
void processes_measure(process_list *processes, struct view *view, const struct usage *usage);

static inline int64_t process_growth(const struct process_usage *process)
{
	return process->has_resident ? process->last_resident - process->first_resident : 0;
}

/*
 * Replays the view too, and takes in turn the process that grew most, moved most bytes and is
 * largest, until it has so many. `ranks` gets that order, by their leaders' indexes.
 */
void processes_choose(struct view *view, const struct usage *usage, size_t most,
		      struct idmap *ranks);
