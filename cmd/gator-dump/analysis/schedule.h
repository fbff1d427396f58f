/* The replay's part for the scheduler: it alone turns switches into spans of time. */
#pragma once

#include "gator-dump/analysis/waits.h"

struct schedule {
	struct view *view;
	struct observers observers;
	VEC(struct core_state) cores;
	VEC(struct thread_state) threads; /* by index */
	bool shows_modes, tells_activity, notes_holders;
	enum cpu_mode first_mode; /* of the latest sample that was a program's thread's first */
	struct waits waits;
};

void schedule_begin(struct schedule *schedule, struct view *view, struct observers observers);

void schedule_switch(struct schedule *schedule, const struct thread *incoming,
		     const struct event *event);

/* A sample shows which side of the kernel the time before it was spent on. */
void schedule_sample(struct schedule *schedule, const struct thread *thread,
		     const struct event *event);
void schedule_stranger(struct schedule *schedule, const struct event *event);

/* Takes an EVENT_LOSS that has a length. The core is nobody's until its next switch. */
void schedule_gap(struct schedule *schedule, const struct event *event);

/* When the thread took the core, if it has it or was the last to leave it. Otherwise -1. */
int64_t schedule_run_start(const struct schedule *schedule, const struct thread *thread,
			   int32_t core);

/* Ends the spans that are still open, and frees all. */
void schedule_end(struct schedule *schedule);
