/* Source lines and inlining, from DWARF. Strings last until the debug information is closed. */
#pragma once

#include "elf/file.h"

struct source_line {
	const char *file;      /* NULL if unknown */
	const char *directory; /* where it was compiled, or NULL */
	int line;
};

struct inlined_call {
	const char *name; /* mangled, if it has such a name */
	struct source_line called_from;
};

typedef VEC(struct inlined_call) inlined_calls;

/* NULL if the file has none, which the other functions accept. The file must outlive it. */
struct debug_info *debug_info_open(struct elf_file *file);
void debug_info_close(struct debug_info *info);

struct source_line debug_info_line(struct debug_info *info, uint64_t address);

/* Replaces `calls` with the inlined functions at an address, outermost first. */
void debug_info_inlined(struct debug_info *info, uint64_t address, inlined_calls *calls);
