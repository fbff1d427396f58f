/* How the library reports failure: it returns -1 or NULL and describes the cause here. */
#pragma once

#include "util/base.h"

struct error {
	char cause[1024];
	char remedy[1024]; /* may be empty */
};

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_set_remedy(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts a place, such as a file and line, before the cause. */
void error_set_place(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same three as expressions worth -1, for "return fail(...)". */
#define fail(...)        (error_set(__VA_ARGS__), -1)
#define fail_remedy(...) (error_set_remedy(__VA_ARGS__), -1)
#define fail_at(...)     (error_set_place(__VA_ARGS__), -1)
