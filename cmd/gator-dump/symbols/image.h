/* The symbols of one program or library, from its file and its separate debug file. */
#pragma once

#include "elf/file.h"
#include "gator-dump/symbols/table.h"
#include "util/buffer.h"

/* Owns its files, and the names in its tables point into them. Addresses are the files' own. */
struct elf_image {
	struct elf_file *code, *debug; /* `debug` may be NULL */
	struct elf_file *mini_debug;   /* stands in for it, or is NULL */
	struct buffer mini_debug_bytes;
	struct debug_info *debug_info; /* NULL if there is none, or it is not wanted */
	symbol_table functions;
	symbol_table indirect; /* those that choose another when they are linked */
	symbol_table regions;  /* Arm's $a, $t, $x and $d, which say what the bytes are */
	bool has_local_symbols;

	/* For code without symbols, read on first need. */
	symbol_table stubs;
	bool has_read_stubs;
	struct unwind_ranges *ranges;
};

/* Takes over both files. */
struct elf_image *elf_image_new(struct elf_file *code, struct elf_file *debug);

/* Accepts NULL. */
void elf_image_free(struct elf_image *image);

/* The function or PLT stub that holds an address, or NULL. */
const struct symbol *elf_image_symbol(struct elf_image *image, uint64_t address);

/* The same or, failing that, the range of the unwind table that holds it, which has no name. */
bool elf_image_extent(struct elf_image *image, uint64_t address, struct symbol *extent);
