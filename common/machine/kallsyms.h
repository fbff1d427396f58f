/* The lines of /proc/kallsyms: "address type name [module]". */
#pragma once

#include "util/base.h"

/* The name and the module point into the line that was parsed. */
struct kernel_symbol {
	uint64_t address;
	struct slice name, module; /* the module has its brackets, and is empty for the kernel */
};

/* Whether the line names code at a visible address. It ends at a newline or a NUL. */
bool kallsyms_parse(const char *line, struct kernel_symbol *symbol);
