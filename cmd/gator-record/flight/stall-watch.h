/*
 * A trigger on how long some threads stay off the cores. It begins zeroed but for its first three
 * fields, and borrows the spec and the sink's context.
 */
#pragma once

#include "capture/event.h"
#include "gator-record/flight/occasion.h"
#include "gator-record/flight/options.h"
#include "util/idmap.h"

struct stall_watch {
	const struct trigger_spec *spec;
	struct occasion_sink sink;

	/* A wait fires it as it ends, which shows who ended it; or this long past the limit. */
	int64_t patience_ns;

	struct idmap threads; /* those that it names, by tid */
	VEC(int32_t) running; /* by core */
	bool has_matched;
};

void stall_watch_free(struct stall_watch *watch);
void stall_watch_see(struct stall_watch *watch, const struct event *event);
void stall_watch_tick(struct stall_watch *watch, int64_t now);
