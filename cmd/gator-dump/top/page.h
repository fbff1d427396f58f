/*
 * Lines of text in sections, among which the rows that there is room for are shared out. A page
 * begins zeroed but for its size, and owns all the text that it returns until it is closed.
 */
#pragma once

#include "cli/table.h"
#include "util/pool.h"

struct text_size {
	size_t columns, rows; /* SIZE_MAX for no limit */
};

/* In the order in which they are shown. */
enum section_name { HEADLINE, CORES, THREADS, FUNCTIONS, COUNTERS, DOUBTS, SECTIONS };

/* The rows that the cores are given before the tables get any. */
#define CORE_ROWS 4

struct page {
	struct text_size size;
	struct section {
		struct buffer text;
		size_t overhead; /* the blank line and the heading of a table */
		size_t rows, shown;
	} sections[SECTIONS];
	struct pool pool;
};

/* The text as printable ASCII. If that is more than `width`, it is cut and ends in a tilde. */
const char *page_fit(struct page *page, const char *text, size_t width);

void page_add_line(struct page *page, enum section_name name, const char *text);

/* A table that makes up a whole section. Its cells must have been through page_fit(). */
struct table *page_open_table(struct page *page, enum section_name name,
			      const struct table_column *columns, size_t count);

/* Appends the lines that fit, and frees all. */
void page_close(struct page *page, struct buffer *out);
