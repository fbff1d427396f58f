/*
 * Numbers distinct byte strings from 0, in order of arrival. A zeroed table is empty. It keeps its
 * own copy of each string, which stays in place until the table is freed.
 */
#pragma once

#include "util/pool.h"
#include "util/vec.h"

#define INTERN_NONE UINT32_MAX

struct intern_entry {
	const char *data; /* as pool_copy() returns it */
	uint32_t size, hash;
};

struct intern {
	VEC(struct intern_entry) entries;
	uint32_t *slots; /* an entry's number plus one */
	size_t capacity;
	struct pool pool;
};

uint32_t intern_bytes(struct intern *table, const void *data, size_t size);
uint32_t intern_text(struct intern *table, const char *text);

/* INTERN_NONE if the bytes are not in the table. */
uint32_t intern_find(const struct intern *table, const void *data, size_t size);

static inline const char *intern_get(const struct intern *table, uint32_t id)
{
	return table->entries.items[id].data;
}

static inline size_t intern_count(const struct intern *table)
{
	return table->entries.count;
}

void intern_free(struct intern *table);
