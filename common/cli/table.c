#include "cli/table.h"

#include "cli/cli.h"
#include "cli/markdown.h"
#include "util/number.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

/* Text is aligned over this much at a time, so that a long table needs no more memory. */
#define PENDING_MAX MIB

/* One long name should not push every other row's cells off the screen. */
#define ALIGNED_WIDTH_MAX 56

struct table {
	enum table_format format;
	const struct table_column *columns;
	size_t column_count, column;
	size_t *widths;
	uint64_t rows;
	bool row_started, members_only;
	struct buffer pending; /* in text, cells that each end with a NUL */
	struct buffer *out;    /* NULL for stdout */
};

/* What JSON has before a table's first row or member, before each other one, and at its end. */
static const struct json_spacing {
	const char *first_row, *next_row, *first_member, *next_member, *end, *empty_end;
} on_many_lines = { .first_row = "\n  {",
		    .next_row = ",\n  {",
		    .first_member = "\n",
		    .next_member = ",\n",
		    .end = "\n]\n",
		    .empty_end = "]\n" },
  on_one_line = { .first_row = "{",
		  .next_row = ", {",
		  .first_member = "",
		  .next_member = ", ",
		  .end = "]",
		  .empty_end = "]" };

static const struct json_spacing *spacing = &on_many_lines;

void table_keep_json_on_one_line(void)
{
	spacing = &on_one_line;
}

static const char *const format_names[] = { "text", "csv", "json", "markdown" };

enum table_format table_format_or_die(const char *text)
{
	return choice_or_die("--format", text, format_names, TABLE_MARKDOWN);
}

enum table_format table_format_or_markdown_or_die(const char *text)
{
	return choice_or_die("--format", text, format_names, ARRAY_SIZE(format_names));
}

static void add_aligned_row(const struct table *table, const char **cell, struct buffer *out)
{
	size_t gap = 0;

	for (size_t i = 0; i < table->column_count; i++) {
		if (!table->columns[i].heading)
			continue;
		size_t width = text_width(*cell);
		size_t padding = table->widths[i] - MIN(width, table->widths[i]);
		bool left = table->columns[i].alignment == ALIGN_LEFT;

		gap += left ? 0 : padding;
		if (**cell) {
			buffer_printf(out, "%*s%s", (int)gap, "", *cell);
			gap = 0;
		}
		gap += (left ? padding : 0) + 2;
		*cell += strlen(*cell) + 1;
	}
	buffer_add_text(out, "\n");
}

static void flush(struct table *table)
{
	const char *cell = buffer_text(&table->pending), *end = cell + table->pending.size;
	struct buffer line = { 0 };

	if (table->format != TABLE_TEXT)
		fputs(cell, stdout);
	while (table->format == TABLE_TEXT && cell < end) {
		add_aligned_row(table, &cell, table->out ? table->out : &line);
		fputs(buffer_text(&line), stdout);
		line.size = 0;
	}
	buffer_free(&line);
	table->pending.size = 0;
}

static void end_row(struct table *table)
{
	static const char *const endings[] = { "", "\n", "}", "|\n" };

	if (!table->members_only)
		buffer_add_text(&table->pending, endings[table->format]);
	table->column = 0;
	table->row_started = false;
	table->rows++;
	if (table->pending.size > PENDING_MAX)
		flush(table);
}

typedef void escape_function(struct buffer *out, const char *text);

static void add_text_cell(struct table *table, const char *text)
{
	size_t start = table->pending.size, *widest = &table->widths[table->column];

	text_add_printable(&table->pending, text);
	size_t width = text_width(buffer_text(&table->pending) + start);

	table->pending.size++;
	*widest = MAX(*widest, MIN(width, ALIGNED_WIDTH_MAX));
}

static void add_markdown_cell(struct table *table, const char *text)
{
	buffer_add_text(&table->pending, "| ");
	markdown_add_text(&table->pending, text);
	buffer_add_text(&table->pending, " ");
}

/* The line that makes the row above it a heading. */
static void add_markdown_rule(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].heading)
			buffer_add_text(&table->pending, table->columns[i].alignment == ALIGN_LEFT
								 ? "| :--- "
								 : "| ---: ");
	end_row(table);
}

