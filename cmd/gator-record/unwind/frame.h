/* A thread's registers as one of its frames sees them, and the copy of its stack. */
#pragma once

#include "perf/record.h"

/* Registers go by their DWARF numbers. */
#define REGISTERS_MAX 32
#define NO_REGISTER   (-1)

struct architecture {
	int elf_machine;
	size_t word_size;
	int registers; /* how many a rule may restore */
	int sp, fp, lr;
};

/* A frame borrows the copy of the stack from its sample, and has nothing to free. */
struct frame_state {
	const struct architecture *architecture;
	uint64_t pc;
	bool was_interrupted; /* `pc` is the next instruction, and not a return address */
	uint64_t registers[REGISTERS_MAX];
	uint64_t stack_start;
	struct slice stack;
};

/* For sample_regs_user. Zero on an architecture that we cannot unwind. */
uint64_t frame_register_mask(bool all);

/* False for a kernel thread, or a program whose registers the mask does not cover. */
bool frame_from_sample(struct frame_state *frame, const struct perf_sample *sample, uint64_t mask);

/* False if the word is outside the copy. */
bool frame_read(const struct frame_state *frame, uint64_t address, uint64_t *word);

/* Without the signature that pointer authentication adds. */
uint64_t frame_plain_address(uint64_t return_address);
