/* Logs of columns, with a header or without. */
#include "gator-convert/readers/header.h"
#include "gator-convert/readers/plain.h"
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

struct table_reader {
	struct log *log;
	char separator;
	bool has_columns; /* from a header or from --columns */
	bool has_changed; /* since the last record, so that its unit may no longer hold */
	struct columns columns, candidate;
	struct cells cells;
	struct record record;
};

static void use_columns(struct table_reader *table, const struct columns *columns)
{
	table->columns = *columns;
	table->has_columns = true;
	table->has_changed = table->log->records > 0;
	record_clear(&table->record, table->log);
	for (size_t i = 0; i < columns->count; i++)
		if (columns->names[i].role < ROLES)
			table->record.units[columns->names[i].role] = columns->names[i].unit;
	columns_describe(table->log, columns, &table->log->layout);
}

/* A header may come again after each reset, and may then differ. --columns overrules it. */
static bool take_header(struct table_reader *table, struct slice line)
{
	struct log *log = table->log;

	if (!header_parse(log, line, table->separator, &table->cells, &table->candidate))
		return false;
	if (!log->options->columns)
		use_columns(table, &table->candidate);
	else if (!log->records)
		for (size_t i = 0; i < table->candidate.count; i++)
			if (table->candidate.names[i].role == ROLE_TIME)
				log->time.stated = table->candidate.names[i].unit;
	return true;
}

static void *open_table(struct log *log, const struct dialect *dialect)
{
	struct table_reader *table = xzalloc(1, sizeof(*table));

	table->log = log;
	table->separator = dialect->separator;
	buffer_add_text(&log->layout, "tid, time");

	/* A spreadsheet separates with semicolons because its decimal mark is the comma. */
	if (!log->time.mark && table->separator == ';')
		log->time.mark = log->trial && log->trial->time.seen.decimals ? 0 : ',';
	if (log->options->columns) {
		columns_from_list(log->options, log->options->columns, &table->candidate);
		use_columns(table, &table->candidate);
	} else if (log->trial && log->trial->header) {
		take_header(table, slice_of(log->trial->header));
	}
	return table;
}

static void close_table(void *self)
{
	buffer_free(&((struct table_reader *)self)->cells.unquoted);
	free(self);
}

