#include "util/intern.h"

#include "util/hash.h"

static uint32_t *probe(const struct intern *table, const void *data, size_t size, uint32_t hash)
{
	size_t mask = table->capacity - 1, i;

	for (i = hash & mask; table->slots[i]; i = (i + 1) & mask) {
		const struct intern_entry *entry = &table->entries.items[table->slots[i] - 1];

		if (entry->hash == hash && entry->size == size &&
		    (!size || memcmp(entry->data, data, size) == 0))
			break;
	}
	return &table->slots[i];
}

static void grow(struct intern *table)
{
	uint32_t number = 0;

	free(table->slots);
	table->capacity = table->capacity ? 2 * table->capacity : 64;
	table->slots = xzalloc(table->capacity, sizeof(*table->slots));
	vec_foreach(entry, &table->entries)
		*probe(table, entry->data, entry->size, entry->hash) = ++number;
}

uint32_t intern_bytes(struct intern *table, const void *data, size_t size)
{
	uint32_t hash = hash_bytes(data, size);

	if (2 * table->entries.count >= table->capacity)
		grow(table);
	uint32_t *slot = probe(table, data, size, hash);

	if (!*slot) {
		struct intern_entry entry = { .data = pool_copy(&table->pool, data, size),
					      .size = size,
					      .hash = hash };

		vec_push(&table->entries, entry);
		*slot = table->entries.count;
	}
	return *slot - 1;
}

uint32_t intern_text(struct intern *table, const char *text)
{
	return intern_bytes(table, text, strlen(text));
}

uint32_t intern_find(const struct intern *table, const void *data, size_t size)
{
	return table->capacity ? *probe(table, data, size, hash_bytes(data, size)) - 1
			       : INTERN_NONE;
}

void intern_free(struct intern *table)
{
	vec_free(&table->entries);
	free(table->slots);
	pool_free(&table->pool);
	*table = (struct intern){ 0 };
}
