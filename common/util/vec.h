/*
 * Growable arrays of any type. A zeroed one is empty; growing one moves its items. An array owns
 * its items, but not what they point to.
 */
#pragma once

#include "util/xalloc.h"

#include <string.h>

#define VEC(type)                       \
	struct {                        \
		type *items;            \
		size_t count, capacity; \
	}

/* Returns the array moved to hold at least `needed` items; the new room is zeroed. */
NEVER_NULL void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#define vec_reserve(vec, needed)                                                   \
	((void)((!(vec)->items || (needed) > (vec)->capacity) &&                   \
		((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (needed), \
					 sizeof(*(vec)->items)))))

/* Appends a value, and yields a pointer to it. */
#define vec_push(vec, ...)                                  \
	__extension__({                                     \
		vec_reserve(vec, (vec)->count + 1);         \
		(vec)->items[(vec)->count] = (__VA_ARGS__); \
		&(vec)->items[(vec)->count++];              \
	})

/* A pointer to item `index`, for arrays that never shrink: missing items appear, zeroed. */
#define vec_at(vec, index)                             \
	__extension__({                                \
		size_t wanted_ = (index);              \
		if (wanted_ >= (vec)->count) {         \
			vec_reserve(vec, wanted_ + 1); \
			(vec)->count = wanted_ + 1;    \
		}                                      \
		&(vec)->items[wanted_];                \
	})

#define vec_foreach(item, vec)                               \
	for (__typeof__(*(vec)->items) *item = (vec)->items; \
	     item && item < (vec)->items + (vec)->count; item++)

#define vec_sort(vec, compare) \
	((vec)->count ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), compare) : (void)0)

#define vec_drop_front(vec, dropped)                                         \
	((void)((dropped) && memmove((vec)->items, (vec)->items + (dropped), \
				     ((vec)->count -= (dropped)) * sizeof(*(vec)->items))))

#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

/* Strings that something else owns. */
typedef VEC(const char *) string_list;
