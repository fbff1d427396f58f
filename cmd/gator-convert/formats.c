#include "gator-convert/formats.h"

#include "cli/cli.h"
#include "gator-convert/reading.h"
#include "util/debug.h"

#define HEAD_LINES 4000

enum { XML, TABLE };

/* A table with no separator has whichever suits it. Of two that suit it alike, it has the first. */
static const struct format formats[] = {
	[XML] = { .name = "xml", .description = "XML", .reader = &xml_reader },
	[TABLE] = { .name = "table", .description = "a table", .reader = &table_reader },
	{ .name = "ftrace", .description = "a Linux trace", .reader = &ftrace_reader },
	{ .name = "timehist", .description = "perf sched timehist", .reader = &timehist_reader },
	{ .name = "btf", .description = "BTF", .reader = &btf_reader },
	{ .name = "pairs", .description = "key and value pairs", .reader = &pairs_reader },
#define COLUMNS(word, adjective, character)                                                  \
	{                                                                                    \
		.name = (word), .description = adjective "columns", .reader = &table_reader, \
		.separator = (character)                                                     \
	}
	COLUMNS("tabs", "tab-separated ", '\t'),
	COLUMNS("semicolons", "semicolon-separated ", ';'),
	COLUMNS("bars", "bar-separated ", '|'),
	COLUMNS("commas", "comma-separated ", ','),
	COLUMNS("spaces", "", ' '),
	COLUMNS("colons", "colon-separated ", ':'),

	/* It is not text, and has a converter of its own. */
	{ .name = "perf-data", .description = "a recording by perf" },
};

static const struct format pattern_format = { .description = "lines that fit the pattern",
					      .reader = &pattern_reader };

/* The lines of the head that have one format's grammar. */
struct claim {
	const struct format *format;
	enum evidence evidence;
	uint64_t lines, first_line;
};

/* Each line goes to the format that is surest of it. A table has no grammar, and gets the rest. */
struct survey {
	struct claim claims[ARRAY_SIZE(formats)];
	struct buffer unclaimed;
};

const struct format *format_named(const char *name)
{
	const char *names[ARRAY_SIZE(formats)];

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		names[i] = formats[i].name;
	return &formats[choice_or_die("--format", name, names, ARRAY_SIZE(names))];
}

static bool is_xml(struct slice head)
{
	head = slice_trim(head);
	if (head.size < 2 || *head.data != '<')
		return false;

	/* ftrace's idle task, or the web page that systrace wraps around its text. */
	if (slice_starts_with(head, "<idle>-") || slice_find(head, ": sched_switch:"))
		return false;
	if (!is_letter(head.data[1]) && head.data[1] != '!')
		return head.data[1] == '?';
	return slice_find(head, "/>") || slice_find(head, "</");
}

/* A log whose rows are all at fault deserves an error, and not to be read by a line of its noise.
 */
static bool is_dwarfed(const struct log *trial, const struct log *other)
{
	return 4 * trial->table_rows < other->bad && trial->bad < other->bad;
}

/* Between two separators that make as many rows, a decimal comma shows by upsetting their order. */
static bool splits_better(const struct log *trial, const struct log *best)
{
	if (is_dwarfed(trial, best) || is_dwarfed(best, trial))
		return is_dwarfed(best, trial);
	if (trial->table_rows != best->table_rows)
		return trial->table_rows > best->table_rows;
	return trial->time.steps_back < best->time.steps_back;
}

/* The separator is the one that makes rows of the most lines. */
static const struct format *find_separator(const struct head *head, struct log *best)
{
	const struct format *chosen = NULL;
	struct log trial;

	array_foreach(format, formats) {
		if (!format->separator)
			continue;
		reading_try(&trial, head, format);
		debug_trace("tried as %s: %" PRIu64 " records and %" PRIu64 " bad lines",
			    format->description, trial.records, trial.bad);
		if (chosen && !splits_better(&trial, best)) {
			log_free(&trial);
			continue;
		}
		if (chosen)
			log_free(best);
		*best = trial;
		chosen = format;
	}
	return chosen;
}

