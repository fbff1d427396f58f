/*
 * A trigger on a counter: on any reading of a level, or on how much an increment grew in the last
 * second, on all cores together. It begins zeroed but for its first two fields, and borrows the
 * spec, the sink's context and the recorder's facts.
 */
#pragma once

#include "gator-record/flight/occasion.h"
#include "gator-record/recorder.h"

struct counter_watch {
	const struct trigger_spec *spec;
	struct occasion_sink sink;

	const struct capture_facts *facts;
	const struct counter_style *style;
	double limit;
	VEC(bool) is_watched; /* by counter; each cluster may have its own */

	/* Of an increment: its total so far, and at the latest ticks. */
	double total;
	struct tick_total {
		int64_t time;
		double total;
	} ticks[NS_PER_SEC / TICK_NS + 2];
	size_t tick_count;
	VEC(int64_t) read_at; /* by core */
};

/* Whether a trigger names one of the figures that every recording has for each process. */
bool counter_watch_is_on_figure(const struct trigger_spec *spec);

/* Finds the counters. It needs to be freed even if that fails. */
int counter_watch_bind(struct counter_watch *watch, const struct recorder *recorder,
		       struct error *error);
void counter_watch_free(struct counter_watch *watch);

void counter_watch_see(struct counter_watch *watch, const struct event *event);
void counter_watch_tick(struct counter_watch *watch, int64_t now);
