#include "util/vec.h"

#include <string.h>

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	size_t grown = MAX(needed, *capacity + *capacity / 2 + 4);
	char *moved = xreallocarray(items, grown, item_size);

	memset(moved + *capacity * item_size, 0, (grown - *capacity) * item_size);
	*capacity = grown;
	return moved;
}
