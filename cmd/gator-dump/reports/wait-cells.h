/* How the reports on waits name stacks, places and wakers. */
#pragma once

#include "gator-dump/analysis/interrupts.h"
#include "gator-dump/analysis/places.h"
#include "gator-dump/analysis/stalls.h"
#include "gator-dump/dump.h"

/* It borrows the dump, and owns the strings that it returns. */
struct wait_namer {
	struct dump *dump;
	struct places places;
	struct interrupts interrupts;
	function_list functions;
	struct labels labels;
	struct pool pool;
};

void wait_namer_init(struct wait_namer *namer, struct dump *dump);
void wait_namer_free(struct wait_namer *namer);

/* Labels tell namesakes apart, so every stack must be met before any function is named. */
void wait_namer_meet(struct wait_namer *namer, const struct wait *wait);
const char *name_function(struct wait_namer *namer, const struct function *function);

/* A time in the capture, in seconds, that --at can be given to find the stall again. */
const char *name_start(struct wait_namer *namer, const struct stall *stall);

/* The fields of a stall, none of which is shown in text. */
#define STALL_FIELDS                                                                           \
	{ .field = "start_ns" }, { .field = "duration_ns" }, { .field = "tid" },               \
		{ .field = "thread" }, { .field = "state" }, { .field = "stack" },             \
		{ .field = "waker" }, { .field = "waker_tid" }, { .field = "waker_stack" },    \
		{ .field = "pid" }, { .field = "core" }, { .field = "function" },              \
		{ .field = "waker_function" }, { .field = "delay_ns" }, { .field = "holder" }, \
		{ .field = "holder_tid" }, { .field = "held_ns" },                             \
	{                                                                                      \
		.field = "cut"                                                                 \
	}

void add_stall_cells(struct table *table, struct wait_namer *namer, const struct stall *stall);

/* "waiting" where the capture cannot tell a sleep from a preemption. */
const char *name_state(const struct capture_facts *facts, enum span_state state);

/* If the capture has no wake-ups, notes this consequence of that, and how to record them. */
void note_lack_of_wakeups(const struct dump *dump, const char *consequence);
