/* Each format fills in a zeroed rule for an address in the file, or returns false. */
#pragma once

#include "gator-record/unwind/rule.h"

#include <elfutils/libdw.h>

/* .eh_frame and .debug_frame. `cfi` may be NULL. */
bool cfi_rule(Dwarf_CFI *cfi, const struct machine *machine, uint64_t address, struct rule *rule);

bool exidx_rule(Elf *elf, uint64_t address, struct rule *rule);
bool sigreturn_rule(Elf *elf, uint64_t address, struct rule *rule);

/* cache.c: the bytes of the segment that holds an address, from there on. */
struct slice elf_bytes_at(Elf *elf, uint64_t address);
