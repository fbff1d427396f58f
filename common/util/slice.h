/* Text that is not NUL-terminated, taken apart without being copied. */
#pragma once

#include "util/text.h"

/* For printf("%.*s"). Someone else's text is cut to a length that a message can bear. */
#define SLICE_SHOWN(slice) (int)MIN((slice).size, 60), (slice).size ? (slice).data : ""

static inline struct slice slice_between(const char *start, const char *end)
{
	return (struct slice){ .data = start, .size = end - start };
}

static inline const char *slice_end(struct slice text)
{
	return text.data + text.size;
}

static inline struct slice slice_from(struct slice text, size_t start)
{
	return (struct slice){ .data = text.data + start, .size = text.size - start };
}

static inline struct slice slice_trim(struct slice text)
{
	while (text.size && is_space(*text.data))
		text = slice_from(text, 1);
	while (text.size && is_space(text.data[text.size - 1]))
		text.size--;
	return text;
}

/* These two ignore letter case. */
static inline bool slice_starts_with(struct slice text, const char *prefix)
{
	return text.size >= strlen(prefix) && strncasecmp(text.data, prefix, strlen(prefix)) == 0;
}

static inline bool slice_is(struct slice text, const char *word)
{
	return text.size == strlen(word) && (!text.size || slice_starts_with(text, word));
}

static inline const char *slice_find(struct slice text, const char *needle)
{
	return text.size ? memmem(text.data, text.size, needle, strlen(needle)) : NULL;
}

static inline bool slice_has_digit(struct slice text)
{
	while (text.size && !is_digit(*text.data))
		text = slice_from(text, 1);
	return text.size;
}

/* Takes what comes before the next `separator`, or else all that is left, off `rest`. */
static inline struct slice slice_take(struct slice *rest, char separator)
{
	const char *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
	struct slice taken = found ? slice_between(rest->data, found) : *rest;

	*rest = slice_from(*rest, taken.size + (found != NULL));
	return taken;
}

static inline bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}
