/*
 * Where functions begin and end according to the unwind table, which stripping leaves in place:
 * .eh_frame, and on 32-bit Arm .ARM.exidx.
 */
#pragma once

#include "elf/file.h"

enum unwind_range_kind {
	RANGE_FUNCTION,
	RANGE_SIGNAL_RETURN, /* what a signal handler returns to */
	RANGE_FUNCTIONS,     /* one or more that unwind alike, whose entries the linker merges */
};

struct unwind_range {
	uint64_t start, size;
	enum unwind_range_kind kind;
};

/* The file must outlive them. */
struct unwind_ranges *unwind_ranges_open(const struct elf_file *file);

/* Accepts NULL. */
void unwind_ranges_close(struct unwind_ranges *ranges);

/* False if no range holds the address. */
bool unwind_ranges_find(struct unwind_ranges *ranges, uint64_t address, struct unwind_range *found);
