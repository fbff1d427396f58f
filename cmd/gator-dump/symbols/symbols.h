/*
 * Turns a capture's locations into functions. Each image is found and read on first need. The
 * symbols own the functions, images and strings that they return, which never move.
 */
#pragma once

#include "capture/source.h"
#include "gator-dump/symbols/debug-info.h"

struct symbol_search {
	string_list images, sysroots;
};

struct function {
	uint32_t index;    /* counts from 0 */
	const char *name;  /* demangled; "image+0xoffset" if there is no symbol */
	const char *image; /* a base name, "[kernel]" or "[module]" */
	const char *path;  /* of the image, on the target */
};

typedef VEC(const struct function *) function_list;

/* The first three must outlive the symbols. A file that is refused adds to `doubts`. */
struct symbols *symbols_new(const struct event_source *source, const struct symbol_search *search,
			    struct doubts *doubts, bool debug_info);
void symbols_free(struct symbols *symbols);

/*
 * Replaces the contents of the caller's list with the functions at a location: the inlined ones,
 * innermost first, and then the real one.
 */
void symbols_resolve(struct symbols *symbols, struct location location, bool is_leaf,
		     function_list *functions);

const struct function *symbols_function(const struct symbols *symbols, uint32_t index);

/* Where in the source a location is, for the `level`th of the functions resolved there. */
struct source_line symbols_source_line(struct symbols *symbols, struct location location,
				       size_t level);

/* The ELF file that holds an image's code, or NULL. */
struct elf_image *symbols_elf(struct symbols *symbols, uint32_t image);

/* Returns advice on which files would give names to the locations that have none. */
const string_list *symbols_hints(struct symbols *symbols);
