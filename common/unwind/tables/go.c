/* Go's own table gives only the size of a frame. Its calling convention fixes the rest. */
#include "unwind/tables/formats.h"
#include "util/text.h"

/*
 * These move from a goroutine's stack to the base of the thread's own. On x86-64 the frame pointer
 * still leads back, but on Arm nothing that a sample holds does.
 */
static bool starts_own_stack(const struct go_function *function)
{
	return text_equal(function->name, "runtime.systemstack") ||
	       text_equal(function->name, "runtime.asmcgocall");
}

/* On 32-bit Arm, the register that keeps the stack pointer during a call of the vDSO, or 0. */
static uint8_t holder_of_sp(const struct go_function *function)
{
	if (text_equal(function->name, "runtime.vdsoCall"))
		return 5;

	/* Older releases have no such function. */
	bool reads_clock = text_equal(function->name, "runtime.nanotime1") ||
			   text_equal(function->name, "runtime.walltime");

	return reads_clock && function->switches_stack ? 4 : 0;
}

/*
 * A signal's handler preempts a goroutine by faking a call. On Arm it first pushes the link
 * register, which may hold the only copy of the interrupted function's return address. So the place
 * of the interruption is restored to another register: the one that the runtime itself returns by.
 */
static bool preemption_rule(const struct architecture *architecture, int32_t size,
			    struct rule *rule)
{
	bool is_aarch64 = architecture->elf_machine == EM_AARCH64;
	int32_t pushed = is_aarch64 ? 16 : 4;

	*rule = (struct rule){ .cfa = { .offset = size + pushed, .base = architecture->sp },
			       .return_register = is_aarch64 ? 27 : 15,
			       .is_signal_frame = true };
	rule_add_slot(rule, architecture->lr, -pushed);
	if (size > 0)
		rule_add_slot(rule, rule->return_register, -pushed - size);
	else
		rule->restored[rule->count++] = (struct origin){ .target = rule->return_register,
								 .base = architecture->lr };
	if (is_aarch64 && size > 0)
		rule_add_slot(rule, architecture->fp, -pushed - size - 8);
	return size >= 0;
}

/*
 * On x86-64 the frame pointer is saved just under the return address, and on AArch64 just under the
 * frame. It is wrong for the one instruction of a prologue that has not stored it yet, but only a
 * function that switches stacks needs it. A function with no frame leaves it alone.
 */
bool go_rule(const struct go_table *table, const struct go_function *function,
	     const struct architecture *architecture, uint64_t address, struct rule *rule)
{
	int32_t size = go_frame_size(table, function, address);
	bool is_x86 = architecture->elf_machine == EM_X86_64;
	uint8_t holder =
		architecture->elf_machine == EM_ARM && size > 0 ? holder_of_sp(function) : 0;

	if (!is_x86 && text_equal(function->name, "runtime.asyncPreempt"))
		return preemption_rule(architecture, size, rule);

	/* The register was set when the first instruction had made the frame. */
	if (holder)
		size = go_frame_size(table, function, function->start + 4);
	*rule = (struct rule){ .cfa = { .offset = size + (is_x86 ? 8 : 0),
					.base = holder ? holder : (uint8_t)architecture->sp },
			       .return_register = is_x86 ? X86_RETURN_ADDRESS : architecture->lr,
			       .is_outermost = function->is_outermost ||
					       (!is_x86 && starts_own_stack(function)),
			       .keeps_record = architecture->word_size == 8 };
	if (is_x86 || size > 0)
		rule_add_slot(rule, rule->return_register, is_x86 ? -8 : -size);
	if (rule->keeps_record && size > 0)
		rule_add_slot(rule, architecture->fp, is_x86 ? -16 : -size - 8);
	return rule->is_outermost || (size >= 0 && (holder || !function->switches_stack));
}
