#include "gator-dump/analysis/positions.h"

uint32_t positions_add(struct positions *positions, struct location position, bool is_leaf)
{
	size_t known = intern_count(&positions->table);
	uint32_t number = intern_bytes(&positions->table, &position, sizeof(position));

	if (number < known)
		return number;
	symbols_resolve(positions->symbols, position, is_leaf, &positions->scratch);
	vec_foreach(function, &positions->scratch) {
		struct occurrences *seen = vec_at(&positions->by_function, (*function)->index);

		seen->function = *function;
		vec_push(&seen->locations, position);
	}
	return number;
}

void positions_gather(struct positions *positions, const struct profile *profile,
		      struct symbols *symbols)
{
	frame_uses uses = { 0 };

	*positions = (struct positions){ .symbols = symbols };
	profile_find_frames(profile, &uses);
	for (uint32_t frame = 1; frame < uses.count; frame++)
		if (uses.items[frame] != FRAME_UNUSED)
			positions_add(positions, stack_location(&profile->view->stacks, frame),
				      uses.items[frame] == FRAME_IS_LEAF);
	vec_free(&uses);
}

const function_list *positions_functions(struct positions *positions, uint32_t number)
{
	symbols_resolve(positions->symbols, positions_get(positions, number), false,
			&positions->scratch);
	return &positions->scratch;
}

void positions_free(struct positions *positions)
{
	vec_foreach(seen, &positions->by_function)
		vec_free(&seen->locations);
	vec_free(&positions->by_function);
	vec_free(&positions->scratch);
	intern_free(&positions->table);
}
