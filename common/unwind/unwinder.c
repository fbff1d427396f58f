#include "unwind/unwinder.h"

#include "unwind/stepper.h"
#include "util/text.h"

#include <elf.h>
#include <unistd.h>

/* More than the largest copy holds. It ends a walk that damaged signal frames send in a circle. */
#define DEPTH_MAX 8192

/* The return addresses that the kernel found by following frame pointers. */
struct kernel_walk {
	const uint64_t *next, *end; /* those that our own walk has not passed yet */
	bool is_in_step;            /* `next` is from the record that our frame pointer points at */
	bool hit_limit;
};

/* What its name says of an image. */
struct image_kind {
	bool is_known, is_loader, is_c_library;
	bool is_kernels; /* as the vDSO is */
};

struct unwinder {
	struct stepper stepper;
	int machine;
	int64_t kernel_depth_max;
	int32_t own_pid; /* -1 unless the threads are live */
	VEC(struct image_kind) kinds;

	/* Of the sample at hand */
	size_t stack_room, stack_used;
	VEC(uint64_t) chain;
	size_t user_start; /* in `chain` */
	struct kernel_walk kernel;
};

bool unwinder_needs_stack(enum unwind_method method)
{
	return !KERNEL_CAN_WALK || (method != UNWIND_FP && (HAVE_UNWIND_TABLES || RUNS_ARM_CODE));
}

struct unwinder *unwinder_new(const struct unwind_setup *setup)
{
	struct unwinder *unwinder = xzalloc(1, sizeof(*unwinder));

	*unwinder = (struct unwinder){ .machine = setup->machine,
				       .kernel_depth_max = setup->kernel_depth_max,
				       .own_pid = setup->is_live ? getpid() : -1 };
	stepper_init(&unwinder->stepper, setup);
	return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	stepper_free(&unwinder->stepper);
	vec_free(&unwinder->kinds);
	vec_free(&unwinder->chain);
	free(unwinder);
}

void unwinder_forget(struct unwinder *unwinder, uint32_t image)
{
	stepper_forget(&unwinder->stepper, image);
}

void unwinder_prepare(const struct unwinder *unwinder, size_t stack_size,
		      struct perf_event_attr *attr)
{
	uint64_t mask =
		frame_register_mask(unwinder->machine, unwinder->stepper.method != UNWIND_FP);

	if (!mask)
		return;
	attr->sample_type |= PERF_SAMPLE_REGS_USER | (stack_size ? PERF_SAMPLE_STACK_USER : 0);
	attr->sample_regs_user = mask;
	attr->sample_stack_user = stack_size;
}

static size_t user_depth(const struct unwinder *unwinder)
{
	return unwinder->chain.count - unwinder->user_start;
}

static uint64_t *outermost(const struct unwinder *unwinder)
{
	return &unwinder->chain.items[unwinder->chain.count - 1];
}

static struct image_kind kind_by_name(const char *name)
{
	bool is_loader = text_starts_with(name, "ld-");

	/* musl's loader is its whole C library. */
	return (struct image_kind){ .is_known = true,
				    .is_loader = is_loader && !text_starts_with(name, "ld-musl"),
				    .is_c_library = is_loader ||
						    text_starts_with(name, "libc.so") ||
						    text_starts_with(name, "libc-") ||
						    text_starts_with(name, "libpthread"),
				    .is_kernels = *name == '[' };
}

static struct image_kind kind_at(struct unwinder *unwinder, uint64_t address)
{
	const struct mapping *mapping = code_mapping(&unwinder->stepper.code, address);

	if (!mapping)
		return (struct image_kind){ 0 };
	struct image_kind *kind = vec_at(&unwinder->kinds, mapping->image);

	if (!kind->is_known)
		*kind = kind_by_name(
			path_base(code_image_path(&unwinder->stepper.code, mapping->image)));
	return *kind;
}

/*
 * The loader and the C library start every thread, from code that may have neither a frame nor a
 * table. A walk that gets no further than that has found all of the program's frames.
 */
