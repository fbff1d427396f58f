#include "gator-dump/analysis/profile.h"

static inline uint32_t add(struct profile *profile, struct pair key, int64_t weight)
{
	uint32_t number = pairs_number(&profile->tallies, key.first, key.second);

	*vec_at(&profile->weights, number) += weight;
	profile->total += weight;
	return number;
}

uint32_t profile_add(struct profile *profile, const struct thread *thread, uint32_t stack,
		     int64_t weight)
{
	return add(profile, (struct pair){ .first = stack, .second = thread->index }, weight);
}

static void count_batch(void *self)
{
	struct profile *profile = self;

	for (size_t i = 0; i < profile->batched; i++)
		add(profile, profile->batch[i], profile->measure->per_sample);
	profile->batched = 0;
}

static void count_sample(void *self, const struct sample *sample)
{
	struct profile *profile = self;

	profile->batch[profile->batched++] =
		(struct pair){ .first = sample->stack, .second = sample->thread->index };
	if (profile->batched == PROFILE_BATCH)
		count_batch(profile);
}

static void count_charge(void *self, const struct charge *charge)
{
	struct profile *profile = self;

	if (!idmap_find(&profile->measure->charged, charge->counter))
		return;
	profile_add(profile, charge->sample.thread, charge->sample.stack, charge->amount);
	profile->squares += (double)charge->amount * (double)charge->amount;
}

struct observer profile_observer_by(struct profile *profile, struct view *view,
				    const struct measure *measure)
{
	*profile = (struct profile){ .view = view, .measure = measure };
	if (measure->time)
		return profile_time_observer(profile, view);
	if (!measure->per_sample)
		return (struct observer){ .self = profile, .charge = count_charge };
	return (struct observer){
		.self = profile, .needs_stacks = true, .sample = count_sample, .end = count_batch
	};
}

void profile_free(struct profile *profile)
{
	pairs_free(&profile->tallies);
	vec_free(&profile->weights);
}

double profile_grain(const struct profile *profile)
{
	if (profile->measure->per_sample)
		return (double)profile->measure->per_sample;

	/* Waits are measured and not sampled, but no two runs wait quite alike. */
	if (profile->measure->time)
		return NS_PER_MS;
	return profile->total ? profile->squares / (double)profile->total : 1;
}

void profile_find_frames(const struct profile *profile, frame_uses *uses)
{
	const struct stacks *stacks = &profile->view->stacks;

	vec_foreach(tally, &profile->tallies.all)
		*vec_at(uses, tally->first) = FRAME_IS_LEAF;

	/* A caller's number is lower than its callee's, so one sweep downwards reaches them all. */
	for (size_t frame = uses->count; frame-- > 1;) {
		uint8_t *caller = &uses->items[stack_caller(stacks, frame)];

		if (uses->items[frame] && !*caller)
			*caller = FRAME_CALLS;
	}
}
