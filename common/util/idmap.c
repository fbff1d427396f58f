#include "util/idmap.h"

#include "util/xalloc.h"

static struct idmap_slot *free_slot(const struct idmap *map, uint64_t key)
{
	size_t i = idmap_home(map, key);

	while (map->slots[i].used)
		i = (i + 1) & (map->capacity - 1);
	return &map->slots[i];
}

static void grow(struct idmap *map)
{
	struct idmap old = *map;

	map->capacity = old.capacity ? 2 * old.capacity : 16;
	map->slots = xzalloc(map->capacity, sizeof(*map->slots));
	idmap_foreach(slot, &old)
		*free_slot(map, slot->key) = *slot;
	free(old.slots);
}

struct idmap_slot *idmap_put(struct idmap *map, uint64_t key)
{
	struct idmap_slot *slot = idmap_find(map, key);

	if (slot)
		return slot;
	if (3 * map->count >= 2 * map->capacity)
		grow(map);
	slot = free_slot(map, key);
	*slot = (struct idmap_slot){ .key = key, .used = true };
	map->count++;
	return slot;
}

void idmap_remove(struct idmap *map, uint64_t key)
{
	struct idmap_slot *gone = idmap_find(map, key);
	size_t mask = map->capacity - 1;

	if (!gone)
		return;
	gone->used = false;
	map->count--;

	/* A gap would hide the keys that probed past it, so place those again. */
	for (size_t i = (gone - map->slots + 1) & mask; map->slots[i].used; i = (i + 1) & mask) {
		struct idmap_slot moved = map->slots[i];

		map->slots[i].used = false;
		*free_slot(map, moved.key) = moved;
	}
}

void idmap_free(struct idmap *map)
{
	free(map->slots);
	*map = (struct idmap){ 0 };
}
