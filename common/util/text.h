/* Strings, and ways to print someone else's so that they stay text. No locale is involved. */
#pragma once

#include "util/buffer.h"
#include "util/pool.h"

#include <string.h>
#include <strings.h>

static inline bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline bool text_equal_nocase(const char *a, const char *b)
{
	return strcasecmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline struct slice slice_of(const char *text)
{
	return (struct slice){ .data = text, .size = strlen(text) };
}

bool text_ends_with(const char *text, const char *suffix);

/* Cuts white space off both ends, in place. The result points into `text`. */
char *text_trim(char *text);

/* The place of `word` among `count` words, in any letter case, or -1. Words may be NULL. */
int text_choose(const char *word, const char *const *words, size_t count);

/* Whether `word` is among those that single spaces divide `list` into. */
bool text_has_word(const char *list, const char *word);

/* What follows the last slash. */
const char *path_base(const char *path);

/* Appends `text` with control characters and bytes that are not UTF-8 spelled as \xNN. */
void text_add_printable(struct buffer *out, const char *text);

/* Appends a quoted JSON string, which is also safe inside an HTML script element. */
void text_add_json(struct buffer *out, const char *text);

/* Appends a CSV field that a spreadsheet will not take for a formula. */
void text_add_csv(struct buffer *out, const char *text);

/* Appends two lower-case hexadecimal digits for each byte. */
void text_add_hex(struct buffer *out, const void *bytes, size_t size);

/* The same digits as a string in `pool`. */
const char *text_hex(const void *bytes, size_t size, struct pool *pool);

/* The number of characters in UTF-8 text. */
size_t text_width(const char *text);
