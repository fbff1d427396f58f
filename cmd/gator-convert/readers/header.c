#include "gator-convert/readers/header.h"

#include "gator-convert/remarks.h"

/* The first column of a role, or `count`. */
static size_t find_role(const struct columns *columns, int role)
{
	size_t i = 0;

	while (i < columns->count && columns->names[i].role != role)
		i++;
	return i;
}

static size_t find_any(const struct columns *columns, const enum role *roles, size_t count)
{
	size_t found = columns->count;

	for (size_t i = 0; i < count && found == columns->count; i++)
		found = find_role(columns, roles[i]);
	return found;
}

static bool has_thread(const struct columns *columns)
{
	static const enum role roles[] = { ROLE_TID, ROLE_TASK, ROLE_ID, ROLE_PID, ROLE_NAME };

	return find_any(columns, roles, ARRAY_SIZE(roles)) < columns->count;
}

/* Leaves one column of each role. */
static void settle(struct columns *columns)
{
	static const enum role texts[] = { ROLE_MARKER, ROLE_NAME, ROLE_TASK, ROLE_TID };

	for (size_t i = 0; i < columns->count; i++) {
		struct field_name *name = &columns->names[i];
		struct field_name *first = &columns->names[find_role(columns, name->role)];
		bool is_better = field_is_definite(*name) && !field_is_definite(*first);

		if (first != name)
			(is_better ? first : name)->role = ROLE_NONE;
	}
	columns->stretchy = find_any(columns, texts, ARRAY_SIZE(texts));
}

/* White space also splits "Thread ID", "Time (ms)" and "time in us". */
static void join_words(struct cells *cells)
{
	for (size_t i = 0; i < cells->count; i++) {
		for (size_t extra = MIN(3, cells->count - i - 1); extra; extra--) {
			struct slice joined = slice_between(cells->items[i].data,
							    slice_end(cells->items[i + extra]));
			bool is_aside = extra == 1 && is_one_of(*cells->items[i + 1].data, "([");

			bool is_phrase = !slice_find(joined, "  ") && !slice_find(joined, "\t");

			if (is_aside || (is_phrase && field_name_parse(joined).role)) {
				cells_merge(cells, i, extra);
				break;
			}
		}
	}
}

/* "from" and "to" are threads beside a time, and else times. */
static void settle_from_and_to(struct columns *columns)
{
	size_t from = find_role(columns, ROLE_FROM), to = find_role(columns, ROLE_TO);
	bool are_times = from < columns->count && find_role(columns, ROLE_TIME) == columns->count;

	if (to < columns->count && are_times)
		columns->names[to].role = ROLE_END;
	else if (to < columns->count && !has_thread(columns))
		columns->names[to].role = ROLE_TASK;
	if (are_times)
		columns->names[from].role = ROLE_TIME;
}

/* A column with a unit of time is the time if no other is, and then a lone other is the thread. */
static void infer_roles(struct columns *columns, char separator)
{
	for (size_t i = 0; i < columns->count; i++)
		if (columns->names[i].unit && !columns->names[i].role &&
		    find_role(columns, ROLE_TIME) == columns->count)
			columns->names[i].role = ROLE_TIME;

	size_t time = find_role(columns, ROLE_TIME);

	if (columns->count == 2 && time < 2 && !columns->names[!time].role &&
	    (separator != ' ' || columns->names[time].unit))
		columns->names[!time].role = ROLE_TASK;
}

/* A sentence, as "# watchdog time in seconds" is, has to name the thread as well to be a header. */
static bool name_columns(const struct log *log, struct cells *cells, char separator,
			 bool is_sentence, struct columns *columns)
{
	static const enum role events[] = { ROLE_EVENT, ROLE_STATE };
	size_t known = 0, times = 0;

	columns->count = cells->count;
	for (size_t i = 0; i < cells->count; i++) {
		if (is_timestamp(cells->items[i]))
			return false;
		columns->names[i] = options_field(log->options, cells->items[i]);
	}
	settle_from_and_to(columns);
	if (is_sentence && !has_thread(columns))
		return false;
	infer_roles(columns, separator);

	/* "by" is as likely to be a word of a title, unless there are events to be woken by. */
	bool has_events = find_any(columns, events, ARRAY_SIZE(events)) < columns->count;

	for (size_t i = 0; i < columns->count; i++) {
		known += columns->names[i].role != ROLE_NONE &&
			 (has_events || columns->names[i].role != ROLE_WAKER);
		times += columns->names[i].role == ROLE_TIME;
	}
	if (separator == ' ' && known == times)
		return false;

	bool has_time = find_role(columns, ROLE_TIME) < columns->count;

	if (known < 2 || !(has_time || (known == columns->count && has_thread(columns))))
		return false;

	/* A sentence can mention a thread and a time too. */
	return separator != ' ' || known == columns->count || !log->trial ||
	       columns->count == log->trial->last_width;
}

bool header_parse(const struct log *log, struct slice line, char separator, struct cells *cells,
		  struct columns *columns)
{
	const char separators[] = { separator, '\t', ';', ',', '|', ' ' };

	/* A "#" with a cell to itself heads a column of row numbers. Any other starts a comment. */
	bool has_row_numbers = line.size > 1 && line.data[1] == separator && separator != ' ';
	bool is_sentence = is_comment(line) && slice_find(line, " in ");

	if (remark_unit(line))
		return false;
	while (!has_row_numbers && line.size && is_one_of(*line.data, "#%/ "))
		line = slice_from(line, 1);
	if (slice_starts_with(line, "columns:") || slice_starts_with(line, "format:") ||
	    slice_starts_with(line, "fields:"))
		slice_take(&line, ':');
	line = separator == '\t' ? line : slice_trim(line);
	for (size_t i = 0; line.size && i < sizeof(separators); i++) {
		cells_split(cells, line, separators[i]);
		if (separators[i] == ' ' && !slice_find(line, "\"") && !slice_find(line, "'"))
			join_words(cells);
		if (cells->count >= 2 && name_columns(log, cells, separators[i],
						      is_sentence && (separators[i] == ' ' ||
								      separators[i] != separator),
						      columns)) {
			settle(columns);
			return true;
		}
	}
	return false;
}

void columns_from_list(const struct options *options, const char *list, struct columns *columns)
{
	columns->count = 0;
	for (struct slice rest = slice_of(list); rest.size && columns->count < CELLS_MAX;)
		columns->names[columns->count++] = options_field(options, slice_take(&rest, ','));
	settle_from_and_to(columns);
	settle(columns);
}

void columns_describe(const struct log *log, const struct columns *columns, struct buffer *out)
{
	out->size = 0;
	for (size_t i = 0; i < columns->count; i++) {
		int role = columns->names[i].role;

		buffer_join(out, ", ",
			    role < ROLES ? role_name(role)
					 : log->counters.items[role - ROLES].counter.name);
	}
}
