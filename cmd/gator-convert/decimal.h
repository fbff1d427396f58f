/* Numbers as logs and spreadsheets spell them, read exactly: none passes through a double. */
#pragma once

#include "util/slice.h"

#define BILLION UINT32_C(1000000000)

struct decimal {
	uint64_t whole;
	uint32_t billionths;
	bool negative;
	bool has_point;
	bool is_rounded;    /* as 1.23E+11, which is all that a spreadsheet kept of it */
	bool is_ambiguous;  /* as 1,500 when the decimal mark is not known */
	char doubtful_mark; /* one that could as well stand between thousands, or 0 */
	bool ends_in_zero;  /* if it has a doubtful mark */
	char proven_mark;   /* the decimal mark that this spelling proves, or 0 */
	struct slice suffix;
};

/* The general case of decimal_parse(), which is the one to call. */
bool decimal_parse_any(struct slice text, char mark, struct decimal *number);

/*
 * `mark` is the log's decimal mark, or 0 if that is not known. `suffix` is left pointing to what
 * follows the number in `text`.
 */
static inline bool decimal_parse(struct slice text, char mark, struct decimal *number)
{
	uint64_t whole = 0;
	size_t i = 0;

	for (; i < text.size && is_digit(text.data[i]); i++)
		whole = whole * 10 + (text.data[i] - '0');
	if (i != text.size || !i || i > 19)
		return decimal_parse_any(text, mark, number);
	*number = (struct decimal){ .whole = whole };
	return true;
}

/* A whole number that is not negative, in decimal or after 0x, and nothing else. */
static inline bool decimal_parse_whole(struct slice text, char mark, uint64_t *value)
{
	struct decimal number;

	if (!decimal_parse(text, mark, &number))
		return false;
	*value = number.whole;
	return !number.negative && !number.billionths && !number.suffix.size && !number.is_rounded;
}

/* "1:02:03.5", with or without an ISO 8601 date and zone, as seconds. */
bool decimal_parse_clock(struct slice text, struct decimal *seconds);
