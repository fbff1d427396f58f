/*
 * .gopclntab, the table of functions that every Go program carries for its own tracebacks, and that
 * stripping leaves in place. The layouts of Go 1.18 and later are read. All of this points into
 * the file, and has nothing to free.
 */
#pragma once

#include "elf/file.h"

/* A zeroed table has no functions. */
struct go_table {
	size_t count;
	uint64_t text; /* the address from which functions are placed */
	unsigned instruction_size;
	size_t kind_offset; /* within a function's record */
	struct slice names, programs, functions;
};

struct go_function {
	uint64_t start, end;
	const char *name;
	bool is_outermost;   /* no Go code called it */
	bool switches_stack; /* so its frame's size does not lead to its caller */
	uint32_t frame_program;
};

struct go_table go_table_find(const struct elf_file *file);

/* Both return false if there is no such function, or its record is damaged. */
bool go_table_function(const struct go_table *table, size_t index, struct go_function *function);
bool go_table_look_up(const struct go_table *table, uint64_t address, struct go_function *function);

/* How far the function has lowered the stack pointer at an address. Negative if it is not known. */
int32_t go_frame_size(const struct go_table *table, const struct go_function *function,
		      uint64_t address);
