/* Logs of key=value or key: value pairs, among other words. JSON with an object a line is one. */
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

/* So many records on one line are a whole log, as JSON without line ends is. */
#define LIST_RECORDS 3

struct pairs {
	struct log *log; /* NULL while a line is only being recognised */
	const struct options *options;
	const char *line; /* its start; it may hold several records */
	struct record record;
	bool has_time_key, has_leading_time, says_woken, has_warned;
	struct slice keys[ROLE_TASK + 1]; /* as the record spells them */
	struct slice action;              /* a word on its own that says in, out or idle */
	struct slice kind;                /* the last other word before the pairs */
};

static bool is_key_character(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || (c & 0x80);
}

/* The length of a unit in brackets, as follows the key in "time(us)=5" and "Time [ms]: 5". */
static size_t unit_length(struct slice text)
{
	struct slice rest = slice_from(text, text.size && *text.data == ' ');

	if (!rest.size || !is_one_of(*rest.data, "(["))
		return 0;

	const char *close = memchr(rest.data, *rest.data == '(' ? ')' : ']', MIN(rest.size, 16));

	return close && time_unit_named(slice_between(rest.data + 1, close)) ? close + 1 - text.data
									     : 0;
}

static struct slice take_word(struct slice *rest)
{
	size_t length = 0;

	while (rest->size && !is_key_character(*rest->data))
		*rest = slice_from(*rest, 1);
	while (length < rest->size &&
	       (is_key_character(rest->data[length]) || rest->data[length] == '-'))
		length++;
	length += unit_length(slice_from(*rest, length));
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

static bool starts_with_key(const struct options *options, struct slice text)
{
	struct slice word =
		text.size && is_letter(*text.data) ? take_word(&text) : (struct slice){ 0 };

	if (!word.size || !text.size)
		return false;
	if (*text.data == '=' || slice_starts_with(text, ": "))
		return true;
	return options_field(options, word).role && take_assignment(&text);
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

/* Text runs on to the next key, since names have spaces. A number runs on to its unit. */
static struct slice take_value(const struct options *options, struct slice *rest, int role)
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

	if (starts_with_key(options, *rest))
		return (struct slice){ 0 };
	for (; i < rest->size && !ends_value(*rest, i, &opener); i++) {
		if (rest->data[i] != ' ')
			continue;
		struct slice next = slice_trim(slice_from(*rest, i)), after = next;

		if (starts_with_key(options, next) ||
		    !(is_text || time_unit_named(take_word(&after))))
			break;
		if (role != ROLE_MARKER && slice_starts_with(next, "switched"))
			break;
	}
	struct slice value = slice_trim((struct slice){ .data = rest->data, .size = i });

	*rest = slice_from(*rest, i);
	return slice_is(value, "null") ? (struct slice){ 0 } : value;
}

/* "sched:" alone says little, and any more definite word overrules it. */
static void take_lone_word(struct pairs *pairs, struct slice word)
{
	struct meaning meaning = meaning_of(word);
	enum action before = action_named(pairs->action);
	bool is_waking =
		!meaning.action && (meaning.news == NEWS_WOKEN || meaning.news == NEWS_RESUMED);

	pairs->says_woken |= is_waking;
	if (meaning.action && (!before || before == ACTION_IN))
		pairs->action = word;
	else if (word.size > 1 && is_letter(*word.data) &&
		 (!pairs->kind.size || (!meaning.action && meaning.news)))
		pairs->kind = word;
}

/* A time or a thread whose key comes again is another record's, as when a line end was lost. */
static bool starts_next_record(struct pairs *pairs, int role, struct slice key)
{
	if (role < ROLE_TIME || role > ROLE_TASK)
		return false;

	struct slice before = pairs->keys[role];

	pairs->keys[role] = key;
	return before.size == key.size && memcmp(before.data, key.data, key.size) == 0;
}

static bool ends_object(struct slice rest)
{
	rest = slice_trim(rest);
	if (!slice_starts_with(rest, "},"))
		return false;
	return slice_starts_with(slice_trim(slice_from(rest, 2)), "{");
}

/* Returns what is left for another record. */
static struct slice parse_pairs(struct pairs *pairs, struct slice rest)
{
	for (struct slice key; (key = take_word(&rest)).size;) {
		struct field_name name = options_field(pairs->options, key);
		bool is_unknown_pair = !name.role && slice_starts_with(slice_trim(rest), "=");

		if ((!name.role && !is_unknown_pair) || !take_assignment(&rest)) {
			take_lone_word(pairs, key);
			continue;
		}
		if (starts_next_record(pairs, name.role, key))
			return slice_between(key.data, slice_end(rest));

		struct slice value = take_value(pairs->options, &rest, name.role);

		pairs->has_time_key |= name.role == ROLE_TIME;
		if (value.size)
			record_set(&pairs->record, name, value);
		else
			take_lone_word(pairs, key);

		/* LTTng gives one event several objects, after its time. */
		if (rest.size && !pairs->has_leading_time && ends_object(rest))
			break;
	}
	return rest;
}

/* As a kernel's console puts it: "[   12.345678] ...". */
static struct slice leading_time(struct slice line)
{
	struct slice rest = slice_from(line, *line.data == '[');
	struct slice time = slice_trim(slice_take(&rest, *line.data == '[' ? ']' : ' '));