/* Returns false if there are more cells than columns. */
static bool fill_by_columns(struct table_reader *table)
{
	const struct columns *columns = &table->columns;
	struct cells *cells = &table->cells;

	if (cells->count > columns->count && columns->stretchy < columns->count &&
	    (table->separator == ' ' || columns->names[columns->stretchy].role == ROLE_MARKER))
		cells_merge(cells, columns->stretchy, cells->count - columns->count);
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
		if (!slice_is(id, "0") && !is_idle_task_name(id) &&
		    !log_is_idle_option(table->log, id))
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

static bool fill_by_position(struct table_reader *table)
{
	struct cells *cells = &table->cells;
	struct slice *fields = table->record.fields;
	size_t first = 0, words = 1;

	while (first + 2 < cells->count && !cells->items[first].size)
		first++;
	if (table->separator == ' ' && cells->count > 2 && !is_digit(*cells->items[0].data)) {
		while (words + 1 < cells->count && !is_timestamp(cells->items[words]))
			words++;
		cells_merge(cells, 0, words - 1);
	}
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

static bool is_number(struct slice text)
{
	struct decimal number;

	return decimal_parse(text, 0, &number) && !number.suffix.size;
}

static bool is_before_header(const struct log *log)
{
	return log->trial && log->line < log->trial->header_line;
}

/* For a line whose time is not one: whether it is nevertheless meant as a record. */
static bool resembles_record(const struct table_reader *table, struct slice id)
{
	const struct log *log = table->log;
	struct slice time = table->record.fields[ROLE_TIME];
	bool is_thread =
		is_number(id) || is_idle_task_name(id) || log_threads_rows_of(&log->threads, id);

	if (is_before_header(log) || (!log->records && !table->has_columns && !is_thread))
		return false;
	if (table->separator == ' ')
		return is_thread &&
		       (log->last_width >= table->cells.count || slice_has_digit(time));
	return is_thread || (table->has_columns && id.size && slice_has_digit(time) &&
			     table->cells.count == table->columns.count);
}

/* Boot noise such as "clock rate 80" has the shape of a record whose thread is a name. */
static bool is_noise(struct table_reader *table, struct slice id)
{
	struct log *log = table->log;
	const struct log *trial = log->trial;
	bool has_spaces = table->separator == ' ' && slice_find(id, " ");
	struct error ignored;
	int64_t time;

	if (!trial || is_idle_task_name(id) || log_is_idle_option(log, id) ||
	    log_threads_rows_of(&trial->threads, id) > (has_spaces ? 2 : 1) ||
	    log_threads_rows_of(&log->threads, id))
		return false;
	bool is_odd_one_out = trial->numbered_rows > trial->named_rows ||
			      (trial->numbered_rows && !log->records && has_spaces);

	if (is_before_header(log) || (has_spaces && (is_odd_one_out || slice_find(id, ":"))))
		return true;
	if (!is_odd_one_out && !has_spaces)
		return false;
	struct timebase scratch = log->time;
	bool fits = (log->records ||
		     (!is_odd_one_out && log_threads_rows_of(&trial->threads, id) > 1)) &&
		    timebase_read(&scratch, table->record.fields[ROLE_TIME],
				  table->record.units[ROLE_TIME], false, &time, &ignored) == 0 &&
		    (!log->records || time >= log->time.last);

	log_warn(log, "'%.*s' is %s", SLICE_SHOWN(log->text),
		 fits ? "read as a thread and a time"
		      : "skipped, as it does not fit the other records");
	return !fits;
}

static void refuse(struct table_reader *table, const char *cause, const char *remedy)
{
	error_set(&table->log->error, "'%.*s' %s", SLICE_SHOWN(table->log->text), cause);
	if (remedy)
		error_set_remedy(&table->log->error, "%s", remedy);
	log_bad(table->log);
}

static void take_other_line(struct table_reader *table, struct slice line, bool resembles)
{
	struct log *log = table->log;

	if (take_header(table, line)) {
		log->skipped += log->records > 0;
		if (log->records && log->header)
			return;
		log->header = pool_copy(&log->pool, line.data, line.size);
		log->header_line = log->line;
	} else if (resembles) {
		refuse(table, "has no timestamp where one belongs", NULL);
	} else {
		log_skip(log);
	}
}

static void take_record(struct table_reader *table, struct slice id, bool fits)
{
	struct log *log = table->log;
	bool is_named = id.size && !is_number(id);

	if (is_named && is_digit(*id.data) && log->records && log->trial &&
	    log->trial->numbered_rows > 3 * log->trial->named_rows &&
	    strspn(word_of(id).text, "0123456789abcdef") < id.size && !slice_find(id, " "))
		refuse(table, "has a thread id that is not a number, unlike the others", NULL);
	else if ((is_named && is_noise(table, id)) ||
		 (is_before_header(log) && (!fits || !id.size)))
		log_skip(log);
	else if (!fits)
		refuse(table, "has columns that the header, or the lack of one, does not explain",
		       "name the columns in a header line, or as in --columns tid,time,cpu");
	else
		table->has_changed &= record_take(log, &table->record) < 0;
}

static void take_line(void *self, struct slice line)
{
	struct table_reader *table = self;
	struct record *record = &table->record;

	if (is_comment(line)) {
		take_other_line(table, line, false);
		return;
	}

	/* An empty first cell of a tab-separated line was trimmed away. */
	cells_split(&table->cells, table->separator == '\t' ? table->log->text : line,
		    table->separator);
	if (!table->cells.count)
		return;
	size_t width = table->cells.count;
	bool fits = table->has_columns ? fill_by_columns(table) : fill_by_position(table);
	struct slice id = record->fields[record_identity(record)];

	if (!is_timestamp(record->fields[ROLE_TIME])) {
		take_other_line(table, table->separator == '\t' ? table->log->text : line,
				resembles_record(table, id));
		table->log->last_width = slice_has_digit(line) && !table->log->records
						 ? width
						 : table->log->last_width;
	} else if (width == 1 && table->separator != ' ' && !table->log->records) {
		log_skip(table->log);
	} else {
		table->log->last_width = width;
		take_record(table, id, fits);
	}
}

static void hurry(void *self, struct slice *lines)
{
	const struct table_reader *table = self;
	const struct field_name *names = table->columns.names;

	if (table->has_changed)
		return;
	if (!table->has_columns ||
	    (names[0].role >= ROLE_TID && names[0].role <= ROLE_PID && names[1].role == ROLE_TIME))
		plain_take_lines(table->log, table->separator, lines);
}

const struct reader table_reader = { open_table, close_table, take_line, .hurry = hurry };
