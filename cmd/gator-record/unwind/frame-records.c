#include "gator-record/unwind/frame-records.h"

#include "util/file.h"

#include <unistd.h>

#define LEAF_INSTRUCTIONS_MAX 1024

static bool holds_code(const struct frame_state *frame, const struct maps *maps, uint64_t address)
{
	uint64_t word;

	return frame_read(frame, address, &word) && maps_find(maps, word);
}

/* Where a record keeps the return address and the caller's frame pointer, from its own. */
struct layout {
	int return_address, frame_pointer, end;
};

static const struct layout gcc = { 0, -4, 4 }, apcs = { -4, -12, 4 }, aapcs = { 4, 0, 8 };

/* GCC's leaves save the frame pointer alone, and leave the return address in its register. */
static const struct layout gcc_leaf = { 0, 0, 4 };

/* Told apart by which of their words point at code. */
static const struct layout *layout_at(const struct frame_state *frame, const struct maps *maps,
				      uint64_t record)
{
	uint64_t next;

	if (holds_code(frame, maps, record))
		return holds_code(frame, maps, record - 4) ? &apcs : &gcc;
	if (frame->was_interrupted && frame_read(frame, record, &next) &&
	    holds_code(frame, maps, next))
		return &gcc_leaf;
	return &aapcs;
}

bool arm_follow_frame_record(struct frame_state *frame, const struct maps *maps)
{
	const struct machine *machine = frame->machine;
	uint64_t *registers = frame->registers, record = registers[machine->fp];
	const struct layout *layout = layout_at(frame, maps, record);
	uint64_t pc = registers[machine->lr], next;

	/* A return address with bit 0 set is in Thumb code, which keeps no record in this register.
	 */
	if (record % 4 || record < registers[machine->sp] || (frame->pc & 1) ||
	    !frame_read(frame, record + layout->frame_pointer, &next) ||
	    (layout != &gcc_leaf && !frame_read(frame, record + layout->return_address, &pc)))
		return false;
	frame->pc = pc;
	frame->was_interrupted = false;
	registers[machine->fp] = next;
	registers[machine->sp] = record + layout->end;
	return true;
}

static bool saves_frame_record(uint32_t instruction)
{
	return (instruction & 0xfe407c1f) == 0xa800781d; /* stp x29, x30, in any addressing mode */
}

/* Whether a direct call goes to a place from which `pc` is reached with no record made. */
static bool calls_frameless_code(int fd, uint64_t call, uint64_t pc)
{
	uint32_t code[LEAF_INSTRUCTIONS_MAX], branch;

	if (pread(fd, &branch, sizeof(branch), (off_t)call) != sizeof(branch) ||
	    branch >> 26 != 0x25)
		return false;
	uint64_t entry = call + 4 * ((int64_t)(branch & 0x1ffffff) - (branch & 0x2000000));
	uint64_t size = pc - entry;

	if (size > sizeof(code) || pread(fd, code, size, (off_t)entry) != (ssize_t)size)
		return false;
	for (size_t i = 0; i < size / sizeof(*code); i++)
		if (saves_frame_record(code[i]))
			return false;
	return true;
}

/* Once a function has called another, the link register points back into itself. */
bool aarch64_is_frameless(const struct frame_state *frame, const struct maps *maps,
			  const struct intern *images, struct idmap *verdicts)
{
	uint64_t link = frame_plain_address(frame->registers[frame->machine->lr]);
	const struct mapping *here = maps_find(maps, frame->pc), *caller = maps_find(maps, link);

	if (!here || !caller || here != caller)
		return here && caller;
	uint64_t pc = mapping_locate(here, frame->pc).offset, call = link - 4 - frame->pc + pc;
	struct idmap_slot *verdict = idmap_put(verdicts, id_pair(call ^ here->image << 20, pc));

	if (!verdict->index) {
		int fd = file_open_regular(AT_FDCWD, intern_get(images, here->image));

		verdict->index = 1 + (fd >= 0 && calls_frameless_code(fd, call, pc));
		file_close(&fd);
	}
	return verdict->index - 1;
}
