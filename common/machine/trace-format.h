/* Where a tracepoint's "format" file says that its fields are. Any kernel's text will do. */
#pragma once

#include "util/base.h"

/* A field of a tracepoint's raw data. */
struct trace_field {
	uint32_t offset, size;
	bool is_signed;
};

/* Both read the text of a tracepoint's "format" file. The id is -1 if it has none. */
int64_t trace_format_id(const char *format);
bool trace_format_field(const char *format, const char *name, struct trace_field *field);

/* Zero if the data is too short. */
int64_t trace_field_value(const struct trace_field *field, struct slice raw);
