#include "unwind/frame.h"

#define BIT(number) (UINT64_C(1) << (number))

#define X86_REGISTERS     0xff01ff /* without the flags and the segments */
#define AARCH64_REGISTERS (BIT(33) - 1)
#define ARM_REGISTERS     (BIT(16) - 1)

/* How one kind of kernel samples the registers of one kind of program. */
struct abi {
	int kernel;
	uint64_t kind; /* PERF_SAMPLE_REGS_ABI_32 or _64 */
	struct architecture architecture;
	uint64_t all, for_frames; /* sets of perf's numbers */
	int perf_pc;
	const int8_t *numbers; /* by perf's number; NULL where the two agree */
};

#define ARM_ARCHITECTURE                                                                    \
	{                                                                                   \
		.elf_machine = EM_ARM, .word_size = 4, .registers = 16, .sp = 13, .fp = 11, \
		.lr = 14                                                                    \
	}

static const int8_t x86_numbers[] = { 0, 3, 2, 1, 4, 5, 6, 7, [16] = 8, 9, 10, 11, 12, 13, 14, 15 };

static const struct abi abis[] = {
	{ .kernel = EM_X86_64,
	  .kind = PERF_SAMPLE_REGS_ABI_64,
	  .architecture = { .elf_machine = EM_X86_64,
			    .word_size = 8,
			    .registers = 17,
			    .sp = 7,
			    .fp = 6,
			    .lr = NO_REGISTER },
	  .all = X86_REGISTERS,
	  .for_frames = BIT(0) | BIT(6) | BIT(7) | BIT(8),
	  .perf_pc = 8,
	  .numbers = x86_numbers },
	{ .kernel = EM_AARCH64,
	  .kind = PERF_SAMPLE_REGS_ABI_64,
	  .architecture = { .elf_machine = EM_AARCH64,
			    .word_size = 8,
			    .registers = 32,
			    .sp = 31,
			    .fp = 29,
			    .lr = 30 },
	  .all = AARCH64_REGISTERS,
	  .for_frames = BIT(0) | BIT(29) | BIT(30) | BIT(31) | BIT(32),
	  .perf_pc = 32 },
	{ .kernel = EM_AARCH64,
	  .kind = PERF_SAMPLE_REGS_ABI_32,
	  .architecture = ARM_ARCHITECTURE,
	  .all = AARCH64_REGISTERS,
	  .for_frames = BIT(0) | BIT(7) | BIT(11) | BIT(13) | BIT(14) | BIT(32),
	  .perf_pc = 32 },
	{ .kernel = EM_ARM,
	  .kind = PERF_SAMPLE_REGS_ABI_32,
	  .architecture = ARM_ARCHITECTURE,
	  .all = ARM_REGISTERS,
	  .for_frames = ARM_REGISTERS,
	  .perf_pc = 15 },
};

uint64_t frame_register_mask(int kernel, bool all)
{
	uint64_t mask = 0;

	array_foreach(abi, abis)
		if (abi->kernel == kernel)
			mask |= all ? abi->all : abi->for_frames;
	return mask;
}

static void load_registers(struct frame_state *frame, const struct abi *abi, const uint64_t *values,
			   uint64_t mask)
{
	for (; mask; mask &= mask - 1, values++) {
		int number = __builtin_ctzll(mask);
		uint64_t value = abi->architecture.word_size == 4 ? (uint32_t)*values : *values;

		if (number == abi->perf_pc)
			frame->pc = value;
		else if (abi->all & BIT(number))
			frame->registers[abi->numbers ? abi->numbers[number] : number] = value;
	}
}

bool frame_from_sample(struct frame_state *frame, int kernel, const struct perf_sample *sample)
{
	array_foreach(abi, abis) {
		if (abi->kernel != kernel || abi->kind != sample->register_abi)
			continue;
		*frame = (struct frame_state){ .architecture = &abi->architecture,
					       .was_interrupted = true,
					       .stack = sample->stack };
		load_registers(frame, abi, sample->registers, sample->register_mask);
		frame->stack_start = frame->registers[abi->architecture.sp];
		return true;
	}
	return false;
}

/* A result of zero would pass for a new thread's. perf and DWARF agree on the other's number. */
void frame_sketch(struct perf_sample *sample, uint64_t registers[SKETCH_REGISTERS], int elf_class,
		  uint64_t sp, uint64_t pc)
{
	registers[0] = 1;
	registers[1] = sp;
	registers[2] = pc;
	sample->registers = registers;
	sample->register_abi =
		elf_class == ELFCLASS32 ? PERF_SAMPLE_REGS_ABI_32 : PERF_SAMPLE_REGS_ABI_64;
	array_foreach(abi, abis)
		if (abi->kernel == THIS_MACHINE && abi->kind == sample->register_abi)
			sample->register_mask = BIT(RESULT_REGISTER) | BIT(abi->architecture.sp) |
						BIT(abi->perf_pc);
}
