/* Many small allocations that live and die together. A zeroed pool is empty. */
#pragma once

#include "util/xalloc.h"

struct pool {
	struct pool_block *blocks;
	char *next;
	size_t left;
};

/* The copy is 8-byte aligned, never moves, and has a NUL after it. */
NEVER_NULL char *pool_copy(struct pool *pool, const void *data, size_t size);

/* NULL gives NULL. */
char *pool_strdup(struct pool *pool, const char *text);
NEVER_NULL char *pool_printf(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *pool_vprintf(struct pool *pool, const char *format, va_list arguments)
	PRINTF_LIKE(2, 0);
void pool_free(struct pool *pool);
