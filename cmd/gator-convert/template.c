#include "gator-convert/template.h"

#include "cli/cli.h"
#include "gator-convert/timebase.h"

/* How often a match may go back to let a field run further. It bounds the time that a line takes.
 */
#define RETRIES_MAX 256

struct match {
	const struct template *template;
	struct slice line;
	bool is_strict;
	int retries;
	struct slice *values;
};

/* Up to the next field. A brace that is meant as text is doubled. */
static struct slice take_text(struct template *template, struct slice *rest)
{
	const char *start = rest->data;

	while (rest->size && (*rest->data != '{' || slice_starts_with(*rest, "{{"))) {
		bool is_brace = is_one_of(*rest->data, "{}");

		if (*rest->data == '}' && !slice_starts_with(*rest, "}}"))
			cli_usage_error(
				"--pattern: a } closes no field; write }} for the character");
		template->has_words |= is_letter(*rest->data);
		*rest = slice_from(*rest, 1 + is_brace);
	}
	return slice_between(start, rest->data);
}

static struct template_field take_field(struct slice *rest, const struct options *options)
{
	if (!slice_find(*rest, "}"))
		cli_usage_error("--pattern: a { is not closed; write {{ for the character");

	struct template_field field = { .text = slice_from(slice_take(rest, '}'), 1) };

	field.label = slice_trim(slice_take(&field.text, '='));
	field.name = options_field_or_die(options, "--pattern", field.label);
	return field;
}

static bool has_role(const struct template *template, int role)
{
	for (size_t i = 0; i < template->field_count; i++)
		if (template->fields[i].name.role == role)
			return true;
	return false;
}

/* As in "{time} ms". */
static const struct time_unit *unit_after(const struct template_field *field)
{
	struct slice text = slice_trim(field->text);
	int role = field->name.role;
	size_t length = 0;

	if (role != ROLE_TIME && role != ROLE_END && role != ROLE_DURATION)
		return NULL;
	while (length < text.size && (is_letter(text.data[length]) || (text.data[length] & 0x80)))
		length++;
	if (length < text.size &&
	    (is_digit(text.data[length]) || is_one_of(text.data[length], "=_")))
		return NULL;
	return time_unit_named((struct slice){ .data = text.data, .size = length });
}

void template_parse(struct template *template, const char *text, const struct options *options)
{
	struct slice rest = slice_trim(slice_of(text));

	*template = (struct template){ 0 };
	template->start = take_text(template, &rest);
	while (rest.size) {
		struct template_field field = take_field(&rest, options);
		size_t count = template->field_count;

		if (count + template->constant_count == TEMPLATE_FIELDS_MAX)
			cli_usage_error("--pattern: the limit is %d fields", TEMPLATE_FIELDS_MAX);
		if (field.text.size) {
			template->constants[template->constant_count++] = field;
			if (slice_trim(take_text(template, &rest)).size)
				cli_usage_error(
					"--pattern: a field with a value belongs at the end");
			continue;
		}
		if (count && !template->fields[count - 1].text.size)
			cli_usage_error(
				"--pattern: nothing separates {%.*s} from the field before it",
				SLICE_SHOWN(field.label));
		field.text = take_text(template, &rest);
		if (!field.name.unit)
			field.name.unit = unit_after(&field);
		template->fields[template->field_count++] = field;
	}
	if (!has_role(template, ROLE_TIME) && !has_role(template, ROLE_FROM))
		cli_usage_error("--pattern must include {time}");

	/* So that "{name}-{tid}" takes "net-rx-5" apart at the last dash. */
	bool has_name = has_role(template, ROLE_NAME) || has_role(template, ROLE_TASK);

	for (size_t i = 0; i < template->field_count; i++) {
		int role = template->fields[i].name.role;

		template->fields[i].is_number =
			role == ROLE_CPU || role == ROLE_PID || (role == ROLE_TID && has_name);
	}
}

/* Spares most timestamps from being parsed twice. */
static bool is_plain_number(struct slice text)
{
	size_t i = 0;

	while (i < text.size && (is_digit(text.data[i]) || text.data[i] == '.'))
		i++;
	return i && i == text.size && is_digit(*text.data);
}

bool template_field_takes(const struct template_field *field, struct slice value)
{
	struct decimal number;

	if (field->is_number)
		return decimal_parse(value, '.', &number) && !number.suffix.size;
	switch (field->name.role) {
	case ROLE_TIME:
	case ROLE_END:
	case ROLE_DURATION:
		return is_plain_number(value) || is_timestamp(value);
	case ROLE_NONE:
	case ROLE_NAME:
	case ROLE_MARKER:
	case ROLE_WAKER:
		return true;
	case ROLE_TASK:
	case ROLE_FROM:
	case ROLE_TO:
	case ROLE_EVENT:
		return value.size;
	default:
		return value.size && !memchr(value.data, ' ', value.size) &&
		       !memchr(value.data, '\t', value.size);
	}
}

static char lower(char c)
{
	return (char)(is_letter(c) ? c | 0x20 : c);
}

/*
 * Returns where `text` ends if the line has it at `at`, and else NULL. White space stands for any
 * amount of it, and for none at either end of the line.
 */
static const char *after_text(struct slice line, const char *at, struct slice text)
{
	const char *end = slice_end(line);

	for (size_t i = 0; i < text.size; i++) {
		if (!is_space(text.data[i])) {
			if (at == end || lower(*at++) != lower(text.data[i]))
				return NULL;
			i += text.data[i] == '{' || text.data[i] == '}';
		} else if (!i || !is_space(text.data[i - 1])) {
			if (at > line.data && at < end && !is_space(*at))
				return NULL;
			while (at < end && is_space(*at))
				at++;
		}
	}
	return at;
}

/* A run of white space is tried only from its start, so that a long one is not read many times. */
static bool may_start(struct slice text, const char *at, bool is_first)
{
	if (is_space(*text.data))
		return is_first || (is_space(*at) && !is_space(at[-1]));
	return lower(*at) == lower(*text.data);
}

/* Each field is as short as lets the rest of the line fit. */
static bool match_from(struct match *match, size_t index, const char *start)
{
	const char *end = slice_end(match->line);

	if (index == match->template->field_count)
		return start == end;

	const struct template_field *field = &match->template->fields[index];

	for (const char *at = field->text.size ? start : end; at <= end; at++) {
		bool may_end = at == end || may_start(field->text, at, at == start);
		const char *next = may_end ? after_text(match->line, at, field->text) : NULL;

		if (!next)
			continue;
		match->values[index] = slice_trim(slice_between(start, at));
		if ((!match->is_strict || template_field_takes(field, match->values[index])) &&
		    match_from(match, index + 1, next))
			return true;
		if (++match->retries > RETRIES_MAX)
			break;
	}
	return false;
}

bool template_match(const struct template *template, struct slice line, bool is_strict,
		    struct slice *values)
{
	struct match match = {
		.template = template, .line = line, .is_strict = is_strict, .values = values
	};
	const char *start = after_text(line, line.data, template->start);

	return start && match_from(&match, 0, start);
}
