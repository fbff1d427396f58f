/* Which of a row's cells is which field, by the table's columns or else by their position. */
#include "gator-convert/readers/table.h"

/* Whether the row's time is in its place even if no cells are joined. */
static bool has_time_in_place(const struct table_reader *table)
{
	for (size_t i = 0; i < table->columns.count; i++)
		if (table->columns.names[i].role == ROLE_TIME)
			return is_timestamp(table->cells.items[i]);
	return false;
}

/*
 * Of the `extra` cells in a row, how many are the rest of a name that white space has split. A
 * number has no rest, nor has "idle", so what follows those is further columns in every row.
 */
static size_t rest_of_name(struct table_reader *table, size_t extra)
{
	struct log *log = table->log;
	int role = table->columns.names[table->columns.stretchy].role;
	const struct slice *name = &table->cells.items[table->columns.stretchy];

	if (role == ROLE_MARKER || !(extra || log->time.is_trial) || !has_time_in_place(table))
		return extra;
	log->spare_cells = MIN(log->spare_cells, extra);
	if (!extra)
		return 0;

	/* "Idle task" and "Idle 0" are each one name. */
	bool is_longer = (extra == 1 || !is_number(name[1])) &&
			 is_idle(log, slice_between(name->data, slice_end(name[1])));
	bool is_whole = is_number(*name) ? role != ROLE_NAME : is_idle(log, *name) && !is_longer;

	log->has_spare_cells |= is_whole;
	if (is_whole && role != ROLE_NAME)
		return 0;
	if (log->options->columns && log->trial && log->trial->has_spare_cells)
		return extra - MIN(extra, log->trial->spare_cells);
	return extra;
}

/* Returns false if there are more cells than columns. */
static bool fill_by_columns(struct table_reader *table)
{
	const struct columns *columns = &table->columns;
	struct cells *cells = &table->cells;

	if (table->separator == ' ' && cells->count > columns->count &&
	    columns->names[columns->count - 1].role == ROLE_TIME &&
	    time_unit_named(cells->items[cells->count - 1]))
		cells_merge(cells, cells->count - 2, 1);
	if (cells->count >= columns->count && columns->stretchy < columns->count &&
	    (table->separator == ' ' || columns->names[columns->stretchy].role == ROLE_MARKER)) {
		size_t extra = rest_of_name(table, cells->count - columns->count);

		if (extra)
			cells_merge(cells, columns->stretchy, extra);
	}
	for (size_t i = 0; i < columns->count; i++)
		table->record.fields[columns->names[i].role] =
			i < cells->count ? cells->items[i] : (struct slice){ 0 };
	return cells->count <= columns->count || table->log->options->columns;
}

/* The third column is an idle flag, the end of an idle interval, or a name. */
static bool fill_third(struct table_reader *table, size_t third)
{
	struct cells *cells = &table->cells;
	struct slice *fields = table->record.fields;

	if (table->separator == ' ' && !is_timestamp(cells->items[third]))
		cells_merge(cells, third, cells->count - third - 1);

	struct slice cell = cells->items[third], id = fields[ROLE_TID];
	enum role role = idle_flag_named(cell) >= 0 ? ROLE_IDLE : ROLE_NAME;

	if (role == ROLE_NAME && is_timestamp(cell)) {
		if (!slice_is(id, "0") && !is_idle(table->log, id))
			return false;
		role = ROLE_END;
	}
	if (role == ROLE_NAME && (action_named(cell) == ACTION_OUT || slice_is(cell, "in")))
		return false;
	fields[role] = cell;
	if (role != ROLE_END && table->log->layout.size == strlen("tid, time"))
		buffer_join(&table->log->layout, ", ", role_name(role));
	return cells->count == third + 1;
}

/* How many of the first cells are a name that white space has split. */
static size_t words_in_name(const struct cells *cells)
{
	const struct slice *items = cells->items;
	size_t words = 1;

	/* As in "Task 2 500". */
	if (cells->count == 3 && field_name_parse(items[0]).role == ROLE_TASK &&
	    is_timestamp(items[2]))
		return 2;
	while (words + 1 < cells->count && !is_timestamp(items[words]))
		words++;
	return words;
}

static bool fill_by_position(struct table_reader *table)
{
	struct cells *cells = &table->cells;
	struct slice *fields = table->record.fields;
	size_t first = 0;

	while (first + 2 < cells->count && !cells->items[first].size)
		first++;

	/* Empty cells beyond those that every row starts with are values that are missing. */
	table->log->last_indent = first;
	if (table->log->trial)
		first = MIN(first, table->log->trial->last_indent);
	if (table->separator == ' ' && cells->count > 2 && !is_digit(*cells->items[0].data))
		cells_merge(cells, 0, words_in_name(cells) - 1);
	if (cells->count == 3 + first && time_unit_named(cells->items[first + 2]))
		cells_merge(cells, first + 1, 1);
	fields[ROLE_TID] = cells->items[first];
	fields[ROLE_TIME] =
		cells->count > first + 1 ? cells->items[first + 1] : (struct slice){ 0 };
	fields[ROLE_IDLE].size = fields[ROLE_NAME].size = fields[ROLE_END].size = 0;
	if (fields[ROLE_TID].size > 1 && fields[ROLE_TID].data[fields[ROLE_TID].size - 1] == ':')
		fields[ROLE_TID].size--;
	return cells->count <= first + 2 || fill_third(table, first + 2);
}

bool table_fill_record(struct table_reader *table)
{
	return table->has_columns ? fill_by_columns(table) : fill_by_position(table);
}
