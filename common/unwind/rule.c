#include "unwind/rule.h"

static uint64_t place_of(const struct origin *origin, const struct frame_state *frame, uint64_t cfa)
{
	return (origin->base == BASE_CFA ? cfa : frame->registers[origin->base]) +
	       (uint64_t)(int64_t)origin->offset;
}

const struct origin *rule_slot(const struct rule *rule, int number)
{
	for (const struct origin *one = rule->restored; one < rule->restored + rule->count; one++)
		if (one->target == number && one->base == BASE_CFA && one->is_stored)
			return one;
	return NULL;
}

/* Without the stack pointer, a frame is found from its record's place in it. */
static enum step find_cfa(const struct rule *rule, const struct frame_state *frame, uint64_t *cfa)
{
	const struct architecture *architecture = frame->architecture;
	uint64_t place = place_of(&rule->cfa, frame, 0) +
			 rule->cfa_scale * frame->registers[rule->cfa_index];

	if (frame->sp_is_unknown && rule->cfa.base == architecture->sp && !rule->is_signal_frame) {
		const struct origin *record = rule_slot(rule, architecture->fp);

		if (!record)
			return STEP_FAILED;
		place = frame_fp(frame) - (uint64_t)(int64_t)record->offset;
	}
	*cfa = place;
	if (rule->cfa.is_stored && !frame_read(frame, place, cfa))
		return frame_missing(frame, place);
	*cfa += (uint64_t)(int64_t)rule->cfa_addend;

	/* Only a function that has called nothing can have used no stack. */
	return *cfa < frame_sp(frame) + !frame->was_interrupted && !rule->is_signal_frame
		       ? STEP_FAILED
		       : STEP_TAKEN;
}

enum step rule_apply(const struct rule *rule, struct frame_state *frame)
{
	bool knows_return =
		frame->was_interrupted && rule->return_register == frame->architecture->lr;
	uint64_t cfa, values[REGISTERS_MAX];
	enum step step = find_cfa(rule, frame, &cfa);

	if (step != STEP_TAKEN)
		return step;
	for (size_t i = 0; i < rule->count; i++) {
		const struct origin *origin = &rule->restored[i];
		uint64_t place = place_of(origin, frame, cfa);

		values[i] = place;
		if (!origin->is_stored || frame_read(frame, place, &values[i]))
			knows_return |= origin->target == rule->return_register;
		else if (origin->base == BASE_CFA && place < frame->stack_start)
			/* Tables go on naming a slot after an epilogue has popped it. */
			values[i] = frame->registers[origin->target];
		else
			return frame_missing(frame, place);
	}
	if (!knows_return)
		return STEP_FAILED;
	frame->registers[frame->architecture->sp] = cfa;
	for (size_t i = 0; i < rule->count; i++)
		frame->registers[rule->restored[i].target] = values[i];
	frame->pc = frame_plain_address(frame, frame->registers[rule->return_register]);
	frame->was_interrupted = rule->is_signal_frame;
	frame->sp_is_unknown = false;
	return STEP_TAKEN;
}
