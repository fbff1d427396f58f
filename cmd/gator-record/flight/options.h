/* The flight recorder's part of the command line. Its strings are in argv or in its own pool. */
#pragma once

#include "util/pool.h"
#include "util/vec.h"

enum trigger_kind { TRIGGER_MARKER, TRIGGER_STALL, TRIGGER_COUNTER, TRIGGER_KINDS };

struct trigger_spec {
	const char *text; /* as it was given */
	enum trigger_kind kind;
	const char *subject; /* a marker's text, a thread or a counter */
	int64_t limit_ns;    /* of a stall */

	/* Of a counter */
	const char *limit; /* whose prefix depends on what is counted */
	bool is_floor;
	VEC(const struct catalogue_event *) events; /* that it names, once counters are chosen */
};

struct flight_options {
	int64_t keep_ns; /* 0 unless this is a flight recording */
	int64_t keep_size, after_ns, hold_off_ns, max_snapshots;
	VEC(struct trigger_spec) triggers;

	bool asks_for_snapshot; /* instead of recording */
	int32_t asked_pid;      /* or 0 for any recorder */

	const char *needs_keep_last; /* the name of an option that means nothing without it */
	bool has_hold_off;
	struct pool pool;
};

enum {
	OPTION_KEEP_LAST = 512,
	OPTION_KEEP_SIZE,
	OPTION_TRIGGER,
	OPTION_AFTER,
	OPTION_HOLD_OFF,
	OPTION_MAX_SNAPSHOTS,
	OPTION_SNAPSHOT,
};

/* These exit on a usage error. The first ignores other options, and the second follows the last. */
void flight_options_take(struct flight_options *options, int option, const char *value);
void flight_options_settle(struct flight_options *options);

bool flight_options_have(const struct flight_options *options, enum trigger_kind kind);
void flight_options_free(struct flight_options *options);
