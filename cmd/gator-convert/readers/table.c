/* Logs of columns, with a header or without. */
#include "gator-convert/readers/table.h"

#include "gator-convert/readers/plain.h"
#include "gator-convert/readers/reader.h"

#define QUOTED_LINES_MAX 100

static void use_columns(struct table_reader *table, const struct columns *columns)
{
	table->columns = *columns;
	table->has_columns = true;
	table->has_changed = table->log->records > 0;
	record_clear(&table->record, table->log->options);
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

static void *open_table(struct log *log, const struct format *format)
{
	struct table_reader *table = xzalloc(1, sizeof(*table));

	table->log = log;
	table->separator = format->separator;
	log->spare_cells = CELLS_MAX;
	buffer_add_text(&log->layout, "tid, time");
	timebase_choose_mark(&log->time, table->separator);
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
	struct table_reader *table = self;

	buffer_free(&table->cells.unquoted);
	buffer_free(&table->held);
	free(table);
}

static bool is_before_header(const struct log *log)
{
	return log->trial && log->line < log->trial->header_line;
}

static uint32_t rows_in_trial(const struct log *log, struct slice name)
{
	return log->trial ? log_threads_rows_of(&log->trial->threads, name) : 0;
}

/* As "12.5)", left by a bracket whose partner is missing. */
static bool is_time_with_debris(struct slice text)
{
	while (text.size && !is_digit(text.data[text.size - 1]) &&
	       !is_letter(text.data[text.size - 1]))
		text.size--;
	return is_timestamp(text);
}

/* For a line whose time is not one: whether it is nevertheless meant as a record. */
static bool resembles_record(const struct table_reader *table, struct slice id)
{
	const struct log *log = table->log;
	struct slice time = table->record.fields[ROLE_TIME];
	bool is_known =
		is_number(id) || is_idle_task_name(id) || log_threads_rows_of(&log->threads, id);
	bool is_thread = is_known || rows_in_trial(log, id);
	bool is_damaged = slice_has_digit(time) || is_placeholder(time);

	if (is_before_header(log))
		return false;
	if (table->separator == ' ')
		return (is_thread && is_damaged) ||
		       (is_known && log->last_width >= table->cells.count);
	if (is_thread || (log->trial && log->trial->records && is_time_with_debris(time)))
		return true;
	return table->has_columns && id.size && table->cells.count == table->columns.count &&
	       (is_damaged || !time.size);
}

/* Whether a row's time carries on from those before it. */
static bool follows_on(const struct table_reader *table)
{
	struct timebase scratch = table->log->time;
	struct error ignored;
	int64_t time;

	if (timebase_read(&scratch, table->record.fields[ROLE_TIME], table->record.units[ROLE_TIME],
			  false, &time, &ignored) < 0)
		return false;
	return !table->log->records || time >= scratch.last;
}

/* Boot noise such as "clock rate 80" has the shape of a record whose thread is a name. */
static bool is_noise(struct table_reader *table, struct slice id)
{
	struct log *log = table->log;
	const struct log *trial = log->trial;
	bool has_spaces = table->separator == ' ' && slice_find(id, " ");
	bool recurs = rows_in_trial(log, id) > (has_spaces ? 2 : 1);

	if (!trial || recurs || is_idle(log, id) || log_threads_rows_of(&log->threads, id))
		return false;

	bool is_odd_one_out = trial->numbered_rows > trial->named_rows ||
			      (trial->numbered_rows && !log->records && has_spaces);

	if (is_before_header(log) || (has_spaces && (is_odd_one_out || slice_find(id, ":"))))
		return true;
	if (!is_odd_one_out && !has_spaces)
		return false;

	bool has_begun = log->records || (log->header && table->separator != ' ');
	bool is_likely = has_begun || (!is_odd_one_out && rows_in_trial(log, id) > 1);
	bool fits = is_likely && follows_on(table);

	log_warn(log, "'%.*s' is %s", SLICE_SHOWN(log->text),
		 fits ? "read as a thread and a time"
		      : "skipped, as it does not fit the other records");
	return !fits;
}

/* As "10x1", "about 101" or "NaN", among ids that are numbers. */
static bool is_damaged_id(const struct table_reader *table, struct slice id)
{
	const struct log *log = table->log, *trial = log->trial;

	if (!trial || trial->numbered_rows <= 2 * trial->named_rows || is_idle(log, id))
		return false;
	if (is_before_header(log) || rows_in_trial(log, id) > 1)
		return false;
	if (is_placeholder(id) || slice_is(id, "inf"))
		return true;
	if (slice_find(id, " "))
		return table->separator != ' ' && slice_has_digit(id) &&
		       table->cells.count == trial->last_width;
	return is_digit(*id.data) && strspn(word_of(id).text, "0123456789abcdef") < id.size;
}

/* A thread may be called "sum" too, but then it has more than one row. */
static bool is_summary(const struct table_reader *table, struct slice label)
{
	const struct log *log = table->log;

	return log->trial && log->records && is_summary_label(label) &&
	       rows_in_trial(log, label) <= 1 && !log_threads_rows_of(&log->threads, label);
}

/* Taking a run of tabs as one separator hides an empty cell. */
static bool hides_empty_cell(const struct table_reader *table)
{
	const struct log *log = table->log;

	if (table->separator != ' ' || !log->trial || table->cells.count >= log->trial->last_width)
		return false;
	return *log->text.data == '\t' || slice_find(log->text, "\t\t");
}

/* Evidence against a separator, as when a comma splits "101 0,010" or "5;101;radio,7". */
static bool is_missplit(const struct table_reader *table, struct slice id)
{
	struct slice time = table->record.fields[ROLE_TIME];

	if (slice_find(id, "\t") || slice_find(id, ";") || id.data[id.size - 1] == ',')
		return true;
	if (table->separator != ',' || !slice_find(id, " ") || !is_digit(id.data[id.size - 1]))
		return false;

	bool is_below_one =
		slice_is(slice_from(id, id.size - 2), " 0") && time.size > 1 && *time.data == '0';

	return is_digit(*id.data) || is_idle_task_name(id) || is_below_one;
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

/* For the choice of a separator, a row counts even if its values need an option or a correction. */
static void count_row(struct table_reader *table, struct slice id, bool is_named)
{
	struct log *log = table->log;

	if (hides_empty_cell(table) || (is_named && is_missplit(table, id)))
		return;
	if (!log->table_rows++)
		log->first_row_line = log->line;
}

static void take_record(struct table_reader *table, struct slice id, bool fits)
{
	struct log *log = table->log;
	bool is_named = id.size && !is_number(id);

	if (is_named && fits && is_damaged_id(table, id)) {
		refuse(table, "has a thread id that is not a number, unlike the others", NULL);
	} else if ((is_named && is_noise(table, id)) ||
		   (is_before_header(log) && (!fits || !id.size))) {
		log_skip(log);
	} else if (!fits) {
		refuse(table, "has columns that the header, or the lack of one, does not explain",
		       "name the columns in a header line, or as in --columns tid,time,cpu; "
		       "--pattern describes any other line");
	} else {
		table->has_changed &= record_take(log, &table->record) < 0;
		if (log->time.is_trial)
			count_row(table, id, is_named);
	}
}

/* Instruments put a row of units under the header. */
static bool take_units(struct table_reader *table)
{
	struct slice cell = table->record.fields[ROLE_TIME];

	if (!table->log->header || table->log->records || !cell.size)
		return false;

	const struct time_unit *unit =
		time_unit_named(slice_from(cell, is_one_of(*cell.data, "([")));

	if (unit)
		table->log->time.stated = unit;
	return unit;
}

static void take_cells(struct table_reader *table, struct slice line)
{
	struct log *log = table->log;
	struct record *record = &table->record;
	size_t width = table->cells.count;
	bool fits = table_fill_record(table);
	struct slice id = record->fields[record_identity(record)];

	if (is_summary(table, table->cells.items[0]) || is_summary(table, id)) {
		log_warn(log, "'%.*s' is skipped, as it sums up other rows", SLICE_SHOWN(line));
		log->skipped++;
	} else if (take_units(table)) {
		log->skipped++;
	} else if (!is_timestamp(record->fields[ROLE_TIME])) {
		take_other_line(table, line, resembles_record(table, id));
		if (!log->records && slice_has_digit(line))
			log->last_width = width;
	} else if (width == 1 && table->separator != ' ' && !log->records) {
		log_skip(log);
	} else {
		log->last_width = width;
		take_record(table, id, fits);
	}
}

/* Each line that the quote swallowed is a bad one. */
static void refuse_held(void *self)
{
	struct table_reader *table = self;
	struct log *log = table->log;
	uint64_t line = log->line;

	log->line = table->held_from;
	for (; table->held_lines && !log->failed; table->held_lines--) {
		error_set(&log->error, "a quote is opened and not closed");
		log_bad(log);
	}
	log->line = line;
	table->held.size = 0;
}

/* A quote that opens a line of noise before the table is not a cell's. */
static bool is_unfinished(const struct table_reader *table, struct slice line)
{
	const char *quote = table->cells.open_quote;

	if (!quote || table->separator == ' ')
		return false;
	return table->held_lines || table->log->records || table->log->header || quote > line.data;
}

static void hold(struct table_reader *table, struct slice line)
{
	if (!table->held_lines++) {
		table->held_from = table->log->line;
		buffer_add(&table->held, line.data, line.size);
	}
	if (table->held_lines > QUOTED_LINES_MAX || table->held.size > LINE_MAX_BYTES)
		refuse_held(table);
}

static void take_row(struct table_reader *table, struct slice line)
{
	cells_split(&table->cells, line, table->separator);
	if (is_unfinished(table, line)) {
		hold(table, line);
		return;
	}
	if (table->cells.count)
		take_cells(table, line);
	table->held_lines = table->held.size = 0;
}

static void take_line(void *self, struct slice line)
{
	struct table_reader *table = self;
	struct log *log = table->log;

	if (table->held_lines) {
		buffer_add(&table->held, " ", 1);
		buffer_add(&table->held, line.data, line.size);
		log->text = (struct slice){ .data = table->held.data, .size = table->held.size };
		take_row(table, log->text);
	} else if (is_comment(line) && !starts_with_cell_error(line)) {
		take_other_line(table, line, false);
	} else if (table->separator == '\t') {
		/* Trimming took away any empty first cell. */
		take_row(table, log->text);
	} else {
		while (line.size && !log->failed && !table->held_lines)
			take_row(table, cells_take_tuple(&line, table->separator));
	}
}

static void take_simple_lines(void *self, struct slice *lines)
{
	const struct table_reader *table = self;
	const struct field_name *names = table->columns.names;
	struct log *log = table->log;
	uint64_t records = log->records;

	if (table->has_changed || table->held_lines)
		return;
	if (!table->has_columns ||
	    (names[0].role >= ROLE_TID && names[0].role <= ROLE_PID && names[1].role == ROLE_TIME))
		plain_take_lines(log, table->separator, lines);
	if (log->records == records)
		return;
	log->table_rows += log->records - records;
	log->spare_cells = 0;
}

const struct reader table_reader = { .open = open_table,
				     .close = close_table,
				     .line = take_line,
				     .take_simple_lines = take_simple_lines,
				     .end = refuse_held };
