#include "gator-convert/reading.h"

#include "util/debug.h"

#define SAMPLE_LINES 4000

/* Of those that read equally well, the first is taken. */
static const struct dialect dialects[] = {
	{ .name = "a Linux trace", .reader = &ftrace_reader, .is_distinct = true },
	{ .name = "BTF", .reader = &btf_reader, .is_distinct = true },
	{ .name = "key and value pairs", .reader = &pairs_reader },
	{ .name = "tab-separated columns", .reader = &table_reader, .separator = '\t' },
	{ .name = "semicolon-separated columns", .reader = &table_reader, .separator = ';' },
	{ .name = "bar-separated columns", .reader = &table_reader, .separator = '|' },
	{ .name = "comma-separated columns", .reader = &table_reader, .separator = ',' },
	{ .name = "columns", .reader = &table_reader, .separator = ' ' },
	{ .name = "colon-separated columns", .reader = &table_reader, .separator = ':' },
};

static const struct dialect xml_dialect = { .name = "XML", .reader = &xml_reader };

struct sample {
	const char *name;
	struct slice bytes, lines;
};

void reading_open(struct reading *reading, struct log *log, const struct dialect *dialect)
{
	const struct reader *reader = dialect->reader;

	*reading = (struct reading){ .log = log,
				     .reader = reader,
				     .self = reader->open ? reader->open(log, dialect) : log };
}

void reading_close(struct reading *reading)
{
	if (reading->reader->close)
		reading->reader->close(reading->self);
}

void reading_feed(struct reading *reading, struct slice block)
{
	struct log *log = reading->log;

	if (reading->reader->block) {
		reading->reader->block(reading->self, block);
		return;
	}
	if (!block.size && reading->reader->end)
		reading->reader->end(reading->self);
	while (block.size && !log->failed) {
		if (reading->reader->take_simple_lines)
			reading->reader->take_simple_lines(reading->self, &block);
		if (log->failed)
			break;
		log->text = slice_take(&block, '\n');
		log->is_cut_off = slice_end(log->text) == block.data;
		log->line++;

		struct slice line = slice_trim(log->text);

		if (log->text.size > LINE_MAX_BYTES) {
			error_set(&log->error, "the line is longer than the limit of 1 MiB");
			log_fail(log);
		} else if (line.size) {
			reading->reader->line(reading->self, line);
		}
	}
}

static void try_once(struct log *log, const struct sample *sample, const struct dialect *dialect)
{
	struct reading reading;

	log->time.is_trial = true;
	reading_open(&reading, log, dialect);
	reading_feed(&reading, dialect->reader->block ? sample->bytes : sample->lines);
	reading_close(&reading);
	log->trial = NULL;
}

/* The second time, with the header and the habits of the log known, noise no longer counts. */
static void try_dialect(struct log *log, const struct options *options, const struct sample *sample,
			const struct dialect *dialect)
{
	struct log first;

	log_init(&first, options, sample->name, NULL);
	try_once(&first, sample, dialect);
	if (!first.records && !first.bad) {
		*log = first;
		return;
	}
	log_init(log, options, sample->name, &first);
	try_once(log, sample, dialect);
	log_free(&first);
}

/* Bad lines count for a little, so that a log with only those gets an error about one of them. */
static int64_t score(const struct log *trial, const struct dialect *dialect)
{
	uint64_t records = trial->records + trial->unsettled_rows;
	int64_t lines =
		(int64_t)(8 * records - 7 * trial->missplit_rows - 4 * trial->time.steps_back);
	bool has_events = trial->switches || trial->counters.count > trial->options->counters.count;

	if (dialect->is_distinct)
		return has_events ? INT64_MAX : lines / 2;
	if (trial->header && dialect->separator != ':')
		lines += 4 * (int64_t)(trial->records + trial->bad);
	return lines + (int64_t)trial->bad;
}

static const struct dialect *best_dialect(const struct options *options,
					  const struct sample *sample, struct log *best)
{
	const struct dialect *chosen = NULL;
	struct log trial;

	array_foreach(dialect, dialects) {
		if (options->columns && dialect->reader != &table_reader)
			continue;
		try_dialect(&trial, options, sample, dialect);
		debug_trace("tried as %s: %" PRIu64 " records and %" PRIu64 " bad lines",
			    dialect->name, trial.records, trial.bad);
		if (chosen && score(&trial, dialect) <= score(best, chosen)) {
			log_free(&trial);
			continue;
		}
		if (chosen)
			log_free(best);
		*best = trial;
		chosen = dialect;
	}
	return chosen;
}

static bool seems_time_first(const struct options *options, const struct sample *sample,
			     const struct log *usual)
{
	struct options swapped = *options;
	struct log trial;

	swapped.columns = "time,tid";
	best_dialect(&swapped, sample, &trial);

	bool reads_more =
		trial.records > usual->records + usual->records / 4 + (usual->records > 0);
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
static int check_bare_columns(const struct options *options, const struct sample *sample,
			      const struct log *trial, struct error *error)
{
	if (has_keys_for_threads(trial)) {
		error_set(error, "%s has names of fields where its threads should be",
			  sample->name);
		return fail_remedy(error, "put each record on one line as key=value pairs, or pass "
					  "over the names as in --columns -,tid,-,time");
	}
	if (!seems_time_first(options, sample, trial))
		return 0;
	error_set(error,
		  "%s has no header, and its first column looks like the time, not the thread",
		  sample->name);
	return fail_remedy(error, "say which with --columns time,tid or --columns tid,time");
}

static struct slice first_lines(struct buffer *copy, struct slice head, bool is_whole)
{
	buffer_add(copy, head.data, head.size);

	struct slice all = { .data = buffer_text(copy),
			     .size = make_plain(buffer_text(copy), head.size) },
		     rest = all;

	for (int lines = 0; lines < SAMPLE_LINES && rest.size; lines++)
		if (is_whole || slice_find(rest, "\n"))
			slice_take(&rest, '\n');
	return slice_between(all.data, rest.data);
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

const struct dialect *choose_dialect(const struct options *options, const char *name,
				     struct slice head, bool is_whole, struct log *trial,
				     struct error *error)
{
	struct buffer copy = { 0 };
	struct sample sample = { .name = name,
				 .bytes = head,
				 .lines = first_lines(&copy, head, is_whole) };
	const struct dialect *dialect = &xml_dialect;

	if (is_xml(head))
		try_dialect(trial, options, &sample, dialect);
	else
		dialect = best_dialect(options, &sample, trial);

	bool may_be_table = dialect != &xml_dialect && (dialect->separator || !trial->records);

	if (may_be_table && !options->columns && !trial->header &&
	    check_bare_columns(options, &sample, trial, error) < 0)
		dialect = NULL;
	buffer_free(&copy);
	return dialect;
}
