/* A thread's registers as one of its frames sees them, and the copy of its stack. */
#pragma once

#include "perf/record.h"

#include <elf.h>
#include <string.h>

/* Kernels and programs go by ELF's numbers for their machines. */
#if defined(__x86_64__)
#define THIS_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define THIS_MACHINE EM_AARCH64
#elif defined(__arm__)
#define THIS_MACHINE EM_ARM
#else
#define THIS_MACHINE EM_NONE
#endif

/* The kernel follows only APCS frame records on 32-bit Arm, which no compiler makes by default. */
#define KERNEL_CAN_WALK (THIS_MACHINE != EM_ARM)

static inline bool machine_is_arm(int machine)
{
	return machine == EM_ARM || machine == EM_AARCH64;
}

#define RUNS_ARM_CODE machine_is_arm(THIS_MACHINE)

/* Registers go by their DWARF numbers. */
#define REGISTERS_MAX 32
#define NO_REGISTER   (-1)

/* Where a system call leaves its result, on every architecture. */
#define RESULT_REGISTER 0

/* x86 has no link register, so DWARF gives the return address this number. */
#define X86_RETURN_ADDRESS 16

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
	bool sp_is_unknown;   /* it is only a lower bound, as after an AArch64 frame record */
	uint64_t registers[REGISTERS_MAX];
	uint64_t signature_bits; /* where pointer authentication may sign a return address */
	uint64_t stack_start;
	struct slice stack;
};

/* For sample_regs_user. Zero for a kernel whose programs we cannot unwind. */
uint64_t frame_register_mask(int kernel, bool all);

/* False for a kernel thread, or a program of an unknown kind. Registers not sampled are zero. */
bool frame_from_sample(struct frame_state *frame, int kernel, const struct perf_sample *sample);

/*
 * Gives a sample the registers of a thread on this machine whose program is of that ELF class, and
 * of which only the stack pointer and the pc are known. The sample then points at `registers`.
 */
#define SKETCH_REGISTERS 3
void frame_sketch(struct perf_sample *sample, uint64_t registers[SKETCH_REGISTERS], int elf_class,
		  uint64_t sp, uint64_t pc);

/* False if the word is outside the copy. */
static inline bool frame_read(const struct frame_state *frame, uint64_t address, uint64_t *word)
{
	uint64_t offset = address - frame->stack_start;
	size_t size = frame->architecture->word_size;
	uint32_t narrow;

	if (offset > frame->stack.size || frame->stack.size - offset < size)
		return false;
	if (size == sizeof(*word)) {
		memcpy(word, frame->stack.data + offset, sizeof(*word));
		return true;
	}
	memcpy(&narrow, frame->stack.data + offset, sizeof(narrow));
	*word = narrow;
	return true;
}

static inline uint64_t frame_sp(const struct frame_state *frame)
{
	return frame->registers[frame->architecture->sp];
}

static inline uint64_t frame_fp(const struct frame_state *frame)
{
	return frame->registers[frame->architecture->fp];
}

/* How an attempt to make a frame its caller's went. The frame is unchanged unless it was taken. */
enum step { STEP_TAKEN, STEP_BEYOND_COPY, STEP_FAILED };

/* Why a word could not be read: it is further up the stack than was copied, or not on it. */
static inline enum step frame_missing(const struct frame_state *frame, uint64_t address)
{
	const uint64_t stack_max = 64 * MIB;

	return address - frame->stack_start < stack_max ? STEP_BEYOND_COPY : STEP_FAILED;
}

static inline uint64_t frame_plain_address(const struct frame_state *frame, uint64_t return_address)
{
	return return_address & ~frame->signature_bits;
}
