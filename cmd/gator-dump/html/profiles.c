#include "gator-dump/html/profiles.h"

#include "gator-dump/analysis/places.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/bytes.h"
#include "gator-dump/json.h"

#define SAMPLES_MAX     1500000
#define CHARGES_MAX     500000 /* of all the counters together */
#define STACKS_SIZE_MAX (4 * MIB)

void page_profiles_begin(struct page_profiles *profiles, struct view *view, struct symbols *symbols,
			 observer_list *observers)
{
	*profiles = (struct page_profiles){ .view = view,
					    .times.view = view,
					    .positions.symbols = symbols };
	vec_push(&profiles->measures, MEASURE_SAMPLES);
	measures_add_charged(&profiles->measures, view->facts);

	size_t count = profiles->measures.count;

	vec_at(&profiles->samples, count - 1);
	for (size_t i = 0; i < count; i++)
		vec_push(observers,
			 page_samples_observer(&profiles->samples.items[i], view,
					       &profiles->measures.items[i],
					       i ? CHARGES_MAX / (count - 1) : SAMPLES_MAX));
}

void page_profiles_free(struct page_profiles *profiles)
{
	vec_foreach(samples, &profiles->samples)
		page_samples_free(samples);
	vec_free(&profiles->samples);
	measures_free(&profiles->measures);
	profile_free(&profiles->times);
	positions_free(&profiles->positions);
}

/* Packs the frames that are in use, and returns their new numbers, from 1. To be freed. */
static uint32_t *pack_frames(struct page_profiles *profiles, struct buffer *out)
{
	const struct stacks *stacks = &profiles->view->stacks;
	frame_uses uses = { 0 };
	uint32_t used = 0;

	vec_foreach(samples, &profiles->samples)
		profile_find_frames(&samples->profile, &uses);
	profile_find_frames(&profiles->times, &uses);

	uint32_t *numbers = xzalloc(uses.count + 1, sizeof(*numbers));

	for (uint32_t frame = 1; frame < uses.count; frame++)
		if (uses.items[frame] != FRAME_UNUSED)
			numbers[frame] = ++used;
	bytes_add_varint(out, used);
	for (uint32_t frame = 1; frame < uses.count; frame++)
		if (numbers[frame])
			bytes_add_varint(out,
					 numbers[frame] - numbers[stack_caller(stacks, frame)]);
	for (uint32_t frame = 1; frame < uses.count; frame++)
		if (numbers[frame])
			bytes_add_varint(out, positions_add(&profiles->positions,
							    stack_location(stacks, frame),
							    uses.items[frame] == FRAME_IS_LEAF));
	vec_free(&uses);
	return numbers;
}

/* A new tally mostly has a new frame, so each is given by its step from the last. */
static void pack_tallies(const struct profile *profile, const uint32_t *numbers, struct buffer *out)
{
	int64_t last = 0;

	bytes_add_varint(out, profile_tally_count(profile));
	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct tally tally = profile_tally(profile, i);

		bytes_add_varint(out, tally.thread->index);
		bytes_add_signed(out, numbers[tally.stack] - last);
		last = numbers[tally.stack];
	}
}

/* For each tally of time, the frame and the function whose own that time is. */
static void pack_places(struct page_profiles *profiles, const uint32_t *numbers, struct buffer *out)
{
	struct places places = { .stacks = &profiles->view->stacks,
				 .symbols = profiles->positions.symbols };

	for (size_t i = 0; i < profile_tally_count(&profiles->times); i++) {
		struct place place =
			place_of_self(&places, profile_tally(&profiles->times, i).stack);

		bytes_add_varint(out, numbers[place.frame]);
		bytes_add_varint(out, place.function->index);
	}
	places_free(&places);
}

static void pack_stacks(struct page_profiles *profiles, struct buffer *out)
{
	uint32_t *numbers = pack_frames(profiles, out);

	pack_tallies(&profiles->times, numbers, out);
	pack_places(profiles, numbers, out);
	bytes_add_varint(out, profiles->samples.count);
	vec_foreach(samples, &profiles->samples)
		pack_tallies(&samples->profile, numbers, out);
	free(numbers);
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

static bool thin_largest(struct page_profiles *profiles)
{
	struct page_samples *largest = profiles->samples.items;

	vec_foreach(samples, &profiles->samples)
		if (profile_tally_count(&samples->profile) > profile_tally_count(&largest->profile))
			largest = samples;

	/* The stacks of waits cannot be thinned, so the samples must not pay for them. */
	return profile_tally_count(&largest->profile) > profile_tally_count(&profiles->times) &&
	       page_samples_thin(largest);
}

void page_profiles_pack(struct page_profiles *profiles, struct buffer *out)
{
	struct buffer stacks = { 0 };

	pack_stacks(profiles, &stacks);
	while (stacks.size > STACKS_SIZE_MAX && thin_largest(profiles)) {
		stacks.size = 0;
		pack_stacks(profiles, &stacks);
	}
	pack_positions(&profiles->positions, out);
	buffer_add(out, stacks.data, stacks.size);
	vec_foreach(samples, &profiles->samples)
		page_samples_pack(samples, out);
	buffer_free(&stacks);
}

int64_t page_profiles_stride(const struct page_profiles *profiles)
{
	int64_t stride = 1;

	vec_foreach(samples, &profiles->samples)
		stride = MAX(stride, samples->stride);
	return stride;
}

/* `samples` says which of the packed lists it uses, or is -1. */
static void add_measure(struct buffer *json, const struct measure *measure, int64_t samples)
{
	char *name = measure_short_name(measure);
	char *title = measure->counter ? counter_label(measure->counter, NO_CORE, NULL) : NULL;

	json_open(json, NULL, '{');
	json_text(json, "name", name);
	json_text(json, "title", title ? title : name);
	json_text(json, "units", measure_units(measure));
	json_text(json, "counter", measure->counter ? measure->counter->name : NULL);
	json_boolean(json, "isTime", measure->time);
	json_integer(json, "samples", samples);
	json_integer(json, "scale", MAX(measure->per_sample, 1));
	json_close(json, '}');
	free(title);
	free(name);
}

/* Where a counter triggered the samples, they can stand for its events too. */
static void add_trigger(struct buffer *json, const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters) {
		struct measure measure;
		struct error error;

		if (!counter->count || measure_find(&measure, facts, counter->name, &error) < 0)
			continue;
		if (measure.per_sample)
			add_measure(json, &measure, 0);
		measure_free(&measure);
		return;
	}
}

void page_profiles_describe(const struct page_profiles *profiles, struct buffer *json)
{
	char *chosen = measure_short_name(&profiles->view->measure);

	json_open(json, "measures", '[');
	for (size_t i = 0; i < profiles->samples.count; i++)
		if (profiles->samples.items[i].count)
			add_measure(json, &profiles->measures.items[i], (int64_t)i);
	if (profiles->samples.items[0].count)
		add_trigger(json, profiles->view->facts);
	if (profile_tally_count(&profiles->times)) {
		add_measure(json, &(struct measure){ .time = TIME_OFF_CPU }, -1);
		add_measure(json, &(struct measure){ .time = TIME_WALL },
			    profiles->view->facts->sample_rate ? 0 : -1);
	}
	json_close(json, ']');
	json_text(json, "measure", chosen);
	free(chosen);
}
