/*
 * The lines of a kernel's list of symbols that some samples need, which are few of the whole. It
 * first observes the samples, then is settled, and then is offered the symbols, in any order. It
 * owns its lines. A zeroed one needs none.
 */
#pragma once

#include "capture/event.h"
#include "util/buffer.h"
#include "util/idmap.h"

/* A sampled address, and the highest symbol between the sampled address below it and itself. */
struct kernel_need {
	uint64_t address, symbol_address;
	struct buffer line;
};

struct kernel_needs {
	struct idmap addresses;
	VEC(struct kernel_need) all; /* by address, once settled */
};

void kernel_needs_free(struct kernel_needs *needs);

/* Takes a sample or a charge. */
void kernel_needs_observe(struct kernel_needs *needs, const struct event *event);

/* Returns whether there are any. */
bool kernel_needs_settle(struct kernel_needs *needs);

/* The place of the first need at or above an address, or their number. */
size_t kernel_needs_from(const struct kernel_needs *needs, uint64_t address);

/* If a symbol at this address is wanted, returns an empty buffer for its line. Otherwise NULL. */
struct buffer *kernel_needs_offer(struct kernel_needs *needs, uint64_t address);

/* Appends the lines that were kept. */
void kernel_needs_list(const struct kernel_needs *needs, struct buffer *text);
