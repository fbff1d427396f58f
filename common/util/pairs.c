#include "util/pairs.h"

static void place(struct pairs *pairs, uint32_t number)
{
	const struct pair *pair = &pairs->all.items[number];
	size_t mask = pairs->capacity - 1, i = id_hash(id_pair(pair->first, pair->second));

	while (pairs->slots[i & mask])
		i++;
	pairs->slots[i & mask] = number + 1;
}

static void grow(struct pairs *pairs)
{
	free(pairs->slots);
	pairs->capacity = pairs->capacity ? 2 * pairs->capacity : 64;
	pairs->slots = xzalloc(pairs->capacity, sizeof(*pairs->slots));
	for (uint32_t number = 0; number < pairs->all.count; number++)
		place(pairs, number);
}

uint32_t pairs_add(struct pairs *pairs, struct pair pair)
{
	uint32_t number = pairs->all.count;

	if (2 * pairs->all.count >= pairs->capacity)
		grow(pairs);
	vec_push(&pairs->all, pair);
	place(pairs, number);
	return number;
}

void pairs_free(struct pairs *pairs)
{
	vec_free(&pairs->all);
	free(pairs->slots);
	*pairs = (struct pairs){ 0 };
}
