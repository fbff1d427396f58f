/* Each format fills in a zeroed rule for an address in the file, or returns false. */
#pragma once

#include "elf/go-table.h"
#include "unwind/rule.h"

#include <elfutils/libdw.h>

/* .eh_frame and .debug_frame. `cfi` may be NULL. */
bool cfi_rule(Dwarf_CFI *cfi, const struct architecture *architecture, uint64_t address,
	      struct rule *rule);

bool exidx_rule(const struct elf_file *file, uint64_t address, struct rule *rule);
bool sigreturn_rule(const struct elf_file *file, uint64_t address, struct rule *rule);
bool go_rule(const struct go_table *table, const struct go_function *function,
	     const struct architecture *architecture, uint64_t address, struct rule *rule);
