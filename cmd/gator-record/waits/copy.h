/* A wait, a wake-up or a stranger that has to outlast its sender. */
#pragma once

#include "capture/event.h"

struct event_copy {
	size_t size; /* of all of it */
	struct event event;
	struct location stack[]; /* and after that, a stranger's name */
};

/* The caller frees it. */
struct event_copy *event_copy(const struct event *event);
