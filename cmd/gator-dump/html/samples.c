#include "gator-dump/html/samples.h"

#include "gator-dump/bytes.h"

#define SAMPLES_MAX     1500000
#define STACKS_SIZE_MAX (4 * MIB)

/* A sample that is not kept adds to the last of its thread's that was, so each total is exact. */
static void add_sample(struct page_samples *samples, const struct sample *sample, uint32_t weight)
{
	struct profile *profile = &samples->profile;
	size_t *latest = vec_at(&samples->latest, sample->thread->index);
	struct kept_sample *last = *latest ? &samples->kept.items[*latest - 1] : NULL;

	if (last && (int64_t)last->weight + weight <= samples->stride) {
		last->weight += weight;
		profile_add(profile, sample->thread, profile_tally(profile, last->tally).stack,
			    weight);
		return;
	}
	vec_push(&samples->kept, (struct kept_sample){ .time = sample->time,
						       .tally = profile_add(profile, sample->thread,
									    sample->stack, weight),
						       .weight = weight });
	*latest = samples->kept.count;
}

/* Keeps every other sample of each thread. Returns false if that can gain nothing more. */
static bool thin(struct page_samples *samples)
{
	struct page_samples old = *samples;

	if (old.stride >= MIN(old.profile.total, UINT32_MAX / 2))
		return false;

	/* The array is refilled in place, since no sample moves to a later place in it. */
	*samples = (struct page_samples){ .profile.view = old.profile.view,
					  .positions.symbols = old.positions.symbols,
					  .stride = 2 * old.stride,
					  .kept = { .items = old.kept.items,
						    .capacity = old.kept.capacity } };
	for (size_t i = 0; i < old.kept.count; i++) {
		struct kept_sample kept = old.kept.items[i];
		struct tally tally = profile_tally(&old.profile, kept.tally);
		struct sample sample = { .thread = tally.thread,
					 .time = kept.time,
					 .stack = tally.stack };

		add_sample(samples, &sample, kept.weight);
	}
	old.kept.items = NULL;
	page_samples_free(&old);
	return true;
}

static void on_sample(void *self, const struct sample *sample)
{
	struct page_samples *samples = self;

	add_sample(samples, sample, 1);
	if (samples->kept.count > SAMPLES_MAX)
		thin(samples);
}

struct observer page_samples_observer(struct page_samples *samples, const struct view *view,
				      struct symbols *symbols)
{
	*samples = (struct page_samples){ .profile.view = view,
					  .positions.symbols = symbols,
					  .stride = 1 };
	return (struct observer){ .self = samples, .needs_stacks = true, .sample = on_sample };
}

void page_samples_free(struct page_samples *samples)
{
	profile_free(&samples->profile);
	positions_free(&samples->positions);
	vec_free(&samples->kept);
	vec_free(&samples->latest);
}

/* The frames that are in use, numbered afresh from 1, and then the tallies. */
static void pack_stacks(struct page_samples *samples, struct buffer *out)
{
	const struct profile *profile = &samples->profile;
	const struct stacks *stacks = &profile->view->stacks;
	uint32_t used = 0;
	frame_uses uses;

	profile_find_frames(profile, &uses);

	uint32_t *numbers = xzalloc(uses.count, sizeof(*numbers));

	for (uint32_t frame = 1; frame < uses.count; frame++)
		if (uses.items[frame] != FRAME_UNUSED)
			numbers[frame] = ++used;
	bytes_add_varint(out, used);
	for (uint32_t frame = 1; frame < uses.count; frame++) {
		if (uses.items[frame] == FRAME_UNUSED)
			continue;
		bytes_add_varint(out, numbers[frame] - numbers[stack_caller(stacks, frame)]);
		bytes_add_varint(out,
				 positions_add(&samples->positions, stack_location(stacks, frame),
					       uses.items[frame] == FRAME_IS_LEAF));
	}
	bytes_add_varint(out, profile_tally_count(profile));
	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct tally tally = profile_tally(profile, i);

		bytes_add_varint(out, tally.thread->index);
		bytes_add_varint(out, numbers[tally.stack]);
	}
	free(numbers);
	vec_free(&uses);
}

static void pack_positions(struct positions *positions, struct buffer *out)
{
	bytes_add_varint(out, intern_count(&positions->table));
	for (uint32_t i = 0; i < intern_count(&positions->table); i++) {
		const function_list *functions = positions_functions(positions, i);

		bytes_add_varint(out, functions->count);
		vec_foreach(function, functions)
			bytes_add_varint(out, (*function)->index);
	}
}

/* For each sample: microseconds since the last, its tally and, given a stride, its weight. */
static void pack_times(const struct page_samples *samples, struct buffer *out)
{
	int64_t last_us = 0;

	bytes_add_varint(out, samples->kept.count);
	vec_foreach(sample, &samples->kept) {
		int64_t time_us = MAX(sample->time / NS_PER_US, last_us);

		bytes_add_varint(out, time_us - last_us);
		bytes_add_varint(out, sample->tally);
		if (samples->stride > 1)
			bytes_add_varint(out, sample->weight);
		last_us = time_us;
	}
}

void page_samples_pack(struct page_samples *samples, struct buffer *out)
{
	struct buffer stacks = { 0 };

	pack_stacks(samples, &stacks);
	while (stacks.size > STACKS_SIZE_MAX && thin(samples)) {
		stacks.size = 0;
		pack_stacks(samples, &stacks);
	}
	pack_positions(&samples->positions, out);
	buffer_add(out, stacks.data, stacks.size);
	pack_times(samples, out);
	buffer_free(&stacks);
}
