#include "gator-dump/analysis/profile.h"

#include <string.h>

/* A stack's first frame in user space, with the kernel's frames above it, and whose it is. */
struct top {
	struct location frame;
	uint32_t kernel_frames, thread;
};

static uint32_t keep_frames(struct profile *profile, const struct location *frames, size_t count)
{
	return count ? intern_bytes(&profile->callers, frames, count * sizeof(*frames))
		     : INTERN_NONE;
}

static uint32_t *slot_for(const struct profile *profile, const struct tally *wanted)
{
	size_t mask = profile->slot_count - 1, i = id_hash(id_pair(wanted->top, wanted->callers));

	for (; profile->slots[i &= mask]; i++) {
		const struct tally *tally = &profile->tallies.items[profile->slots[i] - 1];

		if (tally->top == wanted->top && tally->callers == wanted->callers)
			break;
	}
	return &profile->slots[i];
}

static void grow_slots(struct profile *profile)
{
	uint32_t number = 0;

	free(profile->slots);
	profile->slot_count = MAX(2 * profile->slot_count, 64);
	profile->slots = xzalloc(profile->slot_count, sizeof(*profile->slots));
	vec_foreach(tally, &profile->tallies)
		*slot_for(profile, tally) = ++number;
}

size_t profile_count(struct profile *profile, const struct thread *thread,
		     const struct event *sample)
{
	const struct location *stack = sample->sample.stack;
	size_t depth = sample->sample.depth, first = 0;

	while (first + 1 < depth && stack[first].image == IMAGE_KERNEL)
		first++;

	struct top top = { .frame = stack[first],
			   .kernel_frames = keep_frames(profile, stack, first),
			   .thread = thread->index };
	struct tally tally = { .thread = thread,
			       .top = intern_bytes(&profile->tops, &top, sizeof(top)),
			       .callers =
				       keep_frames(profile, stack + first + 1, depth - first - 1) };

	if (!profile->scratch)
		profile->scratch = xzalloc(1, sizeof(*profile->scratch));
	if (2 * profile->tallies.count >= profile->slot_count)
		grow_slots(profile);
	uint32_t *slot = slot_for(profile, &tally);

	if (!*slot) {
		vec_push(&profile->tallies, tally);
		*slot = profile->tallies.count;
	}
	profile->tallies.items[*slot - 1].samples++;
	profile->samples++;
	return *slot - 1;
}

static void count_sample(void *self, const struct thread *thread, const struct event *event)
{
	profile_count(self, thread, event);
}

struct observer profile_observer(struct profile *profile, struct dump *dump)
{
	*profile = (struct profile){ .dump = dump };
	return (struct observer){ .self = profile, .sample = count_sample };
}

void profile_free(struct profile *profile)
{
	intern_free(&profile->callers);
	intern_free(&profile->tops);
	vec_free(&profile->tallies);
	free(profile->slots);
	if (profile->scratch)
		vec_free(profile->scratch);
	free(profile->scratch);
}

static void append_frames(const struct profile *profile, uint32_t number)
{
	location_list *frames = profile->scratch;

	if (number == INTERN_NONE)
		return;
	const struct intern_entry *kept = &profile->callers.entries.items[number];
	size_t start = frames->count;

	frames->count += kept->size / sizeof(struct location);
	vec_reserve(frames, frames->count);
	memcpy(frames->items + start, kept->data, kept->size);
}

const struct location *profile_stack(const struct profile *profile, const struct tally *tally,
				     size_t *depth)
{
	const struct top *top = (const void *)intern_get(&profile->tops, tally->top);

	profile->scratch->count = 0;
	append_frames(profile, top->kernel_frames);
	vec_push(profile->scratch, top->frame);
	append_frames(profile, tally->callers);
	*depth = profile->scratch->count;
	return profile->scratch->items;
}

/* The first user frame under the kernel's is where the thread was interrupted, not a return
 * address. */
struct location stack_position(const struct location *stack, size_t i)
{
	bool exact =
		i == 0 || (stack[i - 1].image == IMAGE_KERNEL && stack[i].image != IMAGE_KERNEL);

	return (struct location){ .image = stack[i].image, .offset = stack[i].offset - !exact };
}

void profile_resolve(const struct profile *profile, const struct tally *tally,
		     function_list *functions)
{
	size_t depth;
	const struct location *frames = profile_stack(profile, tally, &depth);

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
		profile_resolve(profile, tally, &functions);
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
