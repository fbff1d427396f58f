#include "unwind/stepper.h"

#include "unwind/arm/infer.h"
#include "unwind/frame-records.h"
#include "unwind/hotspot.h"
#include "unwind/tables.h"

#include <elf.h>

/* One try at a step. `frame` is a copy, which is thrown away unless the result is plausible. */
struct attempt {
	struct stepper *stepper;
	const struct rule *rule;
	uint64_t in_record;
	struct frame_state frame;
};

typedef enum step way(struct attempt *attempt);

void stepper_init(struct stepper *stepper, const struct unwind_setup *setup)
{
	*stepper = (struct stepper){ .method = setup->method,
				     .code = { .files = setup->files, .is_live = setup->is_live } };
	if (setup->method != UNWIND_FP)
		stepper->tables = tables_new();
}

void stepper_free(struct stepper *stepper)
{
	tables_free(stepper->tables);
	code_free(&stepper->code);
	vec_foreach(inferred, &stepper->inferred)
		idmap_free(&inferred->rules);
	vec_free(&stepper->inferred);
	intern_free(&stepper->inferred_rules);
}

void stepper_forget(struct stepper *stepper, uint32_t image)
{
	tables_forget(stepper->tables, image);
	code_forget(&stepper->code, image);
	if (image < stepper->inferred.count)
		idmap_free(&stepper->inferred.items[image].rules);
}

const struct rule *stepper_rule(struct stepper *stepper, uint64_t pc, bool was_interrupted)
{
	struct code *code = &stepper->code;

	if (!stepper_uses_tables(stepper))
		return NULL;
	if (code->architecture->elf_machine == EM_ARM)
		pc &= ~UINT64_C(1);

	const struct mapping *mapping = code_mapping(code, pc);

	/* A call may be the last instruction of its function. */
	return mapping ? tables_find(stepper->tables, code,
				     mapping_locate(mapping, pc - !was_interrupted))
		       : NULL;
}

static bool is_hotspot(struct stepper *stepper, uint64_t pc)
{
	const struct mapping *mapping = code_mapping(&stepper->code, pc);
	struct inferred *inferred = mapping ? vec_at(&stepper->inferred, mapping->image) : NULL;

	if (inferred && !inferred->was_examined) {
		inferred->was_examined = true;
		inferred->is_hotspot = image_is_jit_map(code_path(&stepper->code, pc)) &&
				       hotspot_is_loaded(&stepper->code);
	}
	return inferred && inferred->is_hotspot && stepper->method == UNWIND_AUTO &&
	       stepper->code.architecture->word_size == 8;
}

static bool infer(struct code *code, const struct frame_state *frame, struct location location,
		  enum guess guess, struct rule *rule)
{
	if (frame->architecture->elf_machine != EM_ARM)
		return hotspot_rule(code, frame->pc, frame->was_interrupted, rule);
	return arm_infer_rule(code_bytes(code, location.image), location.offset,
			      frame->was_interrupted, guess, rule);
}

static enum step by_inferred_rule(struct attempt *attempt, enum guess guess, bool afresh)
{
	struct stepper *stepper = attempt->stepper;
	struct frame_state *frame = &attempt->frame;
	const struct mapping *mapping = code_mapping(&stepper->code, frame->pc);

	if (!mapping || stepper->method != UNWIND_AUTO)
		return STEP_FAILED;
	struct location location = mapping_locate(mapping, frame->pc);
	struct idmap *rules = &vec_at(&stepper->inferred, location.image)->rules;
	size_t known = rules->count;
	struct idmap_slot *slot =
		idmap_put(rules, (location.offset * GUESSES + guess) << 1 | frame->was_interrupted);
	struct rule rule;

	if (afresh || rules->count > known)
		slot->pointer = infer(&stepper->code, frame, location, guess, &rule)
					? (void *)rule_keep(&rule, &stepper->inferred_rules)
					: NULL;
	return slot->pointer ? rule_apply(slot->pointer, frame) : STEP_FAILED;
}

static enum step by_path_to_return(struct attempt *attempt)
{
	return by_inferred_rule(attempt, GUESS_FROM_RETURN, false);
}

static enum step by_other_instruction_set(struct attempt *attempt)
{
	return by_inferred_rule(attempt, GUESS_OTHER_INSTRUCTION_SET, false);
}

static enum step by_prologue(struct attempt *attempt)
{
	return by_inferred_rule(attempt, GUESS_FROM_PROLOGUE, false);
}

/* Generated code is thrown away, and other code takes its addresses. */
static enum step by_new_prologue(struct attempt *attempt)
{
	return by_inferred_rule(attempt, GUESS_FROM_PROLOGUE, true);
}

/* On x86, HotSpot's inlined string operations push a register for a while. */
static enum step by_prologue_and_push(struct attempt *attempt)
{
	struct frame_state *frame = &attempt->frame;

