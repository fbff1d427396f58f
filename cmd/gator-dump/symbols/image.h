/* The symbols of one program or library, from its file and its separate debug file. */
#pragma once

#include "elf/file.h"
#include "gator-dump/symbols/table.h"

/* Owns both files, and the names in its tables point into them. Addresses are the files' own. */
struct elf_image {
	struct elf_file *code, *debug; /* `debug` may be NULL */
	symbol_table functions;
	symbol_table regions;          /* Arm's $a, $t, $x and $d, which say what the bytes are */
	struct debug_info *debug_info; /* NULL if there is none, or it is not wanted */
};

/* Takes over both files. */
struct elf_image *elf_image_new(struct elf_file *code, struct elf_file *debug, bool use_debug_info);

/* Accepts NULL. */
void elf_image_free(struct elf_image *image);
