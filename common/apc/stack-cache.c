#include "apc/stack-cache.h"

#define RECORDS_MAX (6 * MIB)
#define CACHE_LINE  64

struct record {
	struct known_stack known;
	uint32_t size;
	char packed[];
};

static uint32_t next_slot(uint32_t slot)
{
	return (slot + 1) % STACK_CACHE_SLOTS;
}

const struct known_stack *stack_cache_find(const struct stack_cache *cache,
					   const struct stack_key *key)
{
	for (uint32_t slot = key->slot; cache->count && cache->slots[slot];
	     slot = next_slot(slot)) {
		const struct record *record =
			(const void *)(cache->records.data + cache->slots[slot] - 1);

		if (record->size == key->packed.size &&
		    memcmp(record->packed, key->packed.data, record->size) == 0)
			return &record->known;
	}
	return NULL;
}

void stack_cache_add(struct stack_cache *cache, const struct stack_key *key,
		     const struct known_stack *known)
{
	size_t spare = _Alignof(struct record) - 1;
	size_t size = (sizeof(struct record) + key->packed.size + spare) & ~spare;
	uint32_t slot = key->slot;

	if (cache->count == STACK_CACHE_SLOTS / 2 || cache->records.size > RECORDS_MAX)
		stack_cache_free(cache);
	if (!cache->slots)
		cache->slots = xzalloc(STACK_CACHE_SLOTS, sizeof(*cache->slots));
	while (cache->slots[slot])
		slot = next_slot(slot);

	struct record *record = (void *)buffer_reserve(&cache->records, size);

	*record = (struct record){ .known = *known, .size = key->packed.size };
	memcpy(record->packed, key->packed.data, key->packed.size);
	cache->slots[slot] = cache->records.size + 1;
	cache->records.size += size;
	cache->count++;
}

void stack_cache_free(struct stack_cache *cache)
{
	free(cache->slots);
	buffer_free(&cache->records);
	*cache = (struct stack_cache){ 0 };
}

void stack_cache_prefetch(const struct stack_cache *cache, const struct stack_key *keys,
			  size_t count)
{
	for (size_t i = 0; cache->count && i < count; i++) {
		uintptr_t record = (uintptr_t)cache->records.data + cache->slots[keys[i].slot];

		__builtin_prefetch((const void *)record);
		__builtin_prefetch((const void *)(record + CACHE_LINE));
		__builtin_prefetch(
			(const void *)(record + sizeof(struct record) + keys[i].packed.size));
	}
}
