/* The page's functions, and the source and disassembly of as many as there is room for. */
#pragma once

#include "gator-dump/dump.h"
#include "gator-dump/html/profiles.h"

/* Adds "functions", "files", "listings" and "listsAllCode", for profiles that have been packed. */
void page_add_code(struct buffer *json, struct page_profiles *profiles, const struct dump *dump);
