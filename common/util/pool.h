/*
 * Many small allocations that are freed together. The pool owns all that it returns, which stays in
 * place until pool_free(). A zeroed pool is empty.
 */
#pragma once

#include "util/xalloc.h"

struct pool {
	struct pool_block *blocks;
	char *next;
	size_t left;
};

/* The copy is 8-byte aligned, and has a NUL after it. */
NEVER_NULL char *pool_copy(struct pool *pool, const void *data, size_t size);

/* NULL gives NULL. */
char *pool_strdup(struct pool *pool, const char *text);
NEVER_NULL char *pool_printf(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *pool_vprintf(struct pool *pool, const char *format, va_list arguments)
	PRINTF_LIKE(2, 0);
void pool_free(struct pool *pool);
