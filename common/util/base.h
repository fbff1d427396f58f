/* Types, units and macros that every file needs. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#define ARRAY_SIZE(array)        (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

#define array_foreach(item, array) \
	for (__typeof__(&(array)[0]) item = (array); item < (array) + ARRAY_SIZE(array); item++)

/* These three evaluate their arguments twice. */
#define MIN(a, b)     ((a) < (b) ? (a) : (b))
#define MAX(a, b)     ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define NS_PER_US  INT64_C(1000)
#define NS_PER_MS  INT64_C(1000000)
#define NS_PER_SEC INT64_C(1000000000)

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

/* Bytes that someone else owns, with no terminating NUL. */
struct slice {
	const char *data;
	size_t size;
};

/* For totals of numbers from a file, where a damaged one must not be undefined behaviour. */
static inline int64_t add_saturating(int64_t a, int64_t b)
{
	int64_t sum;

	if (__builtin_add_overflow(a, b, &sum))
		return b < 0 ? INT64_MIN : INT64_MAX;
	return sum;
}
