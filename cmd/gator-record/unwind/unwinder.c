#include "gator-record/unwind/unwinder.h"

#include "gator-record/unwind/frame-records.h"
#include "gator-record/unwind/tables.h"
#include "util/text.h"

#include <elf.h>

#define DEPTH_MAX 512

/* The default of kernel.perf_event_max_stack. */
#define KERNEL_DEPTH_MAX 127

#define WHOLE_STACK_SIZE (16 * KIB)

/*
 * Enough for the few frames, at the leaf, that have not touched the frame pointer. An AArch64
 * kernel cannot walk its 32-bit programs, whose innermost frames must fit too.
 */
#if defined(__aarch64__)
#define LEAF_STACK_SIZE KIB
#define RUNS_ARM_TOO    true
#else
#define LEAF_STACK_SIZE (HAVE_UNWIND_TABLES ? 256 : 0)
#define RUNS_ARM_TOO    false
#endif

#if defined(__arm__)
#define KERNEL_CAN_WALK false
#else
#define KERNEL_CAN_WALK true
#endif

struct unwinder {
	enum unwind_method method;
	size_t stack_size;
	uint64_t register_mask;
	struct tables *tables; /* NULL if they are not to be used */
	struct code code;
	VEC(uint64_t) chain;
	size_t user_start; /* in `chain` */
};

static bool walks_whole_stack(enum unwind_method method)
{
	return method == UNWIND_TABLES || !KERNEL_CAN_WALK;
}

size_t unwinder_stack_size(const struct options *options)
{
	if (options->stack_size)
		return options->stack_size;
	if (walks_whole_stack(options->unwind))
		return WHOLE_STACK_SIZE;
	return options->unwind == UNWIND_AUTO ? LEAF_STACK_SIZE : 0;
}

struct unwinder *unwinder_new(const struct options *options, const struct intern *images)
{
	struct unwinder *unwinder = xzalloc(1, sizeof(*unwinder));

	*unwinder = (struct unwinder){ .method = options->unwind,
				       .stack_size = unwinder_stack_size(options),
				       .register_mask = frame_register_mask(options->unwind ==
									    UNWIND_TABLES),
				       .code.images = images };
	if (options->unwind != UNWIND_FP)
		unwinder->tables = tables_new(images);
	return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
	tables_free(unwinder->tables);
	code_free(&unwinder->code);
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
	if (user_depth(unwinder) >= DEPTH_MAX || !maps_find(unwinder->code.maps, address))
		return false;
	vec_push(&unwinder->chain, address);
	return true;
}

static const char *file_of(const struct unwinder *unwinder, size_t frame)
{
	const struct mapping *mapping =
		maps_find(unwinder->code.maps, unwinder->chain.items[unwinder->user_start + frame]);

	return mapping ? path_base(intern_get(unwinder->code.images, mapping->image)) : "";
}

static bool is_in_c_library(const struct unwinder *unwinder, size_t frame)
{
	const char *name = file_of(unwinder, frame);

	return text_starts_with(name, "libc.so") || text_starts_with(name, "libc-") ||
	       text_starts_with(name, "libpthread") || text_starts_with(name, "ld-");
}

static bool is_in_loader(const struct unwinder *unwinder)
{
	return text_starts_with(file_of(unwinder, user_depth(unwinder) - 1), "ld-");
}

/* The C library starts every thread, from code that keeps no frame and may have no table. */
static bool reaches_start_up(const struct unwinder *unwinder)
{
	size_t frame = user_depth(unwinder) - 1;

	if (is_in_loader(unwinder))
		return true;
	frame -= frame && !is_in_c_library(unwinder, frame); /* the program's _start */
	if (!is_in_c_library(unwinder, frame))
		return false;
	while (frame-- > 0)
		if (!is_in_c_library(unwinder, frame))
			return true;
	return false;
}

static const struct rule *rule_for(struct unwinder *unwinder, const struct frame_state *frame)
{
	uint64_t pc =
		frame->architecture->elf_machine == EM_ARM ? frame->pc & ~UINT64_C(1) : frame->pc;
	const struct mapping *mapping =
		unwinder->tables ? maps_find(unwinder->code.maps, pc) : NULL;

	/* A call may be the last instruction of its function. */
	return mapping ? tables_find(unwinder->tables, frame->architecture, mapping,
				     pc - !frame->was_interrupted)
		       : NULL;
}

/* A file's data may seem to be code, as the loader first maps all of it with one permission. */
static bool step_arm(struct unwinder *unwinder, struct frame_state *frame, const struct rule *rule)
{
	struct code *code = &unwinder->code;
	bool stepped =
		arm_leave_empty_frame(frame, code) ||
		(rule ? rule_apply(rule, frame)
		      : unwinder->method != UNWIND_TABLES && arm_follow_frame_record(frame, code));

	return stepped && (frame->was_interrupted || !frame->pc ||
			   code_site(code, frame->architecture, frame->pc).is_return);
}

static bool walk_copy(struct unwinder *unwinder, struct frame_state *frame)
{
	bool is_arm = frame->architecture->elf_machine == EM_ARM;

	do {
		const struct rule *rule = rule_for(unwinder, frame);

		if (rule && rule->is_outermost)
			return true;
		if (is_arm ? !step_arm(unwinder, frame, rule) : !rule || !rule_apply(rule, frame))
			return !rule && (is_arm || is_in_loader(unwinder)) &&
			       reaches_start_up(unwinder);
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
	const struct architecture *architecture = frame->architecture;
	const struct rule *rule = rule_for(unwinder, frame);
	uint64_t record = frame->registers[architecture->fp];

	if (!rule && architecture->elf_machine == EM_AARCH64) {
		uint64_t link = frame_plain_address(frame->registers[architecture->lr]);

		if (link != first_found && aarch64_is_frameless(frame, &unwinder->code))
			add_caller(unwinder, link);
	}
	while (rule && rule_apply(rule, frame) && frame->registers[architecture->fp] == record &&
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

/* `user` is the kernel's own walk: the leaf, and then its callers. */
static bool walk_user(struct unwinder *unwinder, const struct perf_sample *sample,
		      const uint64_t *user, size_t count)
{
	struct frame_state frame;
	bool has_registers = frame_from_sample(&frame, sample, unwinder->register_mask);

	vec_push(&unwinder->chain, user[0]);
	if (!unwinder->code.maps)
		return false;

	/*
	 * Older 64-bit kernels leave the pc out of the registers that a 32-bit recorder asks for.
	 */
	frame.pc = user[0];
	if (has_registers &&
	    (unwinder->method == UNWIND_TABLES || frame.architecture->elf_machine == EM_ARM))
		return walk_copy(unwinder, &frame);
	if (has_registers && add_missed_callers(unwinder, &frame, count > 1 ? user[1] : 0))
		return true;
	return add_kernels_walk(unwinder, user + 1, count - 1) || reaches_start_up(unwinder);
}

bool unwinder_walk(struct unwinder *unwinder, const struct maps *maps, struct perf_sample *sample)
{
	const uint64_t *next = sample->chain, *end = next + sample->chain_size;
	bool whole = true;

	unwinder->code.maps = maps;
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
	if (RUNS_ARM_TOO)
		return "compile with -fno-omit-frame-pointer, or record with --unwind tables; for 32-bit code add -marm and --stack-size 16";
	return "compile with -fno-omit-frame-pointer, or record with --unwind tables";
}
