/* What symbols.c has found, which advice.c explains. */
#pragma once

#include "gator-dump/symbols/locate.h"
#include "gator-dump/symbols/runtimes.h"

struct image {
	bool loaded;
	struct elf_image *elf;
	symbol_table listed; /* the kernel's or a JIT runtime's */
	struct buffer listing;
	needed_files files; /* that it was read from, but for those of split DWARF */
	struct idmap sites; /* by offset: where in `chains` its functions start, plus one */
	size_t unnamed, unnamed_leaves; /* of those sites */

	/* What was known when it was read. */
	bool was_unfinished, was_described;
	size_t refreshes; /* since then */

	size_t unused_for; /* in refreshes */
};

struct symbols {
	const struct event_source *source;
	struct locator locator;
	VEC(struct image) images;
	struct function_set functions;
	struct idmap described; /* functions, by the address of a symbol or of a declaration */
	function_list chains;   /* runs that each end with NULL */
	inlined_calls calls;
	struct runtimes runtimes;
	string_list hints;
	bool has_hinted;
	struct pool pool;
};

/* Reads the image on first need. The result may move when another is read. */
struct image *symbols_image(struct symbols *symbols, uint32_t index);

static inline const char *symbols_path(const struct symbols *symbols, uint32_t image)
{
	return intern_get(symbols->source->images, image);
}
