/*
 * With GATOR_DEBUG=1 in the environment, a trace on stderr of what was opened, searched and
 * refused. Each line appears once, so that polling does not drown the rest. Both keep errno.
 */
#pragma once

#include "util/base.h"

void debug_trace(const char *format, ...) PRINTF_LIKE(1, 2);

/* Traces what an attempt to open `path` returned, and passes that on. */
int debug_opened(int fd, const char *path);
