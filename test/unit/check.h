/* What a unit test needs. A failed check prints its place, and the program then fails. */
#pragma once

#include "util/text.h"

#include <stdio.h>

static int failed_checks;

static inline void check_at(const char *file, int line, bool holds, const char *claim)
{
	if (!holds && failed_checks++ < 20)
		fprintf(stderr, "%s:%d: not true: %s\n", file, line, claim);
}

static inline void check_text_at(const char *file, int line, const char *got, const char *wanted)
{
	if ((!got || !text_equal(got, wanted)) && failed_checks++ < 20)
		fprintf(stderr, "%s:%d: got \"%s\", not \"%s\"\n", file, line, got ? got : "NULL",
			wanted);
}

#define CHECK(claim)            check_at(__FILE__, __LINE__, (claim), #claim)
#define CHECK_TEXT(got, wanted) check_text_at(__FILE__, __LINE__, (got), (wanted))

static inline int check_status(void)
{
	return failed_checks ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* A number below `bound`, from a sequence that is the same everywhere. */
static inline uint32_t random_below(uint64_t *seed, uint32_t bound)
{
	*seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (uint32_t)(*seed >> 33) % bound;
}