static bool ends_in_start_up(struct unwinder *unwinder)
{
	const uint64_t *last = outermost(unwinder), *first = last + 1 - user_depth(unwinder);

	if (kind_at(unwinder, *last).is_loader)
		return true;
	if (last > first && unwinder->stepper.code.architecture) {
		struct site site = code_site(&unwinder->stepper.code, *last);

		if (site.is_outermost || site.may_be_start_up)
			return true;
	}
	if (!kind_at(unwinder, *last).is_c_library)
		return false;
	while (last-- > first)
		if (!kind_at(unwinder, *last).is_c_library && !kind_at(unwinder, *last).is_kernels)
			return true;
	return false;
}

/* Why the outermost frame that was found does not lead to its caller. */
static enum cut_cause blame_code(struct unwinder *unwinder)
{
	struct code *code = &unwinder->stepper.code;
	const struct mapping *mapping = code_mapping(code, *outermost(unwinder));

	if (!mapping)
		return CUT_UNKNOWN_CODE;
	if (image_is_jit_map(code_path(&unwinder->stepper.code, *outermost(unwinder))))
		return CUT_GENERATED_CODE;
	if (!stepper_uses_tables(&unwinder->stepper))
		return CUT_NO_FRAME_POINTER;
	return code_open(code, mapping->image).fd < 0 ? CUT_FILE_UNREADABLE : CUT_NO_TABLE;
}

/* A step has passed the kernel's next frame if it left the record that the frame pointer named. */
static void keep_in_step(struct kernel_walk *kernel, uint64_t record,
			 const struct frame_state *caller)
{
	bool left_record = record < frame_sp(caller) && kernel->next < kernel->end &&
			   *kernel->next == caller->pc;

	bool has_passed_limit = kernel->next == kernel->end && kernel->hit_limit;

	if (left_record)
		kernel->next++;
	else if (frame_fp(caller) != record && !has_passed_limit)
		kernel->is_in_step = false;
}

/* Start-up code may keep no frame pointer, and then the kernel finds one frame too many. */
static void drop_frame_beyond_start(struct unwinder *unwinder)
{
	if (user_depth(unwinder) > 2 && unwinder->stepper.code.architecture &&
	    !code_site(&unwinder->stepper.code, *outermost(unwinder)).is_return &&
	    code_site(&unwinder->stepper.code, outermost(unwinder)[-1]).may_be_start_up)
		unwinder->chain.count--;
}

/*
 * The kernel went from record to record, and so skipped the caller of any function that keeps none.
 * Where a table shows such a function, the walk ends there.
 */
static enum cut_cause follow_kernels_walk(struct unwinder *unwinder, const struct rule *rule)
{
	const struct kernel_walk *kernel = &unwinder->kernel;
	const uint64_t *next = kernel->next;
	bool uses_tables = stepper_uses_tables(&unwinder->stepper);

	while (next < kernel->end && (!rule || rule->keeps_record) &&
	       code_mapping(&unwinder->stepper.code, *next)) {
		vec_push(&unwinder->chain, *next);
		rule = uses_tables ? stepper_rule(&unwinder->stepper, *next, false) : NULL;
		next++;
		if (rule && rule->is_outermost)
			return CUT_NONE;
	}
	if (next == kernel->end && kernel->hit_limit)
		return CUT_KERNEL_LIMIT;
	drop_frame_beyond_start(unwinder);
	if (ends_in_start_up(unwinder))
		return CUT_NONE;
	if (rule)
		return CUT_STACK_SIZE;

	/* With no table to say otherwise, a chain that ends cleanly is taken to be whole. */
	if (!uses_tables && next > kernel->next && (next == kernel->end || !*next))
		return CUT_NONE;
	return blame_code(unwinder);
}

/*
 * Readers look a caller up just before its address. No call led to a signal's trampoline, or to the
 * place that it interrupted, so these are stored as if one had.
 */
static void mark_as_exact(const struct frame_state *frame, uint64_t *address)
{
	*address += frame->architecture->elf_machine == EM_X86_64 ? 1 : 2;
}

/*
 * The kernel stops copying at a page that was never touched, as in a large buffer. Reading it maps
 * the shared page of zeros there, which takes no memory, and lets later copies pass.
 */