	if (frame->architecture->elf_machine != EM_X86_64 || !frame->was_interrupted)
		return STEP_FAILED;
	frame->registers[frame->architecture->sp] += 8;
	return by_prologue(attempt);
}

/* A prologue that a table covers belongs to another function. */
static enum step by_top_of_stack(struct attempt *attempt)
{
	struct stepper *stepper = attempt->stepper;
	uint64_t pc = attempt->frame.pc;

	if (!attempt->frame.was_interrupted || stepper->method != UNWIND_AUTO || !stepper->tables)
		return STEP_FAILED;
	uint64_t bare_bytes = code_site(&stepper->code, pc).bare_bytes;

	return x86_leave_bare(
		&attempt->frame, &stepper->code,
		bare_bytes == SITE_BEFORE ||
			(bare_bytes && stepper_rule(stepper, pc - bare_bytes, false)));
}

static enum step by_link_register(struct attempt *attempt)
{
	struct frame_state *frame = &attempt->frame;

	/* On 32-bit Arm this mends the tables themselves, which may not cover a prologue. */
	if (!frame->was_interrupted || (attempt->stepper->method == UNWIND_TABLES &&
					frame->architecture->elf_machine != EM_ARM))
		return STEP_FAILED;
	return arm_leave_empty(frame, &attempt->stepper->code, attempt->in_record);
}

static enum step by_rule_for_calls(struct attempt *attempt)
{
	return attempt->rule ? rule_apply(attempt->rule, &attempt->frame) : STEP_FAILED;
}

static enum step by_frame_pointer(struct attempt *attempt)
{
	struct stepper *stepper = attempt->stepper;
	struct frame_state *frame = &attempt->frame;
	uint64_t callee = frame->pc, record = frame_fp(frame);

	if (stepper->method == UNWIND_TABLES || attempt->rule)
		return STEP_FAILED;
	enum step step = frame_follow_record(frame, &stepper->code);

	if (step == STEP_TAKEN && is_hotspot(stepper, callee) && is_hotspot(stepper, frame->pc))
		hotspot_restore_sp(record, frame);
	return step;
}

/*
 * What does not point at code is no return address. A file's data may seem to be code, as the
 * loader first maps all of it with one permission, so on 32-bit Arm a call must come before it too.
 */
static bool is_plausible(struct stepper *stepper, const struct frame_state *caller)
{
	if (caller->architecture->elf_machine != EM_ARM || caller->was_interrupted)
		return code_mapping(&stepper->code, caller->pc);
	if (code_site(&stepper->code, caller->pc).is_return)
		return true;

	/* Go begins a goroutine with a return address of its own making. */
	const struct rule *rule = stepper_rule(stepper, caller->pc, false);

	return rule && rule->is_outermost;
}

/* Each list goes from the most certain way to the least, and ends with NULL. */
static way *const *ways_for(struct stepper *stepper, const struct frame_state *frame)
{
	static way *const x86[] = { by_top_of_stack, by_frame_pointer, NULL };
	static way *const aarch64[] = { by_link_register, by_frame_pointer, NULL };
	static way *const arm[] = { by_link_register,
				    by_path_to_return,
				    by_rule_for_calls,
				    by_other_instruction_set,
				    by_prologue,
				    by_frame_pointer,
				    NULL };
	static way *const hotspot[] = { by_prologue, by_frame_pointer, by_new_prologue,
					by_prologue_and_push, NULL };
	int machine = frame->architecture->elf_machine;

	if (machine == EM_ARM)
		return arm;
	if (is_hotspot(stepper, frame->pc))
		return hotspot;
	return machine == EM_AARCH64 ? aarch64 : x86;
}

static enum step try_each_way(struct stepper *stepper, const struct rule *rule, uint64_t in_record,
			      struct frame_state *frame)
{
	enum step failure = STEP_FAILED;

	for (way *const *next = ways_for(stepper, frame); *next; next++) {
		struct attempt attempt = {
			.stepper = stepper, .rule = rule, .in_record = in_record, .frame = *frame
		};
		enum step step = (*next)(&attempt);

		if (step == STEP_TAKEN && is_plausible(stepper, &attempt.frame)) {
			*frame = attempt.frame;
			return STEP_TAKEN;
		}
		failure = step == STEP_BEYOND_COPY ? step : failure;
	}
	return failure;
}

enum step stepper_step(struct stepper *stepper, const struct rule *rule, uint64_t in_record,
		       struct frame_state *frame)
{
	if (!rule || (rule->is_for_calls && frame->was_interrupted))
		return try_each_way(stepper, rule, in_record, frame);
	enum step step = rule_apply(rule, frame);

	return step == STEP_TAKEN && !is_plausible(stepper, frame) ? STEP_FAILED : step;
}
