/* Timestamps into nanoseconds: their unit, their wraparound, and the steps back among them. */
#pragma once

#include "gator-convert/decimal.h"
#include "gator-convert/options.h"
#include "util/error.h"

/* How the timestamps seen so far are spelled. */
struct time_spelling {
	uint64_t wholes, decimals; /* of those with no unit, and not zero */
	uint64_t suffixed;
	bool has_fractions;
	bool has_pointed_ids; /* as 101.0, which shows that every number was given a point */
	bool has_unmarked;    /* below a thousand */
	char proven_mark, doubtful_mark;
	bool has_doubtful_zero; /* as 1,500 */
};

struct step_back {
	int64_t from, to;
	uint64_t line;
};

/* One core's times, in the order of the file. */
struct time_stream {
	bool started;
	int64_t latest;
	uint64_t latest_line;
	bool has_risen;           /* to the latest, from the time before it */
	struct step_back pending; /* until the next time shows whether they carry on from it */
};

/* The earliest or the latest time, if it lies far from the others. */
struct stray {
	uint64_t line;
	int64_t distance;
	bool is_late;
};

/* A timebase is part of a log, which frees `streams`. It borrows the options and the units. */
struct timebase {
	const struct options *options;
	struct time_spelling expected, seen; /* in the sample, and in this reading */
	bool is_trial;
	char mark;
	bool is_mark_guessed;
	const char *guess; /* what the guess made of a doubtful mark, once it has mattered */
	const struct time_unit *stated; /* by the log, for all of its timestamps; or NULL */
	const struct time_unit *used;   /* for the latest */
	bool rounded;

	uint64_t previous_raw, largest_raw, wraps;

	VEC(struct time_stream) streams;
	bool has_times;
	int64_t first, last;
	uint64_t first_line, last_line;
	bool is_first_misplaced, is_last_misplaced; /* among the lines around it */
	bool has_bulk;
	int64_t bulk_first, bulk_last; /* of the times that are in order with both neighbours */
	int64_t previous;
	struct stray leap; /* the longest step from one record to the next, either way */
	uint64_t steps_back;
	struct step_back worst; /* of those from which the times carry on */
};

/* Whether the text is a number with a unit or none, or a clock reading. */
bool is_timestamp(struct slice text);

/* Settles the decimal mark from the options and from what is expected. `separator` may be 0. */
void timebase_choose_mark(struct timebase *base, char separator);

/* `unit` is the field's own, or NULL. A length is never unwrapped. */
int timebase_read(struct timebase *base, struct slice text, const struct time_unit *unit,
		  bool is_length, int64_t *ns, struct error *error);

/* Whether the unit was told by the spelling alone. */
static inline bool timebase_is_assumed(const struct timebase *base)
{
	return base->seen.wholes || base->seen.decimals;
}

void timebase_extend(struct timebase *base, int64_t time, uint64_t line);

/* Extends the range, and follows the order of one stream. */
void timebase_follow(struct timebase *base, size_t stream, int64_t time, uint64_t line);

/* These three are for when the whole range is known. The first returns how many it found. */
size_t timebase_find_strays(const struct timebase *base, struct stray strays[2]);

/* Whether nearly all of the range is one step, as when a clock is set. */
bool timebase_has_leap(const struct timebase *base);

/* Fails, and gives the line, if the log wraps, restarts or is too long. */
int timebase_check(const struct timebase *base, uint64_t *line, struct error *error);
