/*
 * A doubt is a reason why a figure may not be the truth. A list holds each once, in order of
 * arrival, and owns their strings. A zeroed list is empty.
 */
#pragma once

#include "util/intern.h"

/* The kinds of figure that a doubt touches, or that a report shows. */
enum {
	FIGURE_SAMPLES = 1 << 0,
	FIGURE_STACKS = 1 << 1,
	FIGURE_NAMES = 1 << 2,
	FIGURE_TIMES = 1 << 3,
	FIGURE_MODES = 1 << 4, /* the split between user and system time */
	FIGURE_COUNTERS = 1 << 5,
	FIGURE_ENERGY = 1 << 6,
	FIGURE_ANNOTATIONS = 1 << 7,
	FIGURE_FILES = 1 << 8, /* the capture as it is stored */
};

#define FIGURE_KINDS 9
#define ALL_FIGURES  ((1U << FIGURE_KINDS) - 1)

/* By bit, as reports spell them. */
extern const char *const figure_names[FIGURE_KINDS];

/* gator-doubts(7) says what each means. A code decides which figures its doubts touch. */
enum doubt_code {
	DOUBT_NOTE, /* stored without a code, or with one that is newer than this program */
	DOUBT_INCOMPLETE,
	DOUBT_DAMAGE,
	DOUBT_FLAW,
	DOUBT_MISSING_FILE,
	DOUBT_UNREAD,
	DOUBT_FOREIGN,
	DOUBT_LOG,
	DOUBT_CRASH,
	DOUBT_SURVIVORS,
	DOUBT_UNFOLLOWED,
	DOUBT_SCOPE,
	DOUBT_LOSS,
	DOUBT_GAP,
	DOUBT_LATE,
	DOUBT_THROTTLED,
	DOUBT_UNSAMPLED,
	DOUBT_SAMPLING,
	DOUBT_OVERHEAD,
	DOUBT_USER_SPACE,
	DOUBT_SWITCHES,
	DOUBT_WAITS,
	DOUBT_CORES,
	DOUBT_EXTENT,
	DOUBT_STACKS,
	DOUBT_SYMBOLS,
	DOUBT_COUNTER,
	DOUBT_CHARGES,
	DOUBT_ESTIMATE,
	DOUBT_ENERGY,
	DOUBT_ANNOTATIONS,
	DOUBT_RECORDER,
	DOUBT_CODES,
};

struct doubt {
	enum doubt_code code;
	const char *text;
	const char *remedy; /* NULL if nothing is known to help */

	/* What it is confined to, if anything. */
	bool has_core;
	int32_t core;
	int64_t from, to; /* both 0 for the whole capture */
	const char *image, *counter;
};

struct doubts {
	VEC(struct doubt) all;
	struct intern texts, details;
};

/* These return whether the doubt is new. The second takes all but the text from `about`. */
bool doubts_add(struct doubts *doubts, enum doubt_code code, const char *format, ...)
	PRINTF_LIKE(3, 4);
bool doubts_add_about(struct doubts *doubts, struct doubt about, const char *format, ...)
	PRINTF_LIKE(3, 4);
bool doubts_add_copy(struct doubts *doubts, const struct doubt *doubt);

bool doubts_contain(const struct doubts *doubts, const char *text);
size_t doubts_count(const struct doubts *doubts, enum doubt_code code);
void doubts_free(struct doubts *doubts);

const char *doubt_code_name(enum doubt_code code);
enum doubt_code doubt_code_named(const char *name);

/* FIGURE_ bits. */
unsigned doubt_touches(const struct doubt *doubt);
