/* The clocks, in nanoseconds. */
#pragma once

#include "util/base.h"

#include <time.h>

/* The protocol's clock, which Arm's annotation client stamps too. */
#define CAPTURE_CLOCK CLOCK_MONOTONIC_RAW

static inline int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SEC + now.tv_nsec;
}
