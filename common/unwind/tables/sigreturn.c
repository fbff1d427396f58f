/* The AArch64 vDSO's return from a signal handler, for which Linux 5.8 and later give no table. */
#include "unwind/tables/formats.h"

#include <string.h>

/* From the stack pointer to x0 in the kernel's signal frame. sp and pc follow x30. */
#define SAVED_REGISTERS 312

enum { FIRST_CALLEE_SAVED = 19, SP = 31, PC = 32 };

/* A rule cannot name the pc, so it goes where a linker's veneer might have put anything. */
#define SCRATCH 16

bool sigreturn_rule(const struct elf_file *file, uint64_t address, struct rule *rule)
{
	static const uint32_t trampoline[] = { 0xd2801168, 0xd4000001 }; /* mov x8, #139; svc #0 */
	struct slice code = elf_file_bytes(file, (address + 1) & ~UINT64_C(3));

	if (code.size < sizeof(trampoline) ||
	    memcmp(code.data, trampoline, sizeof(trampoline)) != 0)
		return false;
	*rule = (struct rule){ .cfa = { .offset = SAVED_REGISTERS, .base = SP },
			       .return_register = SCRATCH,
			       .is_signal_frame = true };
	for (int number = FIRST_CALLEE_SAVED; number <= PC; number++)
		rule_add_slot(rule, number == PC ? SCRATCH : number, 8 * number);
	return true;
}
