/* The words that people use in logs. Letter case and punctuation never matter. */
#pragma once

#include "capture/event.h"
#include "util/slice.h"

/*
 * A timestamp multiplied by `ns` and divided by `per` is in nanoseconds. For ticks, `per` is 0
 * until their rate is given.
 */
struct time_unit {
	const char *name;
	uint64_t ns, per;
};

extern const struct time_unit nanoseconds, seconds, ticks;

enum role {
	ROLE_NONE,
	ROLE_TIME,
	ROLE_TID,
	ROLE_TASK, /* an id or a name */
	ROLE_ID,   /* perhaps only the row's number */
	ROLE_PID,
	ROLE_NAME,
	ROLE_CPU,
	ROLE_IDLE,
	ROLE_STATE,
	ROLE_PREVIOUS_STATE,
	ROLE_EVENT,
	ROLE_MARKER,
	ROLE_END,
	ROLE_DURATION,
	ROLE_UNIT,
	ROLE_WAKER,
	ROLE_FROM, /* these two are threads beside a time, and else times */
	ROLE_TO,
	ROLES, /* and from here on, the counters that were asked for */
};

enum action {
	ACTION_OTHER,
	ACTION_IN,
	ACTION_OUT,
	ACTION_PREEMPTED,
	ACTION_IDLE,
	ACTION_IDLE_END,
	ACTION_MARKER,
};

/* What a word says of a thread, if it does not switch it. */
enum news {
	NEWS_NONE,
	NEWS_WOKEN,
	NEWS_RESUMED, /* woken by one particular call, of the many that wake threads */
	NEWS_READY,   /* woken or preempted */
	NEWS_CREATED,
	NEWS_DELETED,
};

struct meaning {
	enum action action;
	enum news news;
	bool is_sleep; /* the word says that the thread stopped of its own accord */
	bool is_loose; /* as "resume" and "ready" are, beside "switched_in" and "switched_out" */
};

struct field_name {
	int role;
	const struct time_unit *unit; /* as in "Time (ms)" and "ts_us"; or NULL */
	bool is_next;                 /* as "next_task" is, beside "task" */
};

/* Of two fields of one role, one that is definite wins, and else the first. */
static inline bool field_is_definite(struct field_name name)
{
	return name.is_next || (name.unit && name.unit->per);
}

/* Lower case, with only the letters and digits. */
struct word {
	char text[64];
};

struct word word_of(struct slice text);

struct field_name field_name_parse(struct slice text);
const char *role_name(enum role role);
/* Returns a constant, or NULL if the text names no unit. */
const struct time_unit *time_unit_named(struct slice text);
struct meaning meaning_of(struct slice text);

static inline enum action action_named(struct slice text)
{
	return meaning_of(text).action;
}

/* Of a waker that is none of the log's threads. Any name that says no more is WAKER_THREAD. */
enum waker_kind waker_named(struct slice text);

/* 1 for a word that says idle, 0 for one that says busy, and -1 for any other. */
int idle_flag_named(struct slice text);
bool is_idle_task_name(struct slice text);

/* What a spreadsheet or a script leaves where it has no value: "#DIV/0!", and "NaN" or "n/a". */
bool starts_with_cell_error(struct slice text);
bool is_placeholder(struct slice text);

/* As "Total", which labels a row that is no record. */
bool is_summary_label(struct slice text);
