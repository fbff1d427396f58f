/*
 * Where the kernel's modules lie. Events give a module's code as the kernel's, by address, but a
 * stored capture names the module. A producer adds them before the first sample, and the list
 * borrows their names. A zeroed list is empty.
 */
#pragma once

#include "util/vec.h"

#define MODULES_MAX 4096

struct kernel_module {
	const char *name; /* as lsmod has it, such as ext4 */
	uint64_t start, size;
};

typedef VEC(struct kernel_module) module_list; /* in order of address */

/* Passes over one that is past the limit, has no address, or has no name of its own. */
void modules_add(module_list *modules, struct kernel_module module);

/* Both return NULL if there is none. */
const struct kernel_module *modules_at(const module_list *modules, uint64_t address);
const struct kernel_module *modules_named(const module_list *modules, struct slice name);
