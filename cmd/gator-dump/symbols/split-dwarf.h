/*
 * With -gsplit-dwarf an image keeps a skeleton of each unit, with its lines. The functions are in
 * a .dwo file for each unit, or in one .dwp file, which libdw finds by itself.
 */
#pragma once

#include "util/pool.h"

#include <elfutils/libdw.h>

bool split_dwarf_is_skeleton(Dwarf_Die *unit);

/* Opens a file so that libdw knows where it is, and so looks beside it. NULL on failure. */
Dwarf *split_dwarf_begin(const char *path);

/*
 * Finds the rest of a skeleton in the file at `path`, and returns NULL. Otherwise it returns a
 * cause and a remedy, in `pool`.
 */
const char *split_dwarf_find(Dwarf_Die *skeleton, const char *path, Dwarf_Die *unit,
			     struct pool *pool);
