/* The page's functions, and the source and disassembly of as many as there is room for. */
#pragma once

#include "gator-dump/dump.h"
#include "gator-dump/html/samples.h"

/*
 * Adds the members "functions", "files" and "listings", for samples that have been packed.
 * Returns whether every function was listed.
 */
bool page_add_code(struct buffer *json, struct page_samples *samples, const struct dump *dump);
