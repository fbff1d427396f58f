#include "gator-record/unwind/rule.h"

static bool fetch(const struct origin *origin, const struct frame_state *frame, uint64_t cfa,
		  uint64_t *value)
{
	uint64_t sum = (origin->base == BASE_CFA ? cfa : frame->registers[origin->base]) +
		       (uint64_t)(int64_t)origin->offset;

	if (origin->is_stored)
		return frame_read(frame, sum, value);
	*value = sum;
	return true;
}

/* Tables go on naming a register's slot after an epilogue has popped it, and so put it right. */
static bool was_popped(const struct origin *origin, const struct frame_state *frame, uint64_t cfa)
{
	return origin->base == BASE_CFA &&
	       cfa + (uint64_t)(int64_t)origin->offset < frame->stack_start;
}

bool rule_apply(const struct rule *rule, struct frame_state *frame)
{
	int sp = frame->architecture->sp;
	struct frame_state caller = *frame;
	bool knows_return =
		frame->was_interrupted && rule->return_register == frame->architecture->lr;
	uint64_t cfa;

	if (rule->is_outermost || !fetch(&rule->cfa, frame, 0, &cfa))
		return false;
	caller.registers[sp] = cfa;
	for (const struct origin *one = rule->restored; one < rule->restored + rule->count; one++) {
		if (fetch(one, frame, cfa, &caller.registers[one->target]))
			knows_return |= one->target == rule->return_register;
		else if (!was_popped(one, frame, cfa))
			return false;
	}

	/* Only a function that has called nothing can have used no stack. */
	if (!knows_return || cfa < frame->registers[sp] + !frame->was_interrupted)
		return false;
	caller.pc = frame_plain_address(caller.registers[rule->return_register]);
	caller.was_interrupted = rule->is_signal_frame;
	*frame = caller;
	return true;
}
