#include "unwind/hotspot.h"

#include "util/text.h"

#include <elf.h>

/* The prologue is looked for near at hand, and then as far back as a large method reaches. */
#define NEAR  (2 * KIB)
#define FAR   (128 * KIB)
#define AHEAD 64

/* The bytes of a frame that are on the stack, without any return address that the call pushed. */
struct extent {
	int32_t size;
	bool has_record; /* the caller's frame pointer and return address are at their top */
};

enum finding { FOUND_NOTHING, FOUND_FRAME_POINTER, FOUND_EXTENT };

bool hotspot_is_loaded(struct code *code)
{
	for (const struct mapping *mapping = NULL; (mapping = maps_next(code->maps, mapping));)
		if (text_ends_with(code_image_path(code, mapping->image), "/libjvm.so"))
			return true;
	return false;
}

#define HAS(at, bytes) (memcmp(at, bytes, sizeof(bytes) - 1) == 0)

static int32_t int32_at(const uint8_t *at)
{
	int32_t value;

	memcpy(&value, at, sizeof(value));
	return value;
}

/* add $size, %rsp; pop %rbp */
static bool x86_ends_epilogue(const uint8_t *end)
{
	return end[-1] == 0x5d && (HAS(end - 5, "\x48\x83\xc4") || HAS(end - 8, "\x48\x81\xc4"));
}

/* Says how much of the frame a prologue that starts at `at` has made after `done` of its bytes. */
static enum finding x86_read_prologue(const uint8_t *at, ptrdiff_t done, struct extent *extent)
{
	bool sets_fp = HAS(at, "\x55\x48\x8b\xec");  /* push %rbp; mov %rsp, %rbp */
	bool is_small = HAS(at, "\x55\x48\x83\xec"); /* push %rbp; sub $size, %rsp */
	bool is_large = HAS(at, "\x55\x48\x81\xec");

	if (sets_fp && done > 1)
		return FOUND_FRAME_POINTER;
	if (sets_fp || is_small || is_large) {
		int32_t size = is_small ? at[4] : int32_at(at + 4) & 0xffffff;

		*extent = (struct extent){ .size = done > 1 ? 8 + size : 8, .has_record = true };
		return FOUND_EXTENT;
	}

	/* sub $size, %rsp; mov %rbp, size-8(%rsp) */
	if (!HAS(at, "\x48\x81\xec") || !HAS(at + 7, "\x48\x89") || (at[9] & 0x3f) != 0x2c ||
	    at[10] != 0x24)
		return FOUND_NOTHING;
	*extent = (struct extent){ .size = int32_at(at + 3) & 0xffffff, .has_record = done > 7 };
	return FOUND_EXTENT;
}

/* Before the prologue comes a probe of the stack, and after the epilogue a poll for a safepoint. */
static bool x86_is_outside_frame(const uint8_t *here)
{
	const int probe_size = 7, poll_size = 7;
	const uint8_t *after_probe = here + (HAS(here, "\x89\x84\x24") ? probe_size : 0);

	return x86_read_prologue(after_probe, 0, &(struct extent){ 0 }) != FOUND_NOTHING ||
	       *here == 0xc3 || x86_ends_epilogue(here) || x86_ends_epilogue(here - poll_size);
}

static enum finding x86_find(const uint8_t *first, const uint8_t *here, bool was_interrupted,
			     struct extent *extent)
{
	*extent = (struct extent){ 0 };
	if (was_interrupted && x86_is_outside_frame(here))
		return FOUND_EXTENT;
	if (was_interrupted && x86_ends_epilogue(here + 1)) {
		*extent = (struct extent){ .size = 8, .has_record = true };
		return FOUND_EXTENT;
	}
	enum finding finding = FOUND_NOTHING;

	for (const uint8_t *at = here; finding == FOUND_NOTHING && at-- > first;)
		finding = x86_read_prologue(at, here - at, extent);
	return finding;
}

#define AARCH64_PUSH_RECORD 0xa9bf7bfd /* stp x29, x30, [sp, #-16]! */
#define AARCH64_POP_RECORD  0xa8c17bfd /* ldp x29, x30, [sp], #16 */
#define AARCH64_RETURN      0xd65f03c0

static uint32_t instruction(const uint8_t *here, int index)
{
	return (uint32_t)int32_at(here + 4 * (ptrdiff_t)index);
}

/* For "sub sp, sp, #size". 0 for any other instruction. */
static int32_t aarch64_allocates(uint32_t word)
{
	return (word & 0xffc003ff) == 0xd10003ff ? (int32_t)(word >> 10 & 0xfff) : 0;
}

/* stp x29, x30, [sp, #n], and the same with ldp */
static bool aarch64_moves_record(uint32_t word, bool loads)
{
	return (word & 0xffc07fff) == (loads ? 0xa9407bfd : 0xa9007bfd);
}

