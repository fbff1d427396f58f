/*
 * Compares the rules that are inferred from 32-bit Arm instructions with the compiler's own, in
 * .debug_frame. Prints how many places were right, unknown and wrong, and lists those on stderr.
 *
 * Usage: check-inference PROGRAM <PLACES
 *
 * A place is a line "ADDRESS KIND": i for an instruction, and r for a return address.
 */
#include "unwind/arm/effect.h"
#include "unwind/arm/infer.h"
#include "unwind/tables/formats.h"

#include <err.h>
#include <stdio.h>

#define STACK_START 0x10000
#define STACK_WORDS (64 * KIB)

static const struct architecture arm = {
	.elf_machine = EM_ARM, .word_size = 4, .registers = 16, .sp = 13, .fp = 11, .lr = 14
};

enum verdict { RIGHT, UNKNOWN, WRONG, NOT_COMPARABLE, VERDICTS };

/* Every word of this stack differs, so the same caller means the same slot. */
static enum verdict compare(const struct rule *truth, const struct rule *inferred, bool interrupted)
{
	static uint32_t stack[STACK_WORDS];
	struct frame_state expected = { .architecture = &arm,
					.was_interrupted = interrupted,
					.registers = { [ARM_THUMB_FP] = STACK_START + 256,
						       [ARM_FP] = STACK_START + 512,
						       [ARM_SP] = STACK_START,
						       [ARM_LR] = 1 },
					.stack_start = STACK_START,
					.stack = { .data = (char *)stack, .size = sizeof(stack) } };
	struct frame_state found = expected;

	for (size_t i = 0; !stack[STACK_WORDS - 1]; i++)
		stack[i] = 2 + i;
	if (!inferred)
		return UNKNOWN;

	/* With a frame pointer both may be right, and only a real stack would show it. */
	if (truth->cfa.base != inferred->cfa.base || rule_apply(truth, &expected) != STEP_TAKEN)
		return NOT_COMPARABLE;
	if (rule_apply(inferred, &found) != STEP_TAKEN)
		return UNKNOWN;
	return found.pc == expected.pc && frame_sp(&found) == frame_sp(&expected) ? RIGHT : WRONG;
}

int main(int argc, char **argv)
{
	struct elf_file *program = argc == 2 ? elf_file_open(argv[1]) : NULL;
	Dwarf *dwarf = program ? dwarf_begin_elf(program->elf, DWARF_C_READ, NULL) : NULL;
	struct slice file;
	long counts[VERDICTS] = { 0 };
	char line[64], *kind;

	if (!dwarf)
		errx(2, "usage: check-inference PROGRAM <PLACES");
	file.data = elf_rawfile(program->elf, &file.size);
	while (fgets(line, sizeof(line), stdin)) {
		uint64_t address = strtoull(line, &kind, 16), offset;
		bool interrupted = kind[1] == 'i';
		struct rule truth, inferred;

		if (!cfi_rule(dwarf_getcfi(dwarf), &arm, (address & ~UINT64_C(1)) - !interrupted,
			      &truth) ||
		    truth.is_outermost || !elf_file_offset(program, address, &offset))
			continue;
		bool found =
			arm_infer_rule(file, offset, interrupted, GUESS_FROM_RETURN, &inferred) ||
			arm_infer_rule(file, offset, interrupted, GUESS_FROM_PROLOGUE, &inferred);
		enum verdict verdict = compare(&truth, found ? &inferred : NULL, interrupted);

		counts[verdict]++;
		if (verdict == UNKNOWN || verdict == WRONG)
			fprintf(stderr, "%" PRIx64 " %s: frame of %d, inferred %d\n", address,
				verdict == WRONG ? "wrong" : "unknown", truth.cfa.offset,
				found ? inferred.cfa.offset : -1);
	}
	printf("%ld %ld %ld\n", counts[RIGHT], counts[UNKNOWN], counts[WRONG]);
	dwarf_end(dwarf);
	elf_file_close(program);
	return 0;
}
