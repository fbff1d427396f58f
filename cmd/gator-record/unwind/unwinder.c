#include "gator-record/unwind/unwinder.h"

#include "gator-record/unwind/frame-records.h"
#include "gator-record/unwind/tables.h"
#include "util/text.h"

#include <elf.h>

#define DEPTH_MAX 512

/* The default of kernel.perf_event_max_stack. */
#define KERNEL_DEPTH_MAX 127

#define WHOLE_STACK_SIZE (16 * KIB)

/* Enough for the few frames, at the leaf, that have not touched the frame pointer. */
#define LEAF_STACK_SIZE 256

#if defined(__arm__)
#define KERNEL_CAN_WALK false
#else
#define KERNEL_CAN_WALK true
#endif

struct unwinder {
	enum unwind_method method;
	size_t stack_size;
	uint64_t register_mask;
	const struct intern *images;
	struct tables *tables; /* NULL if they are not to be used */
	struct idmap verdicts;
	VEC(uint64_t) chain;
	size_t user_start; /* in `chain` */
	const struct maps *maps;
};

static bool walks_whole_stack(enum unwind_method method)
{
	return method == UNWIND_TABLES || !KERNEL_CAN_WALK;
}

size_t unwinder_stack_size(const struct options *options)
{
	if (walks_whole_stack(options->unwind))
		return options->stack_size ? options->stack_size : WHOLE_STACK_SIZE;
	return options->unwind == UNWIND_AUTO && HAVE_UNWIND_TABLES ? LEAF_STACK_SIZE : 0;
}

struct unwinder *unwinder_new(const struct options *options, const struct intern *images)
{
	struct unwinder *unwinder = xzalloc(1, sizeof(*unwinder));

	*unwinder =
		(struct unwinder){ options->unwind, unwinder_stack_size(options),
				   frame_register_mask(options->unwind == UNWIND_TABLES), images };
	if (options->unwind != UNWIND_FP)
		unwinder->tables = tables_new(images);
	return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
	tables_free(unwinder->tables);
	idmap_free(&unwinder->verdicts);
	vec_free(&unwinder->chain);
	free(unwinder);
}

void unwinder_prepare(const struct unwinder *unwinder, struct perf_event_attr *attr)
{
	if (!unwinder->register_mask)
		return;
	attr->sample_type |=
		PERF_SAMPLE_REGS_USER | (unwinder->stack_size ? PERF_SAMPLE_STACK_USER : 0);
	attr->sample_regs_user = unwinder->register_mask;
	attr->sample_stack_user = unwinder->stack_size;
}

static size_t user_depth(const struct unwinder *unwinder)
{
	return unwinder->chain.count - unwinder->user_start;
}

/* What does not point at code is no return address, and nothing beyond it can be trusted. */
static bool add_caller(struct unwinder *unwinder, uint64_t address)
{
	if (user_depth(unwinder) >= DEPTH_MAX || !maps_find(unwinder->maps, address))
		return false;
	vec_push(&unwinder->chain, address);
	return true;
}

static const struct rule *rule_for(struct unwinder *unwinder, const struct frame_state *frame)
{
	uint64_t pc = frame->machine->elf_machine == EM_ARM ? frame->pc & ~UINT64_C(1) : frame->pc;
	const struct mapping *mapping = unwinder->tables ? maps_find(unwinder->maps, pc) : NULL;

	/* A call may be the last instruction of its function. */
	return mapping ? tables_find(unwinder->tables, frame->machine, mapping,
				     pc - !frame->was_interrupted)
		       : NULL;
}

static bool walk_copy(struct unwinder *unwinder, struct frame_state *frame)
{
	bool has_records = unwinder->method != UNWIND_TABLES;

	do {
		const struct rule *rule = rule_for(unwinder, frame);

		if (rule && rule->is_outermost)
			return true;
		if (rule ? !rule_apply(rule, frame)
			 : !has_records || !arm_follow_frame_record(frame, unwinder->maps))
			return false;
	} while (add_caller(unwinder, frame->pc));
	return !frame->pc;
}

/*
 * The kernel starts from the frame pointer, and so misses the caller of each function at the leaf
 * that has not set that. Returns true if those turn out to be the whole stack.
 */
