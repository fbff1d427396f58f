/* What would make a recording's cut stacks whole. */
#pragma once

#include "unwind/cut.h"
#include "unwind/setup.h"

/* A clause about `image`, and then the remedy if one would work. To be freed. */
char *cut_explain(enum cut_cause cause, const char *image, enum unwind_method method,
		  size_t stack_size);
