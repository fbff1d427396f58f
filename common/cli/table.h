/* One table printer for text, CSV, JSON and Markdown. Cells are given left to right, row by row. */
#pragma once

#include "util/buffer.h"

enum table_format { TABLE_TEXT, TABLE_CSV, TABLE_JSON, TABLE_MARKDOWN };

enum table_alignment { ALIGN_RIGHT, ALIGN_LEFT };

struct table_column {
	const char *field;   /* the name in CSV and JSON; NULL leaves the column out of those */
	const char *heading; /* the name in text and Markdown, likewise */
	enum table_alignment alignment;
};

/* The first of these does not offer Markdown. */
enum table_format table_format_or_die(const char *text);
enum table_format table_format_or_markdown_or_die(const char *text);

/* Markdown has the columns of text, and spells values as text does. */
static inline bool table_is_for_people(enum table_format format)
{
	return format == TABLE_TEXT || format == TABLE_MARKDOWN;
}

/* The table prints to stdout. It copies each cell, and borrows `columns` until it is closed. */
struct table *table_open(enum table_format format, const struct table_column *columns,
			 size_t count);
/* A single row as the members of a JSON object, whose braces are the caller's to print. */
struct table *table_open_members(const struct table_column *columns, size_t count);

/* A table of text that is appended to `out`, which it borrows too, and not printed. */
struct table *table_open_in(struct buffer *out, const struct table_column *columns, size_t count);

/* From now on JSON has no line breaks, for a stream that has one value on each line. */
void table_keep_json_on_one_line(void);

/* Prints the rows that are still held back, and frees the table. */
void table_close(struct table *table);

/* For a value that cannot be known: "-" in text, empty in CSV, null in JSON. */
void table_null(struct table *table);

void table_text(struct table *table, const char *text); /* NULL is null */
void table_printf(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_integer(struct table *table, int64_t value);
void table_integer_or_null(struct table *table, int64_t value, bool known);
void table_real(struct table *table, double value); /* NAN is null */
void table_boolean(struct table *table, bool value);

/* Nanoseconds, with a fitting unit in text. A negative time is null. */
void table_duration(struct table *table, int64_t ns);

/* A share, as a percentage. Null if `whole` is zero. */
void table_percent(struct table *table, double part, double whole);
