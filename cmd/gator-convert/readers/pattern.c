/* Logs of any other shape, whose lines the user describes with --pattern. */
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

struct pattern_reader {
	struct log *log;
	struct record record;
	struct slice values[TEMPLATE_FIELDS_MAX];
};

static void take_record(struct pattern_reader *reader, const struct template *template)
{
	struct record *record = &reader->record;

	record_clear(record, reader->log->options);
	for (size_t i = 0; i < template->field_count; i++)
		record_set(record, template->fields[i].name, reader->values[i]);
	for (size_t i = 0; i < template->constant_count; i++)
		record_set(record, template->constants[i].name, template->constants[i].text);
	record_settle(record);
	if (record_take(reader->log, record) == 0)
		record_describe(reader->log, record);
}

static bool is_sign_of_record(const struct template_field *field, struct slice value)
{
	int role = field->name.role;

	if (role == ROLE_TIME && is_placeholder(value))
		return true;
	return (role == ROLE_TIME || role == ROLE_TID) && value.size && is_digit(*value.data);
}

/* A line that has the template's text, but not its values, is a damaged record. */
static bool refuse_damaged(struct pattern_reader *reader, const struct template *template,
			   struct slice line)
{
	bool is_meant = template->has_words;
	size_t wrong = template->field_count;

	if (!template_match(template, line, false, reader->values))
		return false;
	for (size_t i = template->field_count; i--;) {
		const struct template_field *field = &template->fields[i];

		is_meant |= is_sign_of_record(field, reader->values[i]);
		if (!template_field_takes(field, reader->values[i]))
			wrong = i;
	}
	if (!is_meant || wrong == template->field_count)
		return false;
	error_set(&reader->log->error, "'%.*s' cannot be the pattern's {%.*s}",
		  SLICE_SHOWN(reader->values[wrong]), SLICE_SHOWN(template->fields[wrong].label));
	error_set_remedy(&reader->log->error,
			 "a pattern covers the whole line, with {} for any text and {task} for a "
			 "name with spaces; --skip-bad passes over the line");
	log_bad(reader->log);
	return true;
}

static bool may_fit(const struct template *template, struct slice line)
{
	return template->start.size || !is_comment(line);
}

/* A console's prompt or a stray byte may come before a record, which would then go missing. */
static void warn_of_prefix(struct pattern_reader *reader, const struct template *template,
			   struct slice line)
{
	const char *start = template->start.size && !is_comment(line)
				    ? memchr(line.data + 1, *template->start.data, line.size - 1)
				    : NULL;

	if (start &&
	    template_match(template, slice_between(start, slice_end(line)), true, reader->values))
		log_warn(
			reader->log,
			"the line is skipped, though its end fits the pattern; begin that with {} to take it");
}

static void take_line(void *self, struct slice line)
{
	struct pattern_reader *reader = self;
	const struct options *options = reader->log->options;

	vec_foreach(template, &options->templates)
		if (may_fit(template, line) &&
		    template_match(template, line, true, reader->values)) {
			take_record(reader, template);
			return;
		}
	if (log_take_loss(reader->log, line))
		return;
	vec_foreach(template, &options->templates)
		if (may_fit(template, line) && refuse_damaged(reader, template, line))
			return;
	vec_foreach(template, &options->templates)
		warn_of_prefix(reader, template, line);
	log_skip(reader->log);
}

static void end_pattern(void *self)
{
	struct log *log = ((struct pattern_reader *)self)->log;

	if (log->records || log->bad)
		return;
	error_set(&log->error, "%s: no line fits the pattern", log->name);
	error_set_remedy(&log->error, "a pattern covers the whole line, with {} for any text");
	log->failed = true;
}

static void *open_pattern(struct log *log, const struct format *format)
{
	struct pattern_reader *reader = xzalloc(1, sizeof(*reader));

	(void)format;
	reader->log = log;
	return reader;
}

const struct reader pattern_reader = {
	.open = open_pattern, .close = free, .line = take_line, .end = end_pattern
};
