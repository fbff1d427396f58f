/*
 * An event that takes a stack every time it fires. In a storm of switches that would slow a program
 * several times over, so a leaner twin then stands in: it leaves out the kernel's frames, and
 * copies less of the stack, or hardly any if the storm's stacks are shallow. The taker borrows the
 * session, and must stay in place until that is closed.
 */
#pragma once

#include "gator-record/perf/session.h"

struct stack_rate {
	int64_t since, count;
	bool has_deep_stacks;
};

enum stack_grade { STACK_FULL, STACK_LEAN, STACK_SHALLOW, STACK_GRADES };

/* Returns whether it unwound the sample, and then says how that ended. */
typedef bool stack_function(void *context, struct moment at, const struct perf_sample *sample,
			    struct walk_end *end);

struct stack_taker {
	struct perf_session *session;
	struct perf_event events[STACK_GRADES];
	enum stack_grade grade, leanest; /* that is in use, and that could be opened */
	stack_function *take;
	void *context;

	VEC(struct stack_rate) cores;
	int64_t last_storm;
};

/* How much of the stack is copied outside a storm. */
size_t stack_taker_size(const struct perf_session *session);

/*
 * Fills in a zeroed taker, and does sampling_add(). `take` stands in for the event's `on_sample`.
 * On failure, errno says why.
 */
int stack_taker_add(struct stack_taker *taker, struct perf_session *session,
		    const struct perf_event *event, stack_function *take);

/* Goes back to full stacks once a storm is over. */
void stack_taker_tick(struct stack_taker *taker, int64_t now);

void stack_taker_free(struct stack_taker *taker);