static bool add_missed_callers(struct unwinder *unwinder, struct frame_state *frame,
			       uint64_t first_found)
{
	const struct machine *machine = frame->machine;
	const struct rule *rule = rule_for(unwinder, frame);
	uint64_t record = frame->registers[machine->fp];

	if (!rule && machine->elf_machine == EM_AARCH64) {
		uint64_t link = frame_plain_address(frame->registers[machine->lr]);

		if (link != first_found &&
		    aarch64_is_frameless(frame, unwinder->maps, unwinder->images,
					 &unwinder->verdicts))
			add_caller(unwinder, link);
	}
	while (rule && rule_apply(rule, frame) && frame->registers[machine->fp] == record &&
	       add_caller(unwinder, frame->pc))
		rule = rule_for(unwinder, frame);
	return rule && rule->is_outermost;
}

static bool add_kernels_walk(struct unwinder *unwinder, const uint64_t *callers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!add_caller(unwinder, callers[i]))
			return !callers[i] && i;
	return count && count < KERNEL_DEPTH_MAX - 1;
}

static const char *file_of(const struct unwinder *unwinder, size_t frame)
{
	const struct mapping *mapping =
		maps_find(unwinder->maps, unwinder->chain.items[unwinder->user_start + frame]);

	return mapping ? path_base(intern_get(unwinder->images, mapping->image)) : "";
}

static bool is_in_c_library(const struct unwinder *unwinder, size_t frame)
{
	const char *name = file_of(unwinder, frame);

	return text_starts_with(name, "libc.so") || text_starts_with(name, "libc-") ||
	       text_starts_with(name, "libpthread") || text_starts_with(name, "ld-");
}

/* The C library starts every thread, from code that keeps no frame and may have no table. */
static bool reaches_start_up(const struct unwinder *unwinder)
{
	size_t frame = user_depth(unwinder) - 1;

	if (text_starts_with(file_of(unwinder, frame), "ld-"))
		return true;
	frame -= frame && !is_in_c_library(unwinder, frame); /* the program's _start */
	if (!is_in_c_library(unwinder, frame))
		return false;
	while (frame-- > 0)
		if (!is_in_c_library(unwinder, frame))
			return true;
	return false;
}

/* `user` is the kernel's own walk: the leaf, and then its callers. */
static bool walk_user(struct unwinder *unwinder, const struct perf_sample *sample,
		      const uint64_t *user, size_t count)
{
	struct frame_state frame;
	bool has_registers = frame_from_sample(&frame, sample, unwinder->register_mask);

	vec_push(&unwinder->chain, user[0]);
	if (!unwinder->maps)
		return false;
	if (has_registers && walks_whole_stack(unwinder->method))
		return walk_copy(unwinder, &frame) || reaches_start_up(unwinder);
	if (has_registers && add_missed_callers(unwinder, &frame, count > 1 ? user[1] : 0))
		return true;
	return add_kernels_walk(unwinder, user + 1, count - 1) || reaches_start_up(unwinder);
}

bool unwinder_walk(struct unwinder *unwinder, const struct maps *maps, struct perf_sample *sample)
{
	const uint64_t *next = sample->chain, *end = next + sample->chain_size;
	bool whole = true;

	unwinder->maps = maps;
	unwinder->chain.count = 0;
	while (next < end && *vec_push(&unwinder->chain, *next++) != (uint64_t)PERF_CONTEXT_USER)
		continue;
	unwinder->user_start = unwinder->chain.count;
	if (next < end)
		whole = walk_user(unwinder, sample, next, end - next);
	sample->chain = unwinder->chain.items;
	sample->chain_size = unwinder->chain.count;
	return whole;
}

const char *unwinder_advice(enum unwind_method method)
{
	if (method == UNWIND_TABLES)
		return "compile with -g or -funwind-tables, and for deep stacks raise --stack-size";
	if (!KERNEL_CAN_WALK)
		return "compile with -marm -fno-omit-frame-pointer, or with -funwind-tables and record with --unwind tables";
	return "compile with -fno-omit-frame-pointer, or record with --unwind tables";
}
