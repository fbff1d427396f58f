/* libdw runs the call frame program; this keeps the forms of answer that compilers produce. */
#include "unwind/tables/formats.h"

#include <dwarf.h>
#include <stdlib.h>

static bool take_operation(const Dwarf_Op *operation, struct origin *origin)
{
	uint64_t base;

	if (operation->atom == DW_OP_call_frame_cfa) {
		origin->base = BASE_CFA;
		return true;
	}
	if (operation->atom == DW_OP_plus_uconst) {
		origin->offset = (int32_t)((uint64_t)origin->offset + operation->number);
		return true;
	}
	if (operation->atom == DW_OP_bregx || operation->atom == DW_OP_regx) {
		base = operation->number;
		origin->offset = operation->atom == DW_OP_bregx ? (int32_t)operation->number2 : 0;
	} else if (operation->atom >= DW_OP_breg0 && operation->atom <= DW_OP_breg31) {
		base = operation->atom - DW_OP_breg0;
		origin->offset = (int32_t)operation->number;
	} else {
		return false;
	}
	origin->base = (uint8_t)base;
	return base < REGISTERS_MAX;
}

/*
 * The CFA's expression gives a value, and a register's gives the place of one, unless it says
 * otherwise.
 */
static bool translate(const Dwarf_Op *operations, size_t count, bool is_cfa, struct origin *origin)
{
	uint8_t last = operations[count - 1].atom;

	origin->is_stored =
		is_cfa ? last == DW_OP_deref : last != DW_OP_stack_value && last != DW_OP_regx;
	count -= last == (is_cfa ? DW_OP_deref : DW_OP_stack_value);
	for (size_t i = 0; i < count; i++)
		if (!take_operation(&operations[i], origin))
			return false;
	return count;
}

/*
 * An x86-64 PLT entry has a word more on the stack from a stated byte on, and says so in
 * arithmetic.
 */
static bool translate_plt(const Dwarf_Op *operations, size_t count, uint64_t address,
			  struct origin *cfa)
{
	if (count != 9 || operations[2].atom != DW_OP_lit15 || operations[5].atom != DW_OP_ge)
		return false;
	*cfa = (struct origin){
		.offset = (int)(address & 15) >= operations[4].atom - DW_OP_lit0 ? 16 : 8, .base = 7
	};
	return operations[0].atom == DW_OP_breg7;
}

static bool is_scaled_register(const Dwarf_Op *operations, struct origin *index)
{
	return take_operation(&operations[0], index) && index->base != BASE_CFA && !index->offset &&
	       operations[1].atom >= DW_OP_lit0 && operations[1].atom <= DW_OP_lit31 &&
	       operations[2].atom == DW_OP_mul && operations[3].atom == DW_OP_plus;
}

/* OpenSSL's assembly says "[register + offset] + addend", at times with a scaled index too. */
static bool translate_saved_sp(const Dwarf_Op *operations, size_t count, struct rule *rule)
{
	struct origin index = { 0 };

	if ((count != 3 && !(count == 7 && is_scaled_register(operations + 1, &index))) ||
	    operations[count - 2].atom != DW_OP_deref ||
	    operations[count - 1].atom != DW_OP_plus_uconst)
		return false;
	rule->cfa = (struct origin){ .is_stored = true };
	rule->cfa_addend = (int32_t)operations[count - 1].number;
	rule->cfa_index = index.base;
	rule->cfa_scale = count == 7 ? operations[2].atom - DW_OP_lit0 : 0;
	return take_operation(&operations[0], &rule->cfa);
}

static bool add_register(Dwarf_Frame *frame, int number, struct rule *rule)
{
	Dwarf_Op room[3], *operations;
	size_t count;

	if (dwarf_frame_register(frame, number, room, &operations, &count) < 0)
		return false;

	/* With no operations, a register is unchanged, or if they point at `room`, undefined. */
	if (!count) {
		rule->is_outermost |= operations && number == rule->return_register;
		return true;
	}
	rule->restored[rule->count].target = (uint8_t)number;
	return translate(operations, count, false, &rule->restored[rule->count++]);
}

/* x86 code that keeps a record describes its frame by it. Elsewhere only the layout shows one. */
static bool keeps_record(const struct rule *rule, const struct architecture *architecture)
{
	const struct origin *fp = rule_slot(rule, architecture->fp);
	const struct origin *link = rule_slot(rule, architecture->lr);

	return rule->cfa.base == architecture->fp ||
	       (fp && link && link->offset == fp->offset + (int64_t)architecture->word_size);
}

bool cfi_rule(Dwarf_CFI *cfi, const struct architecture *architecture, uint64_t address,
	      struct rule *rule)
{
	Dwarf_Frame *frame;
	Dwarf_Op *operations;
	size_t count;

	if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame) < 0)
		return false;
	*rule = (struct rule){ 0 };

	int return_register = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
	bool usable = return_register >= 0 && return_register < architecture->registers &&
		      dwarf_frame_cfa(frame, &operations, &count) == 0 && count &&
		      (translate(operations, count, true, &rule->cfa) ||
		       translate_plt(operations, count, address, &rule->cfa) ||
		       translate_saved_sp(operations, count, rule));

	rule->return_register = (uint8_t)return_register;
	for (int number = 0; usable && number < architecture->registers; number++)
		usable = number == architecture->sp || add_register(frame, number, rule);
	rule->keeps_record = keeps_record(rule, architecture);
	free(frame);
	return usable;
}
