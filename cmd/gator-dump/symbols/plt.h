/*
 * The stubs of the procedure linkage table, which have no symbols. Their order and size vary with
 * the linker, so each is decoded to find the slot of the GOT that it jumps through, and takes its
 * name from the relocation that fills that slot.
 */
#pragma once

#include "elf/file.h"
#include "gator-dump/symbols/table.h"

bool plt_holds(const struct elf_file *file, uint64_t address);

/*
 * Fills an empty table with the stubs whose targets have names. A stub for one of the file's own
 * indirect functions is named from `indirect`.
 */
void plt_read(symbol_table *stubs, const struct elf_file *file, const symbol_table *indirect);
