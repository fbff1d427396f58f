#include "util/pool.h"

#include <string.h>

#define BLOCK_SIZE (32 * KIB)

struct pool_block {
	struct pool_block *older;
	_Alignas(8) char bytes[];
};

char *pool_copy(struct pool *pool, const void *data, size_t size)
{
	size_t padded = (size + 8) & ~(size_t)7;

	if (!pool->next || padded > pool->left) {
		pool->left = MAX(padded, BLOCK_SIZE);
		struct pool_block *block = xreallocarray(NULL, sizeof(*block) + pool->left, 1);

		block->older = pool->blocks;
		pool->blocks = block;
		pool->next = block->bytes;
	}
	char *copy = pool->next;

	if (size)
		memcpy(copy, data, size);
	copy[size] = '\0';
	pool->next += padded;
	pool->left -= padded;
	return copy;
}

char *pool_strdup(struct pool *pool, const char *text)
{
	return text ? pool_copy(pool, text, strlen(text)) : NULL;
}

char *pool_vprintf(struct pool *pool, const char *format, va_list arguments)
{
	char *text = xvasprintf(format, arguments);
	char *copy = pool_copy(pool, text, strlen(text));

	free(text);
	return copy;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = pool_vprintf(pool, format, arguments);
	va_end(arguments);
	return text;
}

void pool_free(struct pool *pool)
{
	while (pool->blocks) {
		struct pool_block *older = pool->blocks->older;

		free(pool->blocks);
		pool->blocks = older;
	}
	*pool = (struct pool){ 0 };
}
