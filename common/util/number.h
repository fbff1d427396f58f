/* Numbers from text and to text. Each parser takes the whole string or nothing. */
#pragma once

#include "util/base.h"

/* Decimal, or hexadecimal after 0x. A leading zero does not mean octal. */
bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);

/* yes, true, on or 1, and their opposites, in any letter case. */
bool parse_boolean(const char *text, bool *value);

/* Seconds ("6", "0.5"), a clock reading ("1:05", "1:00:00") or a number and unit ("250ms"). */
bool parse_duration(const char *text, int64_t *ns);

/* Of what cannot be divided, such as bytes, "m" can only mean mega. */
enum scaling { SCALE_ANY, SCALE_WHOLE };

/*
 * A number, perhaps with decimals, and then perhaps one of the prefixes u, m, k, M, G and T. Those
 * are powers of 1000, or with an i after them of 1024. `rest` is set to what follows.
 */
bool parse_scaled(const char *text, enum scaling scale, double *value, const char **rest);

/* Bytes: a scaled number, which may end in B, in any letter case. */
bool parse_size(const char *text, int64_t *bytes);

/*
 * How much of an amount that built up evenly from `start` to `end` came before `time`. Rounding
 * this, and not each share, makes the shares of adjacent ranges add up.
 */
int64_t part_before(int64_t amount, int64_t start, int64_t end, int64_t time);

#define RELEASE(major, minor, update) ((major)*1000000L + (minor)*1000L + (update))

/* The RELEASE() that a text such as "4.19.7-vendor" begins with, or 0. */
long release_number(const char *text);

/* Returned by value, so that printf("%s", format_size(n).text) needs no buffer. */
struct formatted {
	char text[48];
};

struct formatted format_duration(int64_t ns); /* 1.250 s, 40.000 ms */
struct formatted format_seconds(int64_t ns);  /* exact, and as short as that allows */
struct formatted format_size(uint64_t bytes); /* 1.4 MB */
struct formatted format_real(double value);   /* whole numbers in full; valid as JSON if finite */
