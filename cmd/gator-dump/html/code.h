/* The page's functions, and the source and disassembly of as many as there is room for. */
#pragma once

#include "gator-dump/dump.h"
#include "gator-dump/html/profiles.h"

/*
 * For profiles that have been packed: adds the members "functions", "files" and "listsAllCode". The
 * listings are large, so their JSON goes last in the bulk, which is compressed.
 */
void page_add_code(struct buffer *json, struct buffer *bulk, struct page_profiles *profiles,
		   const struct dump *dump);