static void add_data_cell(struct table *table, const char *text, escape_function *escape)
{
	struct buffer *out = &table->pending;

	if (table->format == TABLE_CSV) {
		buffer_add(out, ",", table->row_started);
	} else {
		if (table->members_only)
			buffer_add_text(out, table->row_started ? spacing->next_member
								: spacing->first_member);
		else
			buffer_add_text(out, table->row_started ? ", "
					     : table->rows      ? spacing->next_row
								: spacing->first_row);
		text_add_json(out, table->columns[table->column].field);
		buffer_add_text(out, ": ");
	}
	escape(out, text);
	table->row_started = true;
}

static void add_cell(struct table *table, const char *text, escape_function *escape)
{
	const struct table_column *column = &table->columns[table->column];

	if (table->format == TABLE_TEXT && column->heading)
		add_text_cell(table, text);
	else if (table->format == TABLE_MARKDOWN && column->heading)
		add_markdown_cell(table, text);
	else if (!table_is_for_people(table->format) && column->field)
		add_data_cell(table, text, escape);
	if (++table->column == table->column_count)
		end_row(table);
}

static void add_literal(struct table *table, const char *text)
{
	add_cell(table, text, buffer_add_text);
}

static struct table *table_new(enum table_format format, const struct table_column *columns,
			       size_t count)
{
	struct table *table = xzalloc(1, sizeof(*table));

	table->format = format;
	table->columns = columns;
	table->column_count = count;
	table->widths = xzalloc(count, sizeof(*table->widths));
	return table;
}

struct table *table_open_members(const struct table_column *columns, size_t count)
{
	struct table *table = table_new(TABLE_JSON, columns, count);

	table->members_only = true;
	return table;
}

struct table *table_open(enum table_format format, const struct table_column *columns, size_t count)
{
	struct table *table = table_new(format, columns, count);

	if (format == TABLE_JSON)
		putchar('[');
	for (size_t i = 0; format != TABLE_JSON && i < count; i++)
		table_text(table, format == TABLE_CSV ? columns[i].field : columns[i].heading);
	if (format == TABLE_MARKDOWN)
		add_markdown_rule(table);
	return table;
}

struct table *table_open_in(struct buffer *out, const struct table_column *columns, size_t count)
{
	struct table *table = table_open(TABLE_TEXT, columns, count);

	table->out = out;
	return table;
}

void table_close(struct table *table)
{
	flush(table);
	if (table->format == TABLE_JSON && !table->members_only)
		fputs(table->rows ? spacing->end : spacing->empty_end, stdout);
	buffer_free(&table->pending);
	free(table->widths);
	free(table);
}

void table_null(struct table *table)
{
	static const char *const spellings[] = { "-", "", "null", "-" };

	add_literal(table, spellings[table->format]);
}

void table_text(struct table *table, const char *text)
{
	if (text)
		add_cell(table, text, table->format == TABLE_CSV ? text_add_csv : text_add_json);
	else
		table_null(table);
}

void table_printf(struct table *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);
	table_text(table, text);
	free(text);
}

void table_integer(struct table *table, int64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRId64, value);
	add_literal(table, text);
}

void table_integer_or_null(struct table *table, int64_t value, bool known)
{
	if (known)
		table_integer(table, value);
	else
		table_null(table);
}

void table_real(struct table *table, double value)
{
	char rounded[32];

	if (!isfinite(value)) {
		table_null(table);
	} else if (!table_is_for_people(table->format)) {
		add_literal(table, format_real(value).text);
	} else {
		snprintf(rounded, sizeof(rounded),
			 fabs(value) < 1e5 || fabs(value) > 1e19 ? "%.6g" : "%.0f", value);
		add_literal(table, rounded);
	}
}

void table_boolean(struct table *table, bool value)
{
	if (table_is_for_people(table->format))
		add_literal(table, value ? "yes" : "no");
	else
		add_literal(table, value ? "true" : "false");
}

void table_duration(struct table *table, int64_t ns)
{
	if (ns < 0)
		table_null(table);
	else if (table_is_for_people(table->format))
		add_literal(table, format_duration(ns).text);
	else
		table_integer(table, ns);
}

void table_percent(struct table *table, double part, double whole)
{
	char text[48];

	if (whole == 0) {
		table_null(table);
		return;
	}
	snprintf(text, sizeof(text), table_is_for_people(table->format) ? "%.1f%%" : "%.3f",
		 100 * part / whole);
	add_literal(table, text);
}
