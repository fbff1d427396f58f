/*
 * With -gsplit-dwarf an image keeps a skeleton of each unit, with its lines. The functions are in
 * a .dwo file for each unit, or in one .dwp file, which libdw finds by itself.
 */
#pragma once

#include "gator-dump/symbols/folder.h"

#include <elfutils/libdw.h>

bool split_dwarf_is_skeleton(Dwarf_Die *unit);

/*
 * Opens a file so that libdw knows where it is, and so looks beside it. NULL on failure. Either way
 * the caller ends `elf`, after the result.
 */
Dwarf *split_dwarf_begin(const char *path, Elf **elf);

/*
 * Finds the rest of a skeleton in the file at `path`, and returns NULL. Otherwise it returns a
 * cause and a remedy, in `pool`.
 */
const char *split_dwarf_find(Dwarf_Die *skeleton, const char *path, Dwarf_Die *unit,
			     struct pool *pool);

/*
 * Appends the files that hold the rest of every skeleton in the file at `path`, with their places
 * if a pack has that file at `place`. Returns NULL, or a cause and a remedy for one that is
 * missing.
 */
const char *split_dwarf_list(Dwarf *dwarf, const char *path, const char *place, needed_files *files,
			     struct pool *pool);
