/* Finds an ELF file's build id without libelf, which a board need not have. */
#pragma once

#include "util/pool.h"

/* In hexadecimal, or NULL if the file cannot be read or has none. */
const char *build_id_of(const char *path, struct pool *pool);
