/* Writes JSON piece by piece, putting in the commas. `key` is NULL inside an array. */
#pragma once

#include "util/buffer.h"

void json_open(struct buffer *out, const char *key, char bracket);
void json_close(struct buffer *out, char bracket);

void json_text(struct buffer *out, const char *key, const char *text); /* NULL is null */
void json_integer(struct buffer *out, const char *key, int64_t value);
void json_real(struct buffer *out, const char *key, double value);
void json_boolean(struct buffer *out, const char *key, bool value);
