/* A template for a line, as --pattern takes it: text, with fields in braces. */
#pragma once

#include "gator-convert/vocabulary.h"
#include "util/vec.h"

#define TEMPLATE_FIELDS_MAX 32

struct template_field {
	struct field_name name;
	struct slice label; /* as the template spells it */
	bool is_number;
	struct slice text; /* what follows the field, or the value of a constant */
};

/* Points into the text that it was parsed from. */
struct template
{
	struct slice start; /* the text before the first field */
	struct template_field fields[TEMPLATE_FIELDS_MAX], constants[TEMPLATE_FIELDS_MAX];
	size_t field_count, constant_count;
	bool has_words; /* in its text, which makes it unlikely to fit a line by chance */
};

struct options;

/* Exits on a usage error. The options supply the names of the counters. */
void template_parse(struct template *template, const char *text, const struct options *options);

/* Whether the value is one that the field can have. */
bool template_field_takes(const struct template_field *field, struct slice value);

/*
 * Whether the whole line fits, with a value for each field in `values`. These point into the line.
 * Unless `is_strict`, only the text between the fields has to fit.
 */
bool template_match(const struct template *template, struct slice line, bool is_strict,
		    struct slice *values);