/* A small frame is allocated before the record is stored in it, and a large one after. */
static enum finding aarch64_read_prologue(const uint8_t *at, ptrdiff_t done, struct extent *extent)
{
	uint32_t first = instruction(at, 0), second = instruction(at, 1);

	if (aarch64_allocates(first) && aarch64_moves_record(second, false)) {
		*extent =
			(struct extent){ .size = aarch64_allocates(first), .has_record = done > 1 };
		return FOUND_EXTENT;
	}
	if (first == AARCH64_PUSH_RECORD && (done == 1 || aarch64_allocates(second))) {
		*extent = (struct extent){ .size = 16 + (done > 1 ? aarch64_allocates(second) : 0),
					   .has_record = true };
		return FOUND_EXTENT;
	}
	return first == AARCH64_PUSH_RECORD || (aarch64_moves_record(first, false) &&
						!aarch64_allocates(instruction(at, -1)))
		       ? FOUND_FRAME_POINTER
		       : FOUND_NOTHING;
}

static bool aarch64_is_outside_frame(const uint8_t *here)
{
	const int probe_size = 3, poll_size = 3;

	if (instruction(here, 0) == AARCH64_RETURN)
		return true;
	for (int i = 0; i <= probe_size && instruction(here, i) != AARCH64_RETURN; i++)
		if (aarch64_read_prologue(here + 4 * (ptrdiff_t)i, 0, &(struct extent){ 0 }) ==
		    FOUND_EXTENT)
			return true;
	for (int i = -1; i >= -poll_size && instruction(here, i) != AARCH64_RETURN; i--)
		if (instruction(here, i) == AARCH64_POP_RECORD ||
		    aarch64_moves_record(instruction(here, i - 1), true))
			return true;
	return false;
}

static enum finding aarch64_find(const uint8_t *first, const uint8_t *here, bool was_interrupted,
				 struct extent *extent)
{
	enum finding finding = FOUND_NOTHING;

	*extent = (struct extent){ 0 };
	if (was_interrupted && aarch64_is_outside_frame(here))
		return FOUND_EXTENT;
	if (was_interrupted && instruction(here, 0) == AARCH64_POP_RECORD) {
		*extent = (struct extent){ .size = 16, .has_record = true };
		return FOUND_EXTENT;
	}
	for (const uint8_t *at = here - 4; finding == FOUND_NOTHING && at >= first; at -= 4)
		finding = aarch64_read_prologue(at, (here - at) / 4, extent);
	return finding;
}

static void make_rule(const struct architecture *architecture, struct extent extent,
		      struct rule *rule)
{
	bool is_x86 = architecture->elf_machine == EM_X86_64;

	*rule = (struct rule){ .cfa = { .offset = extent.size + (is_x86 ? 8 : 0),
					.base = (uint8_t)architecture->sp },
			       .return_register = is_x86 ? X86_RETURN_ADDRESS : architecture->lr };
	if (is_x86 || extent.has_record)
		rule_add_slot(rule, rule->return_register, -8);
	if (extent.has_record)
		rule_add_slot(rule, architecture->fp, -16);
}

static enum finding find_within(struct code *code, uint64_t pc, bool was_interrupted, size_t reach,
				struct extent *extent)
{
	const struct mapping *mapping = code_mapping(code, pc);
	size_t before = MIN(reach, pc - mapping->start), after = MIN(AHEAD, mapping->end - pc);
	uint8_t *window = xzalloc(AHEAD + reach + AHEAD, 1), *here = window + AHEAD + reach;
	enum finding finding = FOUND_NOTHING;

	if (code_read_live(code, pc - before, here - before, before + after))
		finding = (code->architecture->elf_machine == EM_X86_64 ? x86_find : aarch64_find)(
			here - before, here, was_interrupted, extent);
	free(window);
	return finding;
}

bool hotspot_rule(struct code *code, uint64_t pc, bool was_interrupted, struct rule *rule)
{
	struct extent extent;
	enum finding finding = find_within(code, pc, was_interrupted, NEAR, &extent);

	if (finding == FOUND_NOTHING)
		finding = find_within(code, pc, was_interrupted, FAR, &extent);
	if (finding == FOUND_EXTENT)
		make_rule(code->architecture, extent, rule);
	return finding == FOUND_EXTENT;
}

void hotspot_restore_sp(uint64_t record, struct frame_state *caller)
{
	const uint64_t locals_max = 512 * KIB;
	uint64_t sp;

	/* Any other generated code has its record at the top of its frame. */
	caller->sp_is_unknown = false;
	if (frame_read(caller, record - 8, &sp) && sp - frame_sp(caller) <= locals_max &&
	    sp % 8 == 0)
		caller->registers[caller->architecture->sp] = sp;
}
