#include "gator-dump/html/samples.h"

#include "gator-dump/bytes.h"

/* Beyond so many, the nanoseconds of the samples' times would be a large part of the page. */
#define EXACT_TIMES_MAX 250000

/* A sample that is not kept adds to the last of its thread's that was, so each total is exact. */
static void add_sample(struct page_samples *samples, const struct sample *sample, int64_t weight,
		       uint32_t count)
{
	struct profile *profile = &samples->profile;
	size_t *latest = vec_at(&samples->latest, sample->thread->index);
	struct kept_sample *last = *latest ? &samples->kept.items[*latest - 1] : NULL;

	samples->count += count;
	if (last && (int64_t)last->count + count <= samples->stride) {
		last->weight += weight;
		last->count += count;
		profile_add(profile, sample->thread, profile_tally(profile, last->tally).stack,
			    weight);
		return;
	}
	uint32_t tally = profile_add(profile, sample->thread, sample->stack, weight);

	vec_push(&samples->kept,
		 (struct kept_sample){
			 .time = sample->time, .weight = weight, .tally = tally, .count = count });
	*latest = samples->kept.count;
}

bool page_samples_thin(struct page_samples *samples)
{
	struct page_samples old = *samples;

	if (old.stride >= MIN(old.count, UINT32_MAX / 2))
		return false;

	/* The array is refilled in place, since no sample moves to a later place in it. */
	*samples = (struct page_samples){
		.profile = { .view = old.profile.view, .measure = old.profile.measure },
		.stride = 2 * old.stride,
		.limit = old.limit,
		.kept = { .items = old.kept.items, .capacity = old.kept.capacity }
	};
	for (size_t i = 0; i < old.kept.count; i++) {
		struct kept_sample kept = old.kept.items[i];
		struct tally tally = profile_tally(&old.profile, kept.tally);
		struct sample sample = { .thread = tally.thread,
					 .time = kept.time,
					 .stack = tally.stack };

		add_sample(samples, &sample, kept.weight, kept.count);
	}
	old.kept.items = NULL;
	page_samples_free(&old);
	return true;
}

static void take(struct page_samples *samples, const struct sample *sample, int64_t weight)
{
	add_sample(samples, sample, weight, 1);
	if (samples->kept.count > samples->limit)
		page_samples_thin(samples);
}

static void on_sample(void *self, const struct sample *sample)
{
	take(self, sample, 1);
}

static void on_charge(void *self, const struct charge *charge)
{
	struct page_samples *samples = self;

	if (idmap_find(&samples->profile.measure->charged, charge->counter))
		take(samples, &charge->sample, charge->amount);
}

struct observer page_samples_observer(struct page_samples *samples, const struct view *view,
				      const struct measure *measure, size_t limit)
{
	*samples = (struct page_samples){ .profile = { .view = view, .measure = measure },
					  .stride = 1,
					  .limit = limit };
	if (!measure_is_samples(measure))
		return (struct observer){ .self = samples, .charge = on_charge };
	return (struct observer){ .self = samples, .needs_stacks = true, .sample = on_sample };
}

void page_samples_free(struct page_samples *samples)
{
	profile_free(&samples->profile);
	vec_free(&samples->kept);
	vec_free(&samples->latest);
}

/* Each of the three is a list of its own, which compresses better. */
void page_samples_pack(const struct page_samples *samples, struct buffer *out)
{
	int64_t tick = samples->kept.count > EXACT_TIMES_MAX ? NS_PER_US : 1, last = 0;
	bool has_weights = samples->stride > 1 || !measure_is_samples(samples->profile.measure);

	bytes_add_varint(out, samples->kept.count);
	bytes_add_varint(out, tick);
	vec_foreach(sample, &samples->kept) {
		int64_t ticks = MAX(sample->time / tick, last);

		bytes_add_varint(out, ticks - last);
		last = ticks;
	}
	vec_foreach(sample, &samples->kept)
		bytes_add_varint(out, sample->tally);
	bytes_add_varint(out, has_weights ? samples->kept.count : 0);
	for (size_t i = 0; has_weights && i < samples->kept.count; i++)
		bytes_add_varint(out, MAX(samples->kept.items[i].weight, 0));
}
