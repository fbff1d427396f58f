/* Logs of key=value or key: value pairs, among other words. JSON with an object a line is one. */
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

struct pairs {
	struct log *log;
	struct record record;
	bool has_time_key;
	struct slice action; /* a word on its own that says in, out or idle */
	struct slice kind;   /* the last other word before the pairs */
};

static bool is_key_character(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || (c & 0x80);
}

static struct slice take_word(struct slice *rest)
{
	size_t length = 0;

	while (rest->size && !is_key_character(*rest->data))
		*rest = slice_from(*rest, 1);
	while (length < rest->size &&
	       (is_key_character(rest->data[length]) || rest->data[length] == '-'))
		length++;

	/* As in time(us)=5. */
	const char *close = length < rest->size && is_one_of(rest->data[length], "([")
				    ? memchr(rest->data, rest->data[length] == '(' ? ')' : ']',
					     MIN(rest->size, length + 16))
				    : NULL;

	if (close && close > rest->data + length &&
	    time_unit_named(slice_between(rest->data + length + 1, close)))
		length = close + 1 - rest->data;
	*rest = slice_from(*rest, length);
	return slice_between(rest->data - length, rest->data);
}

static bool take_assignment(struct slice *rest)
{
	struct slice after =
		slice_trim(slice_from(*rest, rest->size && is_one_of(*rest->data, "\"'")));

	if (!after.size || !is_one_of(*after.data, "=:"))
		return false;
	*rest = slice_trim(slice_from(after, 1));
	return true;
}

static bool starts_with_key(const struct log *log, struct slice text)
{
	struct slice word =
		text.size && is_letter(*text.data) ? take_word(&text) : (struct slice){ 0 };

	return word.size && text.size &&
	       (*text.data == '=' ||
		(options_field(log->options, word).role && take_assignment(&text)) ||
		slice_starts_with(text, ": "));
}

static bool ends_value(struct slice text, size_t i, char *opener)
{
	char c = text.data[i];

	if (is_one_of(c, "(["))
		*opener = c;
	if (c == ',')
		return !(i && i + 1 < text.size && is_digit(text.data[i - 1]) &&
			 is_digit(text.data[i + 1]));
	return is_one_of(c, ";|}\t") || (is_one_of(c, ")]") && !*opener);
}

/* Text runs on to the next key, since names have spaces. A number may have its unit after a space.
 */
static struct slice take_value(const struct log *log, struct slice *rest, int role)
{
	if (rest->size && is_one_of(*rest->data, "\"'")) {
		*rest = slice_from(*rest, 1);
		return slice_take(rest, rest->data[-1]);
	}
	bool is_text =
		role == ROLE_NAME || role == ROLE_MARKER ||
		((role == ROLE_TASK || role == ROLE_EVENT) && rest->size && !is_digit(*rest->data));
	char opener = 0;
	size_t i = 0;

	if (starts_with_key(log, *rest))
		return (struct slice){ 0 };
	for (; i < rest->size && !ends_value(*rest, i, &opener); i++) {
		if (rest->data[i] != ' ')
			continue;
		struct slice next = slice_trim(slice_from(*rest, i)), after = next;

		if (starts_with_key(log, next) || !(is_text || time_unit_named(take_word(&after))))
			break;
	}
	struct slice value = slice_trim((struct slice){ rest->data, i });

	*rest = slice_from(*rest, i);
	return slice_is(value, "null") ? (struct slice){ 0 } : value;
}

/* "sched:" alone says little, and any more definite word overrules it. */
static void take_lone_word(struct pairs *pairs, struct slice word)
{
	enum action action = action_named(word), before = action_named(pairs->action);

	if (action && (!before || before == ACTION_IN))
		pairs->action = word;
	else if (word.size > 1 && is_letter(*word.data) && !pairs->kind.size)
		pairs->kind = word;
}

static void parse_pairs(struct pairs *pairs, struct slice rest)
{
	for (struct slice key; (key = take_word(&rest)).size;) {
		struct field_name name = options_field(pairs->log->options, key);
		bool is_unknown_pair = !name.role && rest.size && *rest.data == '=';

		if ((!name.role && !is_unknown_pair) || !take_assignment(&rest)) {
			take_lone_word(pairs, key);
			continue;
		}
		struct slice value = take_value(pairs->log, &rest, name.role);

		pairs->has_time_key |= name.role == ROLE_TIME;
		if (value.size)
			record_set(&pairs->record, name, value);
		else
			take_lone_word(pairs, key);
	}
}

/* As a kernel's console puts it: "[   12.345678] ...". */
static struct slice leading_time(struct slice line)
{
	struct slice rest = slice_from(line, *line.data == '[');
	struct slice time = slice_trim(slice_take(&rest, *line.data == '[' ? ']' : ' '));

	time.size -= time.size && is_one_of(time.data[time.size - 1], ":,");
	return is_timestamp(time) ? time : (struct slice){ 0 };
}

static void settle_event(struct pairs *pairs)
{
	struct log *log = pairs->log;
	struct slice *fields = pairs->record.fields;
	enum action action = action_named(pairs->action);
	bool has_thread = fields[record_identity(&pairs->record)].size;

	if (fields[ROLE_EVENT].size || (!has_thread && action != ACTION_IDLE))
		return;
	log->has_actions |= action == ACTION_IN && fields[ROLE_TIME].size;
	if (action)
		fields[ROLE_EVENT] = pairs->action;
	else if (log->trial && log->trial->has_actions)
		fields[ROLE_EVENT] = pairs->kind;
}

static void take_line(void *self, struct slice line)
{
	struct pairs *pairs = self;
	struct log *log = pairs->log;
	struct record *record = &pairs->record;

	record_clear(record, log);
	pairs->has_time_key = false;
	pairs->action = pairs->kind = (struct slice){ 0 };
	if (!is_comment(line) && (slice_find(line, "=") || slice_find(line, ":") || log->records))
		parse_pairs(pairs, line);
	if (!pairs->has_time_key && !is_comment(line) &&
	    (log->records || slice_find(line, "=") || slice_find(line, ":")))
		record->fields[ROLE_TIME] = leading_time(line);
	settle_event(pairs);

	bool has_content = record_has_content(record, log);

	if (has_content && (record->fields[ROLE_TIME].size || pairs->has_time_key)) {
		if (record_take(log, record) == 0)
			record_describe(log, record);
	} else if (log->records &&
		   ((pairs->has_time_key && slice_find(line, "=")) ||
		    (record->fields[ROLE_TID].size && !record->fields[ROLE_NAME].size))) {
		error_set(&log->error, "'%.*s' has no %s", SLICE_SHOWN(line),
			  has_content ? "time" : "thread");
		log_bad(log);
	} else {
		record_take_name(log, record);
		log_skip(log);
	}
}

static void *open_pairs(struct log *log, const struct dialect *dialect)
{
	struct pairs *pairs = xzalloc(1, sizeof(*pairs));

	(void)dialect;
	pairs->log = log;
	return pairs;
}

const struct reader pairs_reader = { open_pairs, free, take_line };