static void survey_line(struct survey *survey, const struct options *options, struct slice line,
			uint64_t number)
{
	struct slice text = slice_trim(line);
	enum evidence surest = EVIDENCE_NONE;
	struct claim *claim = NULL;

	for (size_t i = 0; text.size && i < ARRAY_SIZE(formats); i++) {
		const struct reader *reader = formats[i].reader;
		enum evidence evidence = reader && reader->recognise
						 ? reader->recognise(options, text)
						 : EVIDENCE_NONE;

		survey->claims[i].format = &formats[i];
		if (evidence > surest) {
			surest = evidence;
			claim = &survey->claims[i];
		}
	}
	buffer_add(&survey->unclaimed, line.data, claim ? 0 : line.size);
	buffer_add(&survey->unclaimed, "\n", 1);
	if (!claim)
		return;
	if (surest > claim->evidence)
		claim->first_line = number;
	claim->evidence = MAX(claim->evidence, surest);
	claim->lines++;
}

static int compare_claims(const void *first, const void *second)
{
	const struct claim *a = first, *b = second;

	return a->evidence != b->evidence ? COMPARE(b->evidence, a->evidence)
					  : COMPARE(b->lines, a->lines);
}

static const struct format *refuse_both(const struct head *head, const struct claim *one,
					const struct claim *other, struct error *error)
{
	error_set(error, "%s could be %s, as at line %" PRIu64 ", or %s, as at line %" PRIu64,
		  head->name, one->format->description, one->first_line, other->format->description,
		  other->first_line);
	error_set_remedy(error, "say which with --format %s or --format %s", one->format->name,
			 other->format->name);
	return NULL;
}

/* The cells under a header may hold any text, such as keys and values. */
static bool is_under_header(const struct head *head, const struct claim *claim)
{
	struct log trial;

	find_separator(head, &trial);

	bool is_under = trial.header && trial.header_line < claim->first_line &&
			trial.table_rows >= claim->lines;

	log_free(&trial);
	return is_under;
}

/*
 * A console mixes its records with other text, so lines of one kind are noise among twice as many
 * of another. Any word before a number has the shape of a row, so those count only in a majority.
 */
static const struct format *settle_with_table(const struct head *head, struct survey *survey,
					      struct error *error)
{
	const struct claim *claims = survey->claims;
	const struct claim *claim = &claims[claims[1].lines > 2 * claims[0].lines];
	struct head rest = *head;
	struct log trial;

	if (is_under_header(head, claim))
		return &formats[TABLE];
	rest.lines =
		(struct slice){ .data = survey->unclaimed.data, .size = survey->unclaimed.size };
	find_separator(&rest, &trial);

	struct claim table = { .format = &formats[TABLE],
			       .lines = trial.table_rows,
			       .first_line = trial.first_row_line };
	bool is_faint = !trial.header && !trial.numbered_rows;

	log_free(&trial);
	if (2 * table.lines <= claim->lines || (is_faint && table.lines <= claim->lines))
		return claim->format;
	if (2 * claim->lines <= table.lines || claim->evidence == EVIDENCE_SHAPE)
		return table.format;
	return refuse_both(head, claim, &table, error);
}

static const struct format *recognise(const struct head *head, struct error *error)
{
	const struct format *format = &formats[TABLE];
	struct survey survey = { 0 };
	struct claim *claims = survey.claims;
	struct slice rest = head->lines;

	for (uint64_t number = 1; rest.size; number++)
		survey_line(&survey, head->options, slice_take(&rest, '\n'), number);
	qsort(claims, ARRAY_SIZE(survey.claims), sizeof(*claims), compare_claims);
	if (claims[1].evidence == EVIDENCE_PROOF)
		format = refuse_both(head, &claims[0], &claims[1], error);
	else if (claims[0].evidence == EVIDENCE_PROOF)
		format = claims[0].format;
	else if (claims[0].lines)
		format = settle_with_table(head, &survey, error);
	buffer_free(&survey.unclaimed);
	return format;
}

