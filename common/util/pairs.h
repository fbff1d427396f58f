/*
 * Numbers distinct pairs of numbers from 0, in order of arrival. With a parent as the first of
 * each pair it is a compact tree. A zeroed table is empty.
 */
#pragma once

#include "util/idmap.h"
#include "util/vec.h"

struct pair {
	uint32_t first, second;
};

struct pairs {
	VEC(struct pair) all; /* by number */
	uint32_t *slots;      /* a pair's number plus one */
	size_t capacity;
};

/* For pairs_number(): adds a pair that is not there yet. */
uint32_t pairs_add(struct pairs *pairs, struct pair pair);

/* The pair's number, which is new if the pair is. */
static inline uint32_t pairs_number(struct pairs *pairs, uint32_t first, uint32_t second)
{
	size_t mask = pairs->capacity - 1;

	for (size_t i = id_hash(id_pair(first, second)); pairs->slots && pairs->slots[i & mask];
	     i++) {
		uint32_t number = pairs->slots[i & mask] - 1;

		if (pairs->all.items[number].first == first &&
		    pairs->all.items[number].second == second)
			return number;
	}
	return pairs_add(pairs, (struct pair){ .first = first, .second = second });
}

void pairs_free(struct pairs *pairs);
