/* What the table reader's two halves share: table.c judges lines, and fields.c places their cells.
 */
#pragma once

#include "gator-convert/readers/header.h"
#include "gator-convert/record.h"

struct table_reader {
	struct log *log;
	char separator;
	bool has_columns; /* from a header or from --columns */
	bool has_changed; /* since the last record, so that its unit may no longer hold */
	struct columns columns, candidate;
	struct cells cells;
	struct record record;

	/* A row whose quoted cell goes on in the next line. */
	struct buffer held;
	uint64_t held_from, held_lines;
};

static inline bool is_idle(const struct log *log, struct slice id)
{
	return is_idle_task_name(id) || log_is_idle_option(log, id);
}

static inline bool is_number(struct slice text)
{
	struct decimal number;

	return decimal_parse(text, 0, &number) && !number.suffix.size;
}

/* Points the record's fields at the row's cells. Returns false if some cells are left unexplained.
 */
bool table_fill_record(struct table_reader *table);
