/*
 * A program's build id, read without libelf, because a board may build the recorder with libxml2
 * alone. Everything else about ELF files is in elf/file.h.
 */
#pragma once

#include "util/pool.h"

/* In hexadecimal, in `pool`. NULL if the file has none, or is of the other byte order. */
const char *build_id_of(const char *path, struct pool *pool);
