/* The page's data: JSON for what has names, and varints for the bulk. See page/types.js. */
#pragma once

#include "gator-dump/dump.h"

/* Appends to both buffers, after one pass over the capture. */
void page_describe(struct dump *dump, struct buffer *json, struct buffer *bulk);
