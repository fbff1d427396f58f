#include "gator-record/unwind/frame-records.h"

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
	return frame_plain_address(frame->registers[frame->architecture->lr]);
}

static uint64_t callee_of(uint64_t link, struct site call)
{
	return call.callee ? (link & ~UINT64_C(1)) + call.callee : 0;
}

/* Whether the last call went to a place from which `pc` is reached with no record made. */
static bool was_called_without_record(const struct frame_state *frame, struct code *code)
{
	uint64_t link = link_of(frame);
	struct site call = code_site(code, frame->architecture, link);

	return call.callee && !call.callee_is_thumb &&
	       frame->pc - callee_of(link, call) <=
		       code_site(code, frame->architecture, frame->pc).bare_bytes;
}

static bool return_to_link(struct frame_state *frame)
{
	frame->pc = link_of(frame);
	frame->was_interrupted = false;
	return true;
}

bool arm_leave_empty_frame(struct frame_state *frame, struct code *code)
{
	if (!frame->was_interrupted)
		return false;
	uint64_t link = link_of(frame);
	struct site here = code_site(code, frame->architecture, frame->pc);
	struct site call = code_site(code, frame->architecture, link);

	return (here.is_in_plt || here.is_leaving || callee_of(link, call) == frame->pc) &&
	       return_to_link(frame);
}

/* As when a program that keeps records has called memcpy. */
static bool is_in_library_without_records(const struct frame_state *frame, struct code *code)
{
	const struct architecture *architecture = frame->architecture;
	uint64_t link = link_of(frame),
		 callee = callee_of(link, code_site(code, architecture, link));

	return !(link & 1) && maps_find(code->maps, link) != maps_find(code->maps, frame->pc) &&
	       code_site(code, architecture, callee).is_in_plt &&
	       code_site(code, architecture, frame->pc & ~UINT64_C(3)).bare_bytes == CODE_WINDOW;
}

static bool holds_return(const struct frame_state *frame, struct code *code, uint64_t address)
{
	uint64_t word;

	return frame_read(frame, address, &word) &&
	       code_site(code, frame->architecture, word).is_return;
}

/* Told apart by which of their words is a return address. */
static const struct layout *layout_at(const struct frame_state *frame, struct code *code,
				      uint64_t record)
{
	uint64_t word;

	if (holds_return(frame, code, record))
		return &gcc;
	if (frame->was_interrupted && code_site(code, frame->architecture, frame->pc).is_in_leaf)
		return &gcc_leaf;
	if (frame_read(frame, record, &word) && maps_find(code->maps, word) &&
	    holds_return(frame, code, record - 4))
		return &apcs;
	return &aapcs;
}

bool arm_follow_frame_record(struct frame_state *frame, struct code *code)
{
	const struct architecture *architecture = frame->architecture;
	uint64_t *registers = frame->registers, record = registers[architecture->fp];
	uint64_t pc = registers[architecture->lr], next;

	if (frame->was_interrupted &&
	    (was_called_without_record(frame, code) || is_in_library_without_records(frame, code)))
		return return_to_link(frame);

	/* Thumb code keeps no record in this register. */
	if (record % 4 || record < registers[architecture->sp] || (frame->pc & 1))
		return false;
	const struct layout *layout = layout_at(frame, code, record);

	if (!frame_read(frame, record + layout->frame_pointer, &next) ||
	    (layout != &gcc_leaf && !frame_read(frame, record + layout->return_address, &pc)))
		return false;
	frame->pc = pc;
	frame->was_interrupted = false;
	registers[architecture->fp] = next;
	registers[architecture->sp] = record + layout->end;
	return true;
}

/* Once a function has called another, the link register points back into itself. */
bool aarch64_is_frameless(const struct frame_state *frame, struct code *code)
{
	const struct mapping *here = maps_find(code->maps, frame->pc);
	const struct mapping *caller = maps_find(code->maps, link_of(frame));

	if (!here || !caller || here != caller)
		return here && caller;
	return code_site(code, frame->architecture, frame->pc).is_leaving ||
	       was_called_without_record(frame, code);
}
