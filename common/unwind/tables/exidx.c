/*
 * .ARM.exidx, which libdw does not read and which is all that an armhf libc has. The encoding is
 * in sections 6, 7.3 and 10.3 of Arm's Exception Handling ABI.
 */
#include "unwind/tables/formats.h"

#include <gelf.h>
#include <string.h>

#define ENTRY_SIZE  8
#define CANT_UNWIND 1
#define IS_COMPACT  0x80000000
#define FINISH      0xb0

enum { SP = 13, LR = 14, PC = 15 };

/* Instructions are bytes, taken from each word's most significant end. */
struct program {
	struct slice words;
	size_t next, end;
};

static uint32_t word_at(struct slice bytes, size_t offset)
{
	uint32_t word = 0;

	if (offset + sizeof(word) <= bytes.size)
		memcpy(&word, bytes.data + offset, sizeof(word));
	return word;
}

static uint32_t follow_prel31(uint32_t place, uint32_t word)
{
	return place + (word & 0x7fffffff) - ((word & 0x40000000) << 1);
}

static uint8_t next_byte(struct program *program)
{
	size_t i = program->next++;

	return i < program->end ? word_at(program->words, i - i % 4) >> (24 - 8 * (i % 4)) : FINISH;
}

/* The address of the last entry that starts at or before `address`, or 0. */
static uint32_t find_entry(const struct elf_file *file, uint32_t address)
{
	GElf_Phdr index;
	int i = 0;

	do {
		if (!gelf_getphdr(file->elf, i++, &index))
			return 0;
	} while (index.p_type != PT_ARM_EXIDX);

	struct slice entries = elf_file_bytes(file, index.p_vaddr);
	size_t low = 0, high = MIN(entries.size, index.p_filesz) / ENTRY_SIZE;

	while (low < high) {
		size_t middle = low + (high - low) / 2, offset = middle * ENTRY_SIZE;

		if (follow_prel31(index.p_vaddr + offset, word_at(entries, offset)) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? index.p_vaddr + (low - 1) * ENTRY_SIZE : 0;
}

static bool find_program(const struct elf_file *file, uint32_t address, struct program *program)
{
	uint32_t entry = find_entry(file, address);
	struct slice words = elf_file_bytes(file, entry + 4);
	uint32_t first = word_at(words, 0);

	if (!entry || first == CANT_UNWIND)
		return false;
	if (!(first & IS_COMPACT)) {
		words = elf_file_bytes(file, follow_prel31(entry + 4, first));
		first = word_at(words, 0);
	}
	if (!(first & IS_COMPACT)) /* a personality routine, and then GCC's layout */
		*program = (struct program){ .words = words,
					     .next = 5,
					     .end = 8 + 4 * (word_at(words, 4) >> 24) };
	else if (first >> 24 & 0x0f)
		*program = (struct program){ .words = words,
					     .next = 2,
					     .end = 4 + 4 * (first >> 16 & 0xff) };
	else
		*program = (struct program){ .words = words, .next = 1, .end = 4 };
	return program->end <= words.size;
}

/* While the program runs, the rule's CFA is the virtual stack pointer. */
static bool move(struct rule *rule, int64_t bytes)
{
	return !__builtin_add_overflow(rule->cfa.offset, bytes, &rule->cfa.offset);
}

static bool pop(struct rule *rule, unsigned mask)
{
	if (!mask || rule->count + __builtin_popcount(mask) > REGISTERS_MAX)
		return false;
	rule->is_signal_frame = (mask & 1 << SP) && (mask & 1 << PC);
	if ((mask & 1 << SP) && !rule->is_signal_frame)
		return false;
	if (mask & 1 << PC)
		rule->return_register = PC;
	for (; mask; mask &= mask - 1) {
		rule->restored[rule->count++] =
			(struct origin){ .offset = rule->cfa.offset,
					 .target = (uint8_t)__builtin_ctz(mask),
					 .base = rule->cfa.base,
					 .is_stored = true };
		if (!move(rule, 4))
			return false;
	}
	return true;
}

static bool move_far(struct rule *rule, struct program *program)
{
	int64_t words = 0;

	for (int shift = 0; shift < 32; shift += 7) {
		uint8_t byte = next_byte(program);

		words |= (int64_t)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return move(rule, 0x204 + 4 * words);
	}
	return false;
}

/* Floating-point registers are only stepped over. */
static bool run_instruction(struct rule *rule, struct program *program, uint8_t code)
{
	switch (code) {
	case 0x00 ... 0x3f:
		return move(rule, 4 * code + 4);
	case 0x40 ... 0x7f:
		return move(rule, -4 * (code & 0x3f) - 4);
	case 0x80 ... 0x8f:
		return pop(rule, (code & 0x0f) << 12 | next_byte(program) << 4);
	case 0x90 ... 0x9c:
		rule->cfa = (struct origin){ .base = code & 0x0f };
		return !rule->count;
	case 0xa0 ... 0xaf:
		return pop(rule, ((2U << (code & 7)) - 1) << 4 | (code & 8 ? 1U << LR : 0));
	case 0xb1:
		return pop(rule, next_byte(program) & 0x0f);
	case 0xb2:
		return move_far(rule, program);
	case 0xb3:
		return move(rule, 8 * (next_byte(program) & 0x0f) + 12);
	case 0xb8 ... 0xbf:
		return move(rule, 8 * (code & 7) + 12);
	case 0xc8 ... 0xc9:
		return move(rule, 8 * (next_byte(program) & 0x0f) + 8);
	case 0xd0 ... 0xd7:
		return move(rule, 8 * (code & 7) + 8);
	default:
		return false;
	}
}

bool exidx_rule(const struct elf_file *file, uint64_t address, struct rule *rule)
{
	struct program program;

	*rule = (struct rule){ .cfa.base = SP, .return_register = LR };
	if (!find_program(file, (uint32_t)address, &program))
		return false;
	for (uint8_t code; (code = next_byte(&program)) != FINISH;)
		if (rule->is_signal_frame || !run_instruction(rule, &program, code))
			return false;
	rule->is_for_calls = !rule->is_signal_frame;
	return true;
}
