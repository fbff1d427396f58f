/*
 * The distinct places in the code that a profile's stacks pass through, numbered from 0, and the
 * places where each function was seen. It borrows the symbols, and may begin zeroed but for them.
 */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "gator-dump/symbols/symbols.h"

struct occurrences {
	const struct function *function; /* NULL for one that is in no stack */
	location_list locations;
};

struct positions {
	struct symbols *symbols;
	struct intern table;
	VEC(struct occurrences) by_function;
	function_list scratch;
};

void positions_gather(struct positions *positions, const struct profile *profile,
		      struct symbols *symbols);
void positions_free(struct positions *positions);

/* Adds the position if it is new, and returns its number. */
uint32_t positions_add(struct positions *positions, struct location position, bool is_leaf);

static inline struct location positions_get(const struct positions *positions, uint32_t number)
{
	return *(const struct location *)(const void *)intern_get(&positions->table, number);
}

/* The functions there, innermost first. Valid until the next call. */
const function_list *positions_functions(struct positions *positions, uint32_t number);
