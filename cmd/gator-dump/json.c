#include "gator-dump/json.h"

#include "util/number.h"
#include "util/slice.h"

#include <math.h>

static void start_value(struct buffer *out, const char *key)
{
	if (out->size && !is_one_of(out->data[out->size - 1], "[{"))
		buffer_add(out, ",", 1);
	if (key)
		buffer_printf(out, "\"%s\":", key);
}

static void add_literal(struct buffer *out, const char *key, const char *literal)
{
	start_value(out, key);
	buffer_add_text(out, literal);
}

void json_open(struct buffer *out, const char *key, char bracket)
{
	start_value(out, key);
	buffer_add(out, &bracket, 1);
}

void json_close(struct buffer *out, char bracket)
{
	buffer_add(out, &bracket, 1);
}

void json_text(struct buffer *out, const char *key, const char *text)
{
	add_literal(out, key, text ? "" : "null");
	if (text)
		text_add_json(out, text);
}

void json_integer(struct buffer *out, const char *key, int64_t value)
{
	start_value(out, key);
	buffer_printf(out, "%" PRId64, value);
}

void json_real(struct buffer *out, const char *key, double value)
{
	add_literal(out, key, isfinite(value) ? format_real(value).text : "null");
}

void json_boolean(struct buffer *out, const char *key, bool value)
{
	add_literal(out, key, value ? "true" : "false");
}