	time.size -= time.size && is_one_of(time.data[time.size - 1], ":,");
	return is_timestamp(time) ? time : (struct slice){ 0 };
}

static struct slice parse_record(struct pairs *pairs, struct slice line)
{
	record_clear(&pairs->record, pairs->options);
	memset(pairs->keys, 0, sizeof(pairs->keys));
	pairs->has_time_key = pairs->says_woken = false;
	pairs->action = pairs->kind = (struct slice){ 0 };

	struct slice time = leading_time(line);

	pairs->has_leading_time = time.size;

	struct slice rest = parse_pairs(pairs, line);

	if (!pairs->has_time_key)
		pairs->record.fields[ROLE_TIME] = time;
	record_settle(&pairs->record);
	return rest;
}

/* By its keys alone, so that a bad value is an error in this format and not a reason for another.
 */
static enum evidence recognise(const struct options *options, struct slice line)
{
	struct pairs pairs = { .options = options };
	int records = 0;

	if (is_comment(line) || !(slice_find(line, "=") || slice_find(line, ":")))
		return EVIDENCE_NONE;
	while (line.size && records < LIST_RECORDS) {
		line = parse_record(&pairs, line);
		if (!slice_has_digit(pairs.record.fields[ROLE_TIME]) ||
		    !record_has_content(&pairs.record, options))
			break;
		records++;
	}
	if (records == LIST_RECORDS)
		return EVIDENCE_PROOF;
	return records ? EVIDENCE_RECORD : EVIDENCE_NONE;
}

/* With nothing to set it apart from the switches, such a line may as well be one of them. */
static void warn_of_waking(struct pairs *pairs)
{
	struct log *log = pairs->log;

	log->has_bare_switches |= !pairs->says_woken;
	if (!pairs->says_woken || pairs->has_warned || !log->trial ||
	    !log->trial->has_bare_switches)
		return;
	pairs->has_warned = true;
	log_warn_at(
		log, log->line,
		"'%.*s' is taken for a switch; if it is a wake-up, write it as event=wake or describe the line with --pattern",
		SLICE_SHOWN(pairs->kind));
}

static void settle_event(struct pairs *pairs)
{
	struct log *log = pairs->log;
	struct slice *fields = pairs->record.fields;
	enum action action = action_named(pairs->action);
	bool is_about_idle = action == ACTION_IDLE || action == ACTION_IDLE_END;
	bool has_thread = fields[record_identity(&pairs->record)].size;

	if (fields[ROLE_EVENT].size || (!has_thread && !is_about_idle))
		return;
	log->has_actions |= action == ACTION_IN && fields[ROLE_TIME].size;
	if (action)
		fields[ROLE_EVENT] = pairs->action;
	else if (log->trial && log->trial->has_actions)
		fields[ROLE_EVENT] = pairs->kind;
	if (action_named(fields[ROLE_EVENT]) == ACTION_IN || !fields[ROLE_EVENT].size)
		warn_of_waking(pairs);
}

/* Whether a line that lacks a time or a thread is nevertheless meant as a record. */
static bool resembles_record(const struct pairs *pairs, struct slice line)
{
	const struct slice *fields = pairs->record.fields;

	if (!pairs->log->records)
		return false;
	if (pairs->has_time_key && slice_find(line, "="))
		return true;
	return fields[ROLE_TID].size && !fields[ROLE_NAME].size;
}

static void take_record(struct pairs *pairs, struct slice line)
{
	struct log *log = pairs->log;
	struct record *record = &pairs->record;
	bool has_content = record_has_content(record, log->options);

	if (has_content && (record->fields[ROLE_TIME].size || pairs->has_time_key)) {
		if (record_take(log, record) == 0)
			record_describe(log, record);
	} else if (resembles_record(pairs, line)) {
		error_set(&log->error, "'%.*s' has no %s", SLICE_SHOWN(line),
			  has_content ? "time" : "thread");
		log_bad(log);
	} else {
		const struct time_unit *unit = time_unit_named(record->fields[ROLE_UNIT]);

		if (unit && !log->records)
			log->time.stated = unit;
		record_take_name(log, record);
		if (line.data == pairs->line)
			log_skip(log);
	}
}

static void take_line(void *self, struct slice line)
{
	struct pairs *pairs = self;
	struct log *log = pairs->log;

	if (is_comment(line) || !(log->records || slice_find(line, "=") || slice_find(line, ":"))) {
		log_skip(log);
		return;
	}
	pairs->line = line.data;
	for (struct slice rest; line.size && !log->failed; line = rest) {
		rest = parse_record(pairs, line);
		settle_event(pairs);
		take_record(pairs, line);
	}
}

static void *open_pairs(struct log *log, const struct format *format)
{
	struct pairs *pairs = xzalloc(1, sizeof(*pairs));

	(void)format;
	pairs->log = log;
	pairs->options = log->options;
	return pairs;
}

const struct reader pairs_reader = {
	.recognise = recognise, .open = open_pairs, .close = free, .line = take_line
};
