#include "unwind/frame-records.h"

#include <elf.h>

/* Where a record keeps the return address and the caller's frame pointer, from its own. */
struct layout {
	int return_address, frame_pointer, end;
};

static const struct layout gcc = { .return_address = 0, .frame_pointer = -4, .end = 4 },
			   apcs = { .return_address = -4, .frame_pointer = -12, .end = 4 },
			   aapcs = { .return_address = 4, .frame_pointer = 0, .end = 8 };

/* GCC's leaves save the frame pointer alone, and leave the return address in its register. */
static const struct layout gcc_leaf = { .return_address = 0, .frame_pointer = 0, .end = 4 };

static uint64_t link_of(const struct frame_state *frame)
{
	return frame_plain_address(frame, frame->registers[frame->architecture->lr]);
}

static uint64_t callee_of(uint64_t link, struct site call)
{
	return call.callee ? (link & ~UINT64_C(1)) + call.callee : 0;
}

/* Whether the last call went to a place from which `pc` is reached with no record made. */
static bool was_called_without_record(const struct frame_state *frame, struct code *code)
{
	uint64_t link = link_of(frame);
	struct site call = code_site(code, link);

	return call.callee && !call.callee_is_thumb &&
	       frame->pc - callee_of(link, call) <= code_site(code, frame->pc).bare_bytes;
}

static enum step return_to_link(struct frame_state *frame)
{
	frame->pc = link_of(frame);
	frame->was_interrupted = false;
	return STEP_TAKEN;
}

static bool arm_is_frameless(const struct frame_state *frame, struct code *code)
{
	uint64_t link = link_of(frame);
	struct site here = code_site(code, frame->pc);
	struct site call = code_site(code, link);

	return here.is_in_plt || here.is_leaving || callee_of(link, call) == frame->pc;
}

/* As when a program that keeps records has called memcpy. */
static bool is_in_library_without_records(const struct frame_state *frame, struct code *code)
{
	uint64_t link = link_of(frame), callee = callee_of(link, code_site(code, link));

	return !(link & 1) && code_mapping(code, link) != code_mapping(code, frame->pc) &&
	       code_site(code, callee).is_in_plt &&
	       code_site(code, frame->pc & ~UINT64_C(3)).bare_bytes == SITE_BEFORE;
}

static bool holds_return(const struct frame_state *frame, struct code *code, uint64_t address)
{
	uint64_t word;

	return frame_read(frame, address, &word) && code_site(code, word).is_return;
}

/* Told apart by which of their words is a return address. */
static const struct layout *layout_at(const struct frame_state *frame, struct code *code,
				      uint64_t record)
{
	uint64_t word;

	if (holds_return(frame, code, record))
		return &gcc;
	if (frame->was_interrupted && code_site(code, frame->pc).is_in_leaf)
		return &gcc_leaf;
	if (frame_read(frame, record, &word) && code_mapping(code, word) &&
	    holds_return(frame, code, record - 4))
		return &apcs;
	return &aapcs;
}

static enum step follow_arm_record(struct frame_state *frame, struct code *code)
{
	const struct architecture *architecture = frame->architecture;
	uint64_t record = frame_fp(frame), pc = link_of(frame), next;

	if (frame->was_interrupted &&
	    (was_called_without_record(frame, code) || is_in_library_without_records(frame, code)))
		return return_to_link(frame);

	/* Thumb code keeps no record in this register. */
	if (record % 4 || record < frame_sp(frame) || (frame->pc & 1))
		return STEP_FAILED;
	const struct layout *layout = layout_at(frame, code, record);

	if (!frame_read(frame, record + layout->frame_pointer, &next) ||
	    (layout != &gcc_leaf && !frame_read(frame, record + layout->return_address, &pc)))
		return frame_missing(frame, record);
	frame->pc = pc;
	frame->was_interrupted = false;
	frame->registers[architecture->fp] = next;
	frame->registers[architecture->sp] = record + layout->end;
	return STEP_TAKEN;
}

enum step frame_follow_record(struct frame_state *frame, struct code *code)
{
	const struct architecture *architecture = frame->architecture;
	uint64_t record = frame_fp(frame), next, pc;

	if (architecture->elf_machine == EM_ARM)
		return follow_arm_record(frame, code);
	if (record % 8)
		return STEP_FAILED;
	if (!frame_read(frame, record, &next) || !frame_read(frame, record + 8, &pc))
		return frame_missing(frame, record);
	if (record < frame_sp(frame))
		return STEP_FAILED;
	frame->pc = frame_plain_address(frame, pc);
	frame->was_interrupted = false;
	frame->sp_is_unknown = architecture->elf_machine == EM_AARCH64;
	frame->registers[architecture->fp] = next;
	frame->registers[architecture->sp] = record + 16;
	return STEP_TAKEN;
}

/* Once a function has called another, the link register points back into itself. */
static bool aarch64_is_frameless(const struct frame_state *frame, struct code *code)
{
	const struct mapping *here = code_mapping(code, frame->pc);
	const struct mapping *caller = code_mapping(code, link_of(frame));

	if (!here || !caller || here != caller)
		return here && caller;
	return code_site(code, frame->pc).is_leaving || was_called_without_record(frame, code);
}

enum step arm_leave_empty(struct frame_state *frame, struct code *code, uint64_t in_record)
{
	bool is_frameless =
		frame->architecture->elf_machine == EM_ARM
			? arm_is_frameless(frame, code)
			: link_of(frame) != in_record && aarch64_is_frameless(frame, code);

	return is_frameless ? return_to_link(frame) : STEP_FAILED;
}

/* Whether a call may have led to `pc`, with no record made since. */
static bool x86_could_be_return(struct code *code, uint64_t word, uint64_t pc, bool is_bare)
{
	struct site call = code_site(code, word);
	uint64_t callee = word + (uint64_t)(int64_t)call.callee;

	if (call.callee && pc - callee <= code_site(code, pc).bare_bytes)
		return true;
	return is_bare && call.is_return && (!call.callee || code_site(code, callee).is_in_plt);
}

static bool x86_is_record(const struct frame_state *frame, struct code *code, uint64_t address)
{
	uint64_t word;

	return address >= frame_sp(frame) && frame_read(frame, address + 8, &word) &&
	       code_site(code, word).is_return;
}

/* The caller's frame pointer is still in its register, or else is among the words pushed. */
static void x86_find_record(struct frame_state *caller, struct code *code, uint64_t first_pushed)
{
	uint64_t word;

	if (x86_is_record(caller, code, frame_fp(caller)))
		return;
	for (uint64_t slot = first_pushed; slot < frame_sp(caller); slot += 8)
		if (frame_read(caller, slot, &word) && x86_is_record(caller, code, word))
			caller->registers[caller->architecture->fp] = word;
}

enum step x86_leave_bare(struct frame_state *frame, struct code *code, bool is_bare)
{
	const int pushes_max = 7;
	uint64_t slot = frame_sp(frame), word;

	for (int i = 0; i <= pushes_max && frame_read(frame, slot, &word); i++, slot += 8) {
		if (slot == frame_fp(frame))
			break;
		if (!x86_could_be_return(code, word, frame->pc, is_bare))
			continue;
		frame->pc = word;
		frame->was_interrupted = false;
		frame->registers[frame->architecture->sp] = slot + 8;
		x86_find_record(frame, code, slot - 8 * (uint64_t)i);
		return STEP_TAKEN;
	}
	return STEP_FAILED;
}
