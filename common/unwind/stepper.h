/*
 * Takes one step from a frame to its caller's, in the most certain way that the code there and the
 * method allow. It owns all that it has learnt about the code.
 */
#pragma once

#include "unwind/code.h"
#include "unwind/rule.h"

/* What an image's instructions have shown, where it has no table. */
struct inferred {
	struct idmap rules; /* by offset, guess and whether it was interrupted; NULL for none */
	bool was_examined, is_hotspot;
};

struct stepper {
	enum unwind_method method;
	struct code code;
	struct tables *tables;         /* NULL if they are not to be used */
	VEC(struct inferred) inferred; /* by image */
	struct intern inferred_rules;
};

void stepper_init(struct stepper *stepper, const struct unwind_setup *setup);
void stepper_free(struct stepper *stepper);
void stepper_forget(struct stepper *stepper, uint32_t image);

/* Whether tables can be had for the sample at hand. */
static inline bool stepper_uses_tables(const struct stepper *stepper)
{
	return stepper->tables && stepper->code.architecture;
}

/* What the tables say about a place, or NULL. */
const struct rule *stepper_rule(struct stepper *stepper, uint64_t pc, bool was_interrupted);

/*
 * Makes `frame` its caller's, given what the tables say about it. `in_record` is the return address
 * that the kernel found by its frame pointer, or 0. After a failure the frame is of no more use.
 */
enum step stepper_step(struct stepper *stepper, const struct rule *rule, uint64_t in_record,
		       struct frame_state *frame);
