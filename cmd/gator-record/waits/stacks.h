/*
 * An event that takes a stack every time it fires. In a storm of switches that would slow a program
 * several times over, so a leaner twin then stands in: it leaves out the kernel's frames, and
 * copies less of the stack. The taker borrows the session, and must stay in place until that is
 * closed.
 */
#pragma once

#include "gator-record/perf/session.h"

struct stack_rate {
	int64_t since, count;
};

struct stack_taker {
	struct perf_session *session;
	struct perf_event full, lean;
	bool has_lean;
	void (*on_sample)(void *context, struct moment at, const struct perf_sample *sample);
	void *context;

	VEC(struct stack_rate) cores;
	int64_t last_storm;
};

/* How much of the stack is copied outside a storm. */
size_t stack_taker_size(const struct perf_session *session);

/* Fills in a zeroed taker, and does sampling_add(). On failure, errno says why. */
int stack_taker_add(struct stack_taker *taker, struct perf_session *session,
		    const struct perf_event *event);

/* Goes back to full stacks once a storm is over. */
void stack_taker_tick(struct stack_taker *taker, int64_t now);

void stack_taker_free(struct stack_taker *taker);
