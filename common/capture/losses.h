/* What a recording failed to keep. A zeroed one has lost nothing. */
#pragma once

#include "capture/event.h"

struct core_losses {
	uint64_t lost, throttled;
};

struct losses {
	VEC(struct core_losses) cores;
	int64_t cut_stacks; /* samples whose outer frames are missing */
};

/* Takes an EVENT_LOSS. */
void losses_add(struct losses *losses, const struct event *loss);

struct core_losses losses_total(const struct losses *losses);
void losses_free(struct losses *losses);
