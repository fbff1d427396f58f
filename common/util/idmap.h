/*
 * A hash map from 64-bit numbers to an index or a pointer. A zeroed one is empty. It does not own
 * what its pointers point to.
 */
#pragma once

#include "util/base.h"

struct idmap_slot {
	uint64_t key;
	union {
		size_t index;
		void *pointer;
	};
	bool used;
};

struct idmap {
	struct idmap_slot *slots;
	size_t count, capacity;
};

static inline uint64_t id_pair(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

static inline uint32_t id_hash(uint64_t key)
{
	return (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static inline size_t idmap_home(const struct idmap *map, uint64_t key)
{
	return id_hash(key) & (map->capacity - 1);
}

/* Returns NULL if the key is absent. A slot is valid until a key is added or removed. */
static inline struct idmap_slot *idmap_find(const struct idmap *map, uint64_t key)
{
	if (!map->count)
		return NULL;
	for (size_t i = idmap_home(map, key); map->slots[i].used; i = (i + 1) & (map->capacity - 1))
		if (map->slots[i].key == key)
			return &map->slots[i];
	return NULL;
}

static inline void *idmap_get(const struct idmap *map, uint64_t key)
{
	struct idmap_slot *slot = idmap_find(map, key);

	return slot ? slot->pointer : NULL;
}

/* Finds the key's slot, or adds one whose value is zero. */
__attribute__((returns_nonnull)) struct idmap_slot *idmap_put(struct idmap *map, uint64_t key);
void idmap_remove(struct idmap *map, uint64_t key);
void idmap_free(struct idmap *map);

/* Numbers keys from 0, in order of arrival. Nothing else may add to the map, or remove from it. */
static inline size_t idmap_number(struct idmap *map, uint64_t key)
{
	struct idmap_slot *slot = idmap_find(map, key);

	if (!slot) {
		slot = idmap_put(map, key);
		slot->index = map->count - 1;
	}
	return slot->index;
}

#define idmap_foreach(slot, map)                                    \
	for (struct idmap_slot *slot = (map)->slots;                \
	     slot && slot < (map)->slots + (map)->capacity; slot++) \
		if (slot->used)