static bool seems_time_first(const struct head *head, const struct log *usual)
{
	struct options options = *head->options;
	struct head swapped = *head;
	struct log trial;

	options.columns = "time,tid";
	swapped.options = &options;
	find_separator(&swapped, &trial);

	bool reads_more = usual->records ? trial.records > usual->records + usual->records / 4 + 1
					 : trial.records > 2 * trial.bad;
	bool is_orderly = trial.time.steps_back <= usual->time.steps_back + trial.records / 4;
	bool steps_back_less = 3 * trial.time.steps_back < usual->time.steps_back;
	bool is_better =
		(reads_more && is_orderly) || (trial.records >= usual->records && steps_back_less);

	log_free(&trial);
	return is_better;
}

/* As when "tid: 5" and "time: 100" have a line each, or "tid 5 time 100" has no punctuation. */
static bool has_keys_for_threads(const struct log *trial)
{
	uint64_t rows = 0;
	bool has_id_key = false;

	vec_foreach(entry, &trial->threads.names.entries) {
		struct slice name = { .data = entry->data, .size = entry->size };
		int role = field_name_parse(name).role;

		rows += role ? log_threads_rows_of(&trial->threads, name) : 0;
		has_id_key |= role == ROLE_TID || role == ROLE_TASK || role == ROLE_ID;
	}
	return has_id_key && 4 * rows > 3 * trial->records;
}

/* With no header and no --columns, only the values can show that the columns are as assumed. */
static int check_bare_columns(const struct head *head, const struct log *trial, struct error *error)
{
	if (has_keys_for_threads(trial)) {
		error_set(error, "%s has names of fields where its threads should be", head->name);
		return fail_remedy(error, "put each record on one line as key=value pairs, or pass "
					  "over the names as in --columns -,tid,-,time");
	}
	if (!seems_time_first(head, trial))
		return 0;
	error_set(error,
		  "%s has no header, and its first column looks like the time, not the thread",
		  head->name);
	return fail_remedy(error, "say which with --columns time,tid or --columns tid,time, or "
				  "describe a line with --pattern");
}

static struct slice first_lines(struct buffer *copy, struct slice bytes, bool is_whole)
{
	buffer_add(copy, bytes.data, bytes.size);

	struct slice all = { .data = buffer_text(copy),
			     .size = make_plain(buffer_text(copy), bytes.size) },
		     rest = all;

	for (int lines = 0; lines < HEAD_LINES && rest.size; lines++)
		if (is_whole || slice_find(rest, "\n"))
			slice_take(&rest, '\n');
	return slice_between(all.data, rest.data);
}

static const struct format *find_kind(const struct head *head, struct error *error)
{
	if (head->options->format)
		return head->options->format;
	if (head->options->patterns.count)
		return &pattern_format;
	if (is_xml(head->bytes))
		return &formats[XML];
	return head->options->columns ? &formats[TABLE] : recognise(head, error);
}

const struct format *format_choose(const struct options *options, const struct input *input,
				   struct log *trial, struct error *error)
{
	struct buffer copy = { 0 };
	struct slice bytes = { .data = input->text.data, .size = input->text.size };
	struct head head = { .options = options,
			     .name = input->name,
			     .bytes = bytes,
			     .lines = first_lines(&copy, bytes, input->at_end) };
	const struct format *format = find_kind(&head, error);

	if (format == &formats[TABLE])
		format = find_separator(&head, trial);
	else if (format)
		reading_try(trial, &head, format);
	if (format && format->separator && !options->columns && !trial->header &&
	    check_bare_columns(&head, trial, error) < 0)
		format = NULL;
	buffer_free(&copy);
	return format;
}