static void touch_rest_of_stack(const struct unwinder *unwinder, const struct frame_state *frame)
{
	size_t page = sysconf(_SC_PAGESIZE);
	char byte;

	for (size_t at = frame->stack.size; at < unwinder->stack_room; at += page)
		if (!code_read_live(&unwinder->stepper.code, frame->stack_start + at, &byte, 1))
			break;
}

/* Only a signal's frame can lead so far from the copy, and only if its handler has its own stack.
 */
static bool is_on_other_stack(const struct frame_state *frame)
{
	return frame_sp(frame) - frame->stack_start > 2 * STACK_SIZE_MAX;
}

static enum cut_cause explain_stop(struct unwinder *unwinder, const struct rule *rule,
				   const struct frame_state *frame, enum step step)
{
	bool is_arm = frame->architecture->elf_machine == EM_ARM;
	bool is_beyond = (step == STEP_BEYOND_COPY || is_on_other_stack(frame)) && (rule || is_arm);
	bool copy_is_short = frame->stack.size < unwinder->stack_room;
	enum cut_cause cause;

	/* A frame pointer may lead to another stack, as a goroutine's. The kernel read that. */
	if (!is_arm && unwinder->stepper.method != UNWIND_TABLES && unwinder->kernel.is_in_step &&
	    (!rule || (is_beyond && rule->keeps_record)))
		cause = follow_kernels_walk(unwinder, rule);
	else if (is_beyond && rule)
		cause = CUT_STACK_SIZE;
	else if (rule)
		cause = CUT_BAD_TABLE;
	else if (ends_in_start_up(unwinder))
		cause = CUT_NONE;
	else
		cause = is_beyond && !copy_is_short ? CUT_STACK_SIZE : blame_code(unwinder);
	if (cause != CUT_NONE && cause != CUT_KERNEL_LIMIT && is_on_other_stack(frame))
		return CUT_OTHER_STACK;
	if (!copy_is_short ||
	    !(cause == CUT_STACK_SIZE || (cause != CUT_NONE && step == STEP_BEYOND_COPY)))
		return cause;
	touch_rest_of_stack(unwinder, frame);
	return cause == CUT_STACK_SIZE || !frame->stack.size ? CUT_NO_STACK : cause;
}

static bool is_outermost(struct unwinder *unwinder, const struct rule *rule,
			 const struct frame_state *frame)
{
	if (rule)
		return rule->is_outermost;
	return !frame->was_interrupted &&
	       code_site(&unwinder->stepper.code, frame->pc).is_outermost;
}

static enum cut_cause walk_copy(struct unwinder *unwinder, struct frame_state *frame)
{
	struct kernel_walk *kernel = &unwinder->kernel;

	while (user_depth(unwinder) < DEPTH_MAX) {
		const struct rule *rule =
			stepper_rule(&unwinder->stepper, frame->pc, frame->was_interrupted);
		uint64_t record = frame_fp(frame);
		bool is_trampoline = rule && rule->is_signal_frame && !frame->was_interrupted;

		if (is_outermost(unwinder, rule, frame))
			return CUT_NONE;
		enum step step =
			stepper_step(&unwinder->stepper, rule,
				     kernel->next < kernel->end ? *kernel->next : 0, frame);

		if (step != STEP_TAKEN)
			return frame->pc ? explain_stop(unwinder, rule, frame, step) : CUT_NONE;
		if (is_trampoline)
			mark_as_exact(frame, outermost(unwinder));
		vec_push(&unwinder->chain, frame->pc);
		unwinder->stack_used = frame_sp(frame) - frame->stack_start;
		if (frame->was_interrupted)
			mark_as_exact(frame, outermost(unwinder));
		keep_in_step(kernel, record, frame);
	}
	return CUT_STACK_SIZE;
}

/*
 * On a slow board, unwinding our own samples is a large part of what causes them. AArch64 code
 * keeps frame pointers, so there the kernel's walk will do.
 */
static bool is_ours_and_walked(const struct unwinder *unwinder, const struct perf_sample *sample)
{
	return unwinder->machine == EM_AARCH64 && sample->pid == unwinder->own_pid;
}

