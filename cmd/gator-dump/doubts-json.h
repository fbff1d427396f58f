/* Doubts as an array of objects, for the summary and the page alike. */
#pragma once

#include "capture/doubts.h"
#include "util/buffer.h"

/* `key` is as in json.h. */
void doubts_to_json(struct buffer *out, const char *key, const struct doubts *doubts);
