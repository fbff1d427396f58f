/* What the Arm instructions around an address say about its frame, read from the mapped file. */
#pragma once

#include "gator-record/unwind/frame.h"
#include "perf/maps.h"
#include "util/idmap.h"

/* How far back a prologue is looked for. */
#define CODE_WINDOW 4096

struct site {
	/* Taken as a return address, in which bit 0 means Thumb. */
	bool is_return; /* a call or a signal leads here, or there is no file to say otherwise */
	bool callee_is_thumb;
	int32_t callee; /* from the even address; 0 unless the call is direct */

	/* Taken as the next instruction. */
	bool is_in_plt, is_leaving; /* either way, nothing of its own is on the stack */
	bool is_in_leaf;            /* the last prologue left the return address in its register */
	uint16_t bare_bytes;        /* how many before it make no frame; at most CODE_WINDOW */
};

/* A cache of sites. It begins zeroed but for `images` and `maps`, which it borrows. */
struct code {
	const struct intern *images;
	const struct maps *maps; /* of the process at hand */
	struct idmap index;
	VEC(struct site) sites;
};

/* All zero for an address outside the mappings. Each place is read once. */
struct site code_site(struct code *code, const struct architecture *architecture, uint64_t address);

void code_free(struct code *code);