/*
 * A thread that has yet to run its first instruction has no caller. Its registers are its parent's,
 * apart from the result of clone(), so a walk would fail or find the parent's callers.
 */
static bool is_new_thread(struct unwinder *unwinder, const struct frame_state *frame)
{
	return !frame->registers[RESULT_REGISTER] &&
	       code_site(&unwinder->stepper.code, frame->pc).follows_clone;
}

/* How wide an address is depends on the kernel, but no code lies beyond the last mapping. */
static uint64_t find_signature_bits(const struct frame_state *frame, const struct maps *maps)
{
	if (frame->architecture->elf_machine != EM_AARCH64)
		return 0;
	return ~(UINT64_MAX >> __builtin_clzll(maps_end(maps) | 1));
}

/*
 * perf samples AArch64's link register alone. Where a function has yet to save that, the kernel's
 * walk has skipped its caller.
 */
static void add_linked_caller(struct unwinder *unwinder, const struct frame_state *frame)
{
	int lr = frame->architecture->lr;
	const struct rule *rule =
		lr == NO_REGISTER ? NULL : stepper_rule(&unwinder->stepper, frame->pc, true);

	if (!rule || rule->is_outermost || rule->return_register != lr || rule_slot(rule, lr))
		return;
	uint64_t caller = frame_plain_address(frame, frame->registers[lr]);

	if (code_mapping(&unwinder->stepper.code, caller))
		vec_push(&unwinder->chain, caller);
}

static enum cut_cause walk_without_registers(struct unwinder *unwinder)
{
	unwinder->stepper.code.architecture = NULL;
	return follow_kernels_walk(unwinder, NULL);
}

static enum cut_cause walk_user(struct unwinder *unwinder, const struct perf_sample *sample)
{
	struct code *code = &unwinder->stepper.code;
	struct frame_state frame;

	if (!code->maps)
		return CUT_UNKNOWN_CODE;
	if (is_ours_and_walked(unwinder, sample) ||
	    !frame_from_sample(&frame, unwinder->machine, sample))
		return walk_without_registers(unwinder);

	/* Older 64-bit kernels leave the pc out of a 32-bit recorder's registers. */
	frame.pc = *outermost(unwinder);
	frame.signature_bits = find_signature_bits(&frame, code->maps);
	code->architecture = frame.architecture;
	if (!frame_sp(&frame)) {
		add_linked_caller(unwinder, &frame);
		return walk_without_registers(unwinder);
	}
	return is_new_thread(unwinder, &frame) ? CUT_NONE : walk_copy(unwinder, &frame);
}

struct walk_end unwinder_walk(struct unwinder *unwinder, const struct maps *maps,
			      struct perf_sample *sample)
{
	const uint64_t *next = sample->chain, *end = next + sample->chain_size;
	struct walk_end result = { .cause = CUT_NONE, .image = IMAGE_UNKNOWN };
	size_t markers = 0;

	unwinder->chain.count = 0;
	while (next < end) {
		markers += *next >= (uint64_t)PERF_CONTEXT_MAX;
		if (*vec_push(&unwinder->chain, *next++) == (uint64_t)PERF_CONTEXT_USER)
			break;
	}
	if (next < end) {
		unwinder->stack_room = sample->stack_room;
		unwinder->stack_used = 0;
		unwinder->user_start = unwinder->chain.count;
		vec_push(&unwinder->chain, *next++);
		unwinder->stepper.code.maps = maps;
		unwinder->stepper.code.tid = sample->tid;
		unwinder->stepper.code.last_found = NULL;
		unwinder->kernel = (struct kernel_walk){ .next = next,
							 .end = end,
							 .is_in_step = true,
							 .hit_limit = (int64_t)(sample->chain_size -
										markers) >=
								      unwinder->kernel_depth_max };
		result.cause = walk_user(unwinder, sample);
		result.stack_used = unwinder->stack_used;
	}
	if (result.cause != CUT_NONE && maps && maps_find(maps, *outermost(unwinder)))
		result.image = maps_find(maps, *outermost(unwinder))->image;
	sample->chain = unwinder->chain.items;
	sample->chain_size = unwinder->chain.count;
	return result;
}
