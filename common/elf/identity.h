/*
 * What tells one program from another, read without libelf, because a board may build the recorder
 * with libxml2 alone. Everything else about ELF files is in elf/file.h. These borrow the
 * descriptor, and leave its position alone.
 */
#pragma once

#include "util/pool.h"

bool elf_has_magic(int fd);

/* Where in the file a process begins, or 0. */
uint64_t elf_entry_offset(int fd);

/* In hexadecimal, in `pool`. NULL if the file has none, or is of the other byte order. */
const char *elf_build_id(int fd, struct pool *pool);

/* The same for a file that holds nothing but notes, as /sys/kernel/notes does. */
const char *elf_notes_build_id(int fd, struct pool *pool);

/*
 * For a file that has no build id: a checksum of its instructions, which stripping leaves as it
 * was. In hexadecimal, in `pool`, or NULL. Captures store it, so its method must never change.
 */
const char *elf_code_checksum(int fd, struct pool *pool);
