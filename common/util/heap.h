/* A binary heap of pointers, for merging sorted streams. The first item comes before all others. */
#pragma once

#include "util/base.h"

typedef bool heap_order(const void *a, const void *b);

/* Moves item `i` down to its place, after it has changed. */
static inline void heap_sift(void **heap, size_t count, size_t i, heap_order *comes_before)
{
	for (size_t child; (child = 2 * i + 1) < count; i = child) {
		void *parent = heap[i];

		child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
		if (!comes_before(heap[child], parent))
			break;
		heap[i] = heap[child];
		heap[child] = parent;
	}
}

static inline void heap_make(void **heap, size_t count, heap_order *comes_before)
{
	for (size_t i = count; i-- > 0;)
		heap_sift(heap, count, i, comes_before);
}
