/*
 * The replay's part for counters. A reading is a point, and this alone gives it a length: an
 * increment built up evenly since the reading before it, and a level holds until the next. An
 * unchosen counter is told only if some observer says that it needs it.
 */
#pragma once

#include "gator-dump/analysis/schedule.h"

struct readings {
	struct view *view;
	const struct schedule *schedule;
	struct observers observers;
	int idle_state, idle_time, thread_time; /* the indexes of those counters, or -1 */
	VEC(bool) is_needed;                    /* by counter */
	VEC(struct poll_times) polls;
	VEC(struct counter_span) levels;        /* whose ends are not known yet */
	struct idmap poll_by_key, level_by_key; /* a place in those, plus one */
};

/* It has the schedule's view and observers, and borrows the schedule. */
void readings_begin(struct readings *readings, const struct schedule *schedule);

/* Whether the schedule must be fed, to say when a counter's threads were running. */
bool readings_need_switches(const struct readings *readings);

/* Takes an EVENT_COUNTER or an EVENT_IDLE. */
void readings_feed(struct readings *readings, const struct event *event);

/* Ends the levels that still hold, and frees all. */
void readings_end(struct readings *readings);

/* Shares out an amount in proportion to time. `to` itself is outside. */
struct share amount_share(const struct counter_span *amount, int64_t from, int64_t to);
