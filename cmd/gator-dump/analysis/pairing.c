#include "gator-dump/analysis/pairing.h"

#include "util/buffer.h"

#include <limits.h>
#include <string.h>

#define UNPAIRED UINT32_MAX

/*
 * Each round groups the functions that are still unpaired by what it compares. A group with as many
 * on each side is paired off in order of place, since an edit shifts lines but seldom swaps them.
 */
static const struct round {
	int file_components;
	bool by_entry, by_common_name;
	bool merges; /* an uneven group is summed, so that no part of it seems to have appeared */
} rounds[] = {
	{ .file_components = INT_MAX, .by_entry = true },
	{ .file_components = INT_MAX },
	{ .file_components = 2 },
	{ .file_components = 1 },
	{ .file_components = 1, .merges = true },
	{ .file_components = 0 },
	{ .file_components = 0, .by_common_name = true },
};

struct group {
	VEC(struct paired_count *) sides[SIDES];
};

const char *pairing_image(const struct function *function)
{
	return image_is_jit_map(function->path) ? "generated code" : function->image;
}

static uint32_t group_of(struct intern *keys, const struct round *round,
			 const struct function *function)
{
	const char *parts[] = {
		pairing_image(function),
		round->by_common_name ? function->common_name : function->name,
		round->file_components ? function_file_end(function, round->file_components) : "",
	};
	struct buffer key = { 0 };

	array_foreach(part, parts)
		buffer_add(&key, *part, strlen(*part) + 1);
	if (round->by_entry)
		buffer_add(&key, &function->entry, sizeof(function->entry));

	uint32_t number = intern_bytes(keys, key.data, key.size);

	buffer_free(&key);
	return number;
}

static void pair_group(const struct group *group, const struct round *round, uint32_t *pairs)
{
	size_t before = group->sides[BEFORE].count, after = group->sides[AFTER].count;

	if (!before || !after || (before != after && !round->merges))
		return;
	array_foreach(side, group->sides)
		for (size_t i = 0; i < side->count; i++)
			side->items[i]->pair = *pairs + (before == after ? i : 0);
	*pairs += before == after ? before : 1;
}

static void play(const struct round *round, paired_counts *paired, uint32_t *pairs)
{
	VEC(struct group) groups = { 0 };
	struct intern keys = { 0 };

	vec_foreach(entry, paired) {
		if (entry->pair != UNPAIRED)
			continue;
		struct group *group =
			vec_at(&groups, group_of(&keys, round, entry->count->function));

		vec_push(&group->sides[entry->side], entry);
	}
	vec_foreach(group, &groups) {
		pair_group(group, round, pairs);
		vec_free(&group->sides[BEFORE]);
		vec_free(&group->sides[AFTER]);
	}
	vec_free(&groups);
	intern_free(&keys);
}

static int compare_entries(const void *first, const void *second)
{
	const struct paired_count *a = first, *b = second;

	return function_compare_places(a->count->function, b->count->function);
}

void pairing_make(paired_counts *paired, const function_counts counts[SIDES])
{
	uint32_t pairs = 0;

	*paired = (paired_counts){ 0 };
	for (enum side side = BEFORE; side < SIDES; side++)
		vec_foreach(count, &counts[side])
			vec_push(paired, (struct paired_count){
						 .count = count, .side = side, .pair = UNPAIRED });
	vec_sort(paired, compare_entries);
	array_foreach(round, rounds)
		play(round, paired, &pairs);
	vec_foreach(entry, paired)
		if (entry->pair == UNPAIRED)
			entry->pair = pairs++;
}
