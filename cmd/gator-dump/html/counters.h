/* What the page needs to know of the counters, and of the metrics that they allow. */
#pragma once

#include "gator-dump/html/lanes.h"
#include "util/buffer.h"

/* Adds the members "counters" and "metrics", once the lanes of the counters have been filled. */
void page_add_counters(struct buffer *json, const struct lanes *lanes);
