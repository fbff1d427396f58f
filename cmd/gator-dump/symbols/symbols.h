/*
 * Turns a capture's locations into functions. Each image is found and read on first need. The
 * symbols own the functions, images and strings that they return, which never move.
 */
#pragma once

#include "capture/source.h"
#include "gator-dump/symbols/debug-info.h"
#include "gator-dump/symbols/folder.h"
#include "gator-dump/symbols/function.h"

struct symbol_search {
	string_list images, sysroots;
	const char *folder; /* that holds the capture's files; NULL if that is the source's path */
};

/* The first three must outlive the symbols. A file that is refused adds to `doubts`. */
struct symbols *symbols_new(const struct event_source *source, const struct symbol_search *search,
			    struct doubts *doubts, bool debug_info);
void symbols_free(struct symbols *symbols);

/*
 * For a capture that is still being written: images are read again if it, or a runtime, has since
 * told more of them, and those long unused are let go. Functions stay valid, but ELF files and
 * source lines do not.
 */
void symbols_refresh(struct symbols *symbols);

/*
 * Replaces the contents of the caller's list with the functions at a location: the inlined ones,
 * innermost first, and then the real one.
 */
void symbols_resolve(struct symbols *symbols, struct location location, bool is_leaf,
		     function_list *functions);

/* All that have been resolved so far, by index. */
const function_list *symbols_functions(const struct symbols *symbols);

/* Where in the source a location is, for the `level`th of the functions resolved there. */
struct source_line symbols_source_line(struct symbols *symbols, struct location location,
				       size_t level);

/* The ELF file that holds an image's code, or NULL. */
struct elf_image *symbols_elf(struct symbols *symbols, uint32_t image);

/*
 * Finds all that an image is read from, beyond what the capture itself tells, and appends that to
 * the caller's list. Returns what is lacking, to follow the image's name in a sentence, or NULL.
 */
const char *symbols_list_files(struct symbols *symbols, uint32_t image, needed_files *files);

/* Advice on which files would give the names that are missing. Ask once the report is made. */
const string_list *symbols_hints(struct symbols *symbols);

/* For code that lacks one or the other: the cause, and what would supply it. */
const char *symbols_why_no_source(struct symbols *symbols, uint32_t image);
const char *symbols_why_no_disassembly(struct symbols *symbols, struct location location);
