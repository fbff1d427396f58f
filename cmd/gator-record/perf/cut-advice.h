/* What would make a recording's cut stacks whole. */
#pragma once

#include "gator-record/recorder.h"
#include "unwind/cut.h"

/*
 * Takes the commonest cut out of `cuts`, and returns a warning about it, with the remedy if one
 * would work; or NULL if none deserves that. `what` names the `stacks`, of which `stack_size` was
 * copied. The warning lasts as long as the perf session.
 */
const char *cuts_explain_commonest(struct cuts *cuts, const struct recorder *recorder,
				   uint64_t stacks, const char *what, size_t stack_size);
