#include "gator-dump/analysis/call-paths.h"

#include "gator-dump/analysis/places.h"

#include <string.h>

static uint32_t pack_frame(const struct function *function, bool is_inlined)
{
	return function->index << 1 | is_inlined;
}

/* Returns each frame's path, by number. To be freed. */
static uint32_t *resolve_frames(struct call_paths *paths, const struct profile *profile,
				struct symbols *symbols)
{
	const struct stacks *stacks = &profile->view->stacks;
	function_list functions = { 0 };
	frame_uses uses = { 0 };

	profile_find_frames(profile, &uses);

	uint32_t *path_of = xzalloc(uses.count, sizeof(*path_of));

	for (uint32_t frame = 1; frame < uses.count; frame++) {
		if (uses.items[frame] == FRAME_UNUSED)
			continue;
		uint32_t path = path_of[stack_caller(stacks, frame)];

		symbols_resolve(symbols, stack_location(stacks, frame),
				uses.items[frame] == FRAME_IS_LEAF, &functions);
		for (size_t i = functions.count; i-- > 0;)
			path = pairs_number(
				       &paths->steps, path,
				       pack_frame(functions.items[i], i + 1 < functions.count)) +
			       1;
		path_of[frame] = path;
	}
	vec_free(&functions);
	vec_free(&uses);
	return path_of;
}

void call_paths_build(struct call_paths *paths, const struct profile *profile,
		      struct symbols *symbols)
{
	struct pairs numbers = { 0 };

	*paths = (struct call_paths){ .symbols = symbols, .total = profile->total };

	uint32_t *path_of = resolve_frames(paths, profile, symbols);

	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct tally tally = profile_tally(profile, i);
		uint32_t path = path_of[tally.stack];
		struct path_tally *sum =
			vec_at(&paths->tallies, pairs_number(&numbers, path, tally.thread->index));

		sum->thread = tally.thread;
		sum->path = path;
		sum->weight += tally.weight;
	}
	pairs_free(&numbers);
	free(path_of);
}

void call_paths_free(struct call_paths *paths)
{
	pairs_free(&paths->steps);
	vec_free(&paths->tallies);
}

struct path_frame call_paths_innermost(const struct call_paths *paths, uint32_t path)
{
	uint32_t packed = paths->steps.all.items[path - 1].second;

	return (struct path_frame){ .function =
					    symbols_functions(paths->symbols)->items[packed >> 1],
				    .is_inlined = packed & 1 };
}

void call_paths_list(const struct call_paths *paths, uint32_t path, path_frames *frames)
{
	frames->count = 0;
	for (; path != EMPTY_PATH; path = call_paths_caller(paths, path))
		vec_push(frames, call_paths_innermost(paths, path));
}

static int compare_counts(const void *first, const void *second)
{
	const struct function_count *a = first, *b = second;

	if (a->self != b->self)
		return COMPARE(b->self, a->self);
	if (a->total != b->total)
		return COMPARE(b->total, a->total);
	int order = strcmp(a->function->name, b->function->name);

	return order ? order : function_compare_places(a->function, b->function);
}

static const struct path_frame *frame_for_self(struct places *places, const path_frames *frames)
{
	struct place_search search = { .places = places };

	if (!frames->count || !function_is_note(frames->items[0].function))
		return frames->items;
	for (size_t i = 0; i < frames->count; i++)
		if (place_search_offer(&search, frames->items[i].function))
			break;
	return &frames->items[search.best];
}

/* `counts` is by the function's index, with gaps. */
static void add_up_functions(const struct call_paths *paths, bool with_idle,
			     function_counts *counts)
{
	VEC(const struct path_tally *) last_counted = { 0 };
	struct places places = { 0 };
	path_frames frames = { 0 };

	vec_foreach(tally, &paths->tallies) {
		if (!with_idle && thread_is_idle(tally->thread))
			continue;
		call_paths_list(paths, tally->path, &frames);

		const struct path_frame *own = frame_for_self(&places, &frames);

		vec_foreach(frame, &frames) {
			struct function_count *count = vec_at(counts, frame->function->index);
			const struct path_tally **last =
				vec_at(&last_counted, frame->function->index);

			count->function = frame->function;
			count->inlining |= inlining_of(frame);
			if (frame == own)
				count->self += tally->weight;
			if (*last != tally)
				count->total += tally->weight;
			*last = tally;
		}
	}
	places_free(&places);
	vec_free(&last_counted);
	vec_free(&frames);
}

void profile_count_functions(const struct profile *profile, struct symbols *symbols, bool with_idle,
			     function_counts *counts)
{
	struct call_paths paths;
	size_t kept = 0;

	*counts = (function_counts){ 0 };
	call_paths_build(&paths, profile, symbols);
	add_up_functions(&paths, with_idle, counts);
	call_paths_free(&paths);
	vec_foreach(count, counts)
		if (count->function)
			counts->items[kept++] = *count;
	counts->count = kept;
	vec_sort(counts, compare_counts);
}
