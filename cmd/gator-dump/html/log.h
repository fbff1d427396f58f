/* The page's markers and text, each with its end. It borrows the view. */
#pragma once

#include "gator-dump/analysis/replay.h"
#include "util/buffer.h"

struct page_log {
	const struct view *view;
	VEC(struct log_entry) entries;
	struct intern channels;
	VEC(size_t) unended; /* by channel: a place among the entries, plus one */
	struct pool pool;
	size_t size, left_out;
};

struct observer page_log_observer(struct page_log *log, const struct view *view);
void page_log_free(struct page_log *log);

/* Adds the member "log". */
void page_log_describe(const struct page_log *log, struct buffer *json);
