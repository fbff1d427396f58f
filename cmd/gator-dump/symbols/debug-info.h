/*
 * Source lines, declarations and inlining, from DWARF. What it returns lasts until the debug
 * information is closed.
 */
#pragma once

#include "elf/file.h"
#include "gator-dump/symbols/folder.h"

struct source_line {
	const char *file;      /* NULL if unknown */
	const char *directory; /* where it was compiled, or NULL */
	int line;
};

/* The file's path, with its directory. To be freed. */
char *source_line_path(struct source_line place);

/* A function as one unit declares it. */
struct declaration {
	const char *name; /* mangled, if it has such a name */
	struct source_line place;
	int column;
	bool is_external;
	bool lacks_mangling; /* it is C++, and `name` was put together from its scopes */
};

struct inlined_call {
	const struct declaration *callee;
	struct source_line called_from;
};

typedef VEC(struct inlined_call) inlined_calls;

/* NULL if the file has none, which the other functions accept. The file must outlive it. */
struct debug_info *debug_info_open(struct elf_file *file);
void debug_info_close(struct debug_info *info);

/*
 * dwz moves what several files have in common into one more. If the first function says that there
 * is such a file, the second must come next. It takes the file over, or NULL if that is missing.
 */
bool debug_info_shared_link(struct debug_info *info, const char **path, const char **build_id);
void debug_info_share(struct debug_info *info, struct elf_file *shared);

/* Appends the files of split DWARF, with their places if a pack has this one's file at `place`. */
void debug_info_list_split_files(struct debug_info *info, const char *place, needed_files *files);

/* Why some of it could not be read so far, and what would help; or NULL. */
const char *debug_info_problem(const struct debug_info *info);

struct source_line debug_info_line(struct debug_info *info, uint64_t address);

/* The function whose own code holds an address, or NULL. */
const struct declaration *debug_info_function(struct debug_info *info, uint64_t address);

/* Replaces `calls` with the inlined functions at an address, outermost first. */
void debug_info_inlined(struct debug_info *info, uint64_t address, inlined_calls *calls);
