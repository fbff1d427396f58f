/*
 * Keeps the files of sampled images within reach until a capture is finished, whatever becomes of
 * their names and processes. It begins zeroed but for the recorder, which it borrows.
 */
#pragma once

#include "gator-record/images/jit-map.h"
#include "gator-record/recorder.h"

struct held_image {
	bool is_held;
	int64_t last_used; /* on a stack, or mapped by a process that may be waiting in it */
	struct jit_map jit_map;
};

struct holdings {
	struct recorder *recorder;
	VEC(struct held_image) by_image;
	int64_t swept_at;
};

void holdings_free(struct holdings *holdings);

/* The image is on a stack of `tid`'s. */
void holdings_use(struct holdings *holdings, uint32_t image, int32_t tid, int64_t time);

/* Returns a descriptor that the caller closes, or -1. */
int holdings_open_jit_map(const struct holdings *holdings, uint32_t image);

/*
 * Lets go of what no capture from `needed_from` on could need. Otherwise a recording without end
 * would keep every deleted program on its disk, and its unwind tables in memory.
 */
void holdings_sweep(struct holdings *holdings, int64_t now, int64_t needed_from);
