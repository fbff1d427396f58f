#include "gator-dump/analysis/profile.h"

#include <string.h>

size_t profile_count(struct profile *profile, const struct thread *thread,
		     const struct event *sample)
{
	uint32_t stack = intern_bytes(&profile->stacks, sample->sample.stack,
				      sample->sample.depth * sizeof(struct location));
	struct idmap_slot *slot = idmap_put(&profile->tally_by_key, id_pair(thread->index, stack));

	if (!slot->index) {
		vec_push(&profile->tallies, (struct tally){ thread, stack });
		slot->index = profile->tallies.count;
	}
	profile->tallies.items[slot->index - 1].samples++;
	profile->samples++;
	return slot->index - 1;
}

static void count_sample(void *self, const struct thread *thread, const struct event *event)
{
	profile_count(self, thread, event);
}

struct observer profile_observer(struct profile *profile, struct dump *dump)
{
	*profile = (struct profile){ .dump = dump };
	return (struct observer){ profile, .sample = count_sample };
}

void profile_free(struct profile *profile)
{
	intern_free(&profile->stacks);
	vec_free(&profile->tallies);
	idmap_free(&profile->tally_by_key);
}

const struct location *profile_stack(const struct profile *profile, uint32_t stack, size_t *depth)
{
	const struct intern_entry *entry = &profile->stacks.entries.items[stack];

	*depth = entry->size / sizeof(struct location);
	return (const void *)entry->data;
}

/* The first user frame under the kernel's is where the thread was interrupted, not a return
 * address. */
struct location stack_position(const struct location *stack, size_t i)
{
	bool exact =
		i == 0 || (stack[i - 1].image == IMAGE_KERNEL && stack[i].image != IMAGE_KERNEL);

	return (struct location){ stack[i].image, stack[i].offset - !exact };
}

void profile_resolve(const struct profile *profile, uint32_t stack, function_list *functions)
{
	size_t depth;
	const struct location *frames = profile_stack(profile, stack, &depth);

	functions->count = 0;
	for (size_t i = 0; i < depth; i++)
		symbols_resolve(profile->dump->symbols, stack_position(frames, i), i == 0,
				functions);
}

static int compare_counts(const void *first, const void *second)
{
	const struct function_count *a = first, *b = second;

	if (a->self != b->self)
		return COMPARE(b->self, a->self);
	if (a->total != b->total)
		return COMPARE(b->total, a->total);
	int order = strcmp(a->function->name, b->function->name);

	return order ? order : strcmp(a->function->image, b->function->image);
}

void profile_count_functions(const struct profile *profile, bool with_idle, function_counts *counts)
{
	VEC(const struct tally *) last_counted = { 0 };
	function_list functions = { 0 };
	size_t kept = 0;

	vec_foreach(tally, &profile->tallies) {
		if (!with_idle && thread_is_idle(tally->thread))
			continue;
		profile_resolve(profile, tally->stack, &functions);
		vec_foreach(function, &functions) {
			struct function_count *count = vec_at(counts, (*function)->index);
			const struct tally **last = vec_at(&last_counted, (*function)->index);

			count->function = *function;
			count->self += function == functions.items ? tally->samples : 0;
			count->total += *last != tally ? tally->samples : 0;
			*last = tally;
		}
	}
	vec_foreach(count, counts)
		if (count->function)
			counts->items[kept++] = *count;
	counts->count = kept;
	vec_sort(counts, compare_counts);
	vec_free(&last_counted);
	vec_free(&functions);
}
