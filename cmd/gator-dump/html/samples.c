#include "gator-dump/html/samples.h"

#include "gator-dump/bytes.h"

#define SAMPLES_MAX     1500000
#define STACKS_SIZE_MAX (4 * MIB)

/*
 * How many samples the thread's next one stands for: all of its group if it is the middle one, and
 * otherwise none. The last group may be short, so each thread's total is exact.
 */
static int64_t next_weight(struct thread_samples *thread, int64_t stride)
{
	int64_t place = thread->seen % stride;
	int64_t size = MIN(stride, thread->total - (thread->seen - place));

	thread->seen++;
	return place == size / 2 ? size : 0;
}

static void on_sample(void *self, const struct thread *thread, const struct event *event)
{
	struct page_samples *samples = self;
	int64_t time_us = MAX(event->time / NS_PER_US, samples->last_us);
	int64_t weight = next_weight(vec_at(&samples->threads, thread->index), samples->stride);

	if (weight <= 0)
		return;
	bytes_add_varint(&samples->times, time_us - samples->last_us);
	bytes_add_varint(&samples->times, profile_count(&samples->profile, thread, event));
	if (samples->stride > 1)
		bytes_add_varint(&samples->times, weight);
	samples->last_us = time_us;
}

/* Frames count from 1, and stacks that begin alike share them. Returns the leaf's. */
static size_t add_frames(struct page_samples *samples, struct idmap *frames, struct buffer *out,
			 const struct tally *tally)
{
	size_t depth, parent = 0;
	const struct location *stack = profile_stack(&samples->profile, tally, &depth);

	for (size_t i = depth; i-- > 0;) {
		uint32_t position =
			positions_add(&samples->positions, stack_position(stack, i), i == 0);
		struct idmap_slot *slot = idmap_put(frames, id_pair(parent, position));

		if (!slot->index) {
			slot->index = frames->count;
			bytes_add_varint(out, slot->index - parent);
			bytes_add_varint(out, position);
		}
		parent = slot->index;
	}
	return parent;
}

static void pack_stacks(struct page_samples *samples)
{
	struct buffer frame_list = { 0 }, tally_list = { 0 };
	struct idmap frames = { 0 };

	bytes_add_varint(&tally_list, samples->profile.tallies.count);
	vec_foreach(tally, &samples->profile.tallies) {
		bytes_add_varint(&tally_list, tally->thread->index);
		bytes_add_varint(&tally_list, add_frames(samples, &frames, &frame_list, tally));
	}
	bytes_add_varint(&samples->stacks, frames.count);
	buffer_add(&samples->stacks, frame_list.data, frame_list.size);
	buffer_add(&samples->stacks, tally_list.data, tally_list.size);
	buffer_free(&frame_list);
	buffer_free(&tally_list);
	idmap_free(&frames);
}

void page_samples_gather(struct page_samples *samples, const struct usage *usage)
{
	struct dump *dump = usage->dump;

	for (int64_t stride = MAX(usage->samples - 1, 0) / SAMPLES_MAX + 1;;) {
		*samples = (struct page_samples){ .profile = { .dump = dump },
						  .positions = { .symbols = dump->symbols },
						  .stride = stride };
		vec_foreach(row, &usage->threads)
			vec_at(&samples->threads, row->thread->index)->total = row->samples;
		replay_for(dump, (struct observer){ .self = samples, .sample = on_sample });
		pack_stacks(samples);
		if (samples->stacks.size <= STACKS_SIZE_MAX || stride >= usage->samples)
			return;
		stride *= (int64_t)(samples->stacks.size / STACKS_SIZE_MAX) + 1;
		page_samples_free(samples);
	}
}

void page_samples_free(struct page_samples *samples)
{
	profile_free(&samples->profile);
	positions_free(&samples->positions);
	vec_free(&samples->threads);
	buffer_free(&samples->times);
	buffer_free(&samples->stacks);
}

void page_samples_pack(struct page_samples *samples, struct buffer *out)
{
	bytes_add_varint(out, intern_count(&samples->positions.table));
	for (uint32_t i = 0; i < intern_count(&samples->positions.table); i++) {
		const function_list *functions = positions_functions(&samples->positions, i);

		bytes_add_varint(out, functions->count);
		vec_foreach(function, functions)
			bytes_add_varint(out, (*function)->index);
	}
	buffer_add(out, samples->stacks.data, samples->stacks.size);
	bytes_add_varint(out, samples->profile.samples);
	buffer_add(out, samples->times.data, samples->times.size);
}
