/* What a recording failed to keep. A zeroed one has lost nothing. */
#pragma once

#include "capture/event.h"

struct core_losses {
	uint64_t lost, throttled;
};

/* The stacks that were cut for one reason in one image. The strings outlive the losses. */
struct cut {
	const char *cause; /* one of the words that gator-stacks(7) lists */
	const char *image; /* of the outermost frame that was found */
	int64_t samples;
};

struct losses {
	VEC(struct core_losses) cores;
	int64_t cut_stacks;   /* samples whose outer frames are missing */
	VEC(struct cut) cuts; /* the same samples, where the producer told them apart */
};

/* Takes an EVENT_LOSS. */
void losses_add(struct losses *losses, const struct event *loss);

struct core_losses losses_total(const struct losses *losses);
void losses_free(struct losses *losses);
