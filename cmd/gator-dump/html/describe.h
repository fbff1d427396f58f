/* The page's data: JSON for what has names, and varints for the bulk. See page/types.js. */
#pragma once

#include "gator-dump/html/baseline.h"

/* Replays the capture, and appends to both buffers. `baseline` may be NULL. */
void page_describe(struct dump *dump, const struct baseline *baseline, struct buffer *json,
		   struct buffer *bulk);
