/* One program or library, with its separate debug file if it has one. Addresses are the file's own.
 */
#pragma once

#include "gator-dump/symbols/table.h"
#include "util/base.h"

#include <gelf.h>

struct elf_file {
	char *path;
	Elf *elf;
	char build_id[2 * 64 + 1]; /* empty if it has none */
};

struct elf_image {
	struct elf_file *code, *debug; /* `debug` may be NULL */
	int machine;
	VEC(GElf_Phdr) segments;
	symbol_table functions;
	symbol_table regions;          /* Arm's $a, $t, $x and $d, which say what the bytes are */
	struct debug_info *debug_info; /* NULL if there is none, or it is not wanted */
};

/* NULL unless the path is a regular ELF file. */
struct elf_file *elf_file_open(const char *path);
void elf_file_close(struct elf_file *file);

/* Whether it holds instructions, which a separate debug file does not. */
bool elf_file_has_code(const struct elf_file *file);
bool elf_file_has_debug_info(const struct elf_file *file);

/* Takes over both files. */
struct elf_image *elf_image_new(struct elf_file *code, struct elf_file *debug, bool use_debug_info);
void elf_image_free(struct elf_image *image);

bool elf_image_address(const struct elf_image *image, uint64_t offset, uint64_t *address);

bool elf_image_offset(const struct elf_image *image, uint64_t address, uint64_t *offset);

/* The bytes at an address, or an empty slice. */
struct slice elf_image_bytes(const struct elf_image *image, uint64_t address, uint64_t size);
