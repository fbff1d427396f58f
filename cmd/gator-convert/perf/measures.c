#include "gator-convert/perf/measures.h"

#include "machine/probe.h"
#include "unwind/frame.h"
#include "util/slice.h"

#define GENERIC_EVENTS "Perf_Hardware_cnt"
#define GENERIC_CYCLES "Perf_Hardware_ccnt"

/* The architecture's code, and the one that the Armv7 driver takes for the cycle counter. */
#define ARM_CYCLES   0x11
#define ARMV7_CYCLES 0xff

/* Samples mislead if their periods vary so much that they are worth fewer than this share. */
#define EVEN_SHARE 0.8

/* What is known of an event while the counters are chosen. */
struct candidate {
	const struct recorded_event *event;
	const struct catalogue_event *known; /* or NULL */
	bool is_clock, is_cycles, has_samples;
};

void measures_free(struct measures *measures)
{
	catalogue_free(&measures->catalogue);
	vec_free(&measures->uses);
	intern_free(&measures->readers);
	vec_free(&measures->last_readings);
	vec_free(&measures->amounts);
}

static bool has_arm_code(const struct recording *recording, const struct perf_event_attr *attr)
{
	const char *pmu = idmap_get(&recording->pmu_names, attr->type);

	if (attr->type == PERF_TYPE_RAW)
		return machine_is_arm(recording_machine(recording));
	return pmu && slice_starts_with(slice_of(pmu), "armv");
}

/* The upper half of a generic event's config says which cluster counts it. */
static const struct catalogue_event *look_up(const struct measures *measures,
					     const struct perf_event_attr *attr)
{
	const struct catalogue *catalogue = &measures->catalogue;
	bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	bool is_arm = has_arm_code(measures->recording, attr);
	int64_t code = is_generic ? (int64_t)id_pair(attr->type, (uint32_t)attr->config)
				  : (int64_t)MIN(attr->config, INT64_MAX);

	if (attr->type == PERF_TYPE_SOFTWARE && machine_software_counter(attr->config))
		return catalogue_find(catalogue, machine_software_counter(attr->config),
				      NO_EVENT_CODE);
	if ((is_generic && code == PERF_COUNT_HW_CPU_CYCLES) ||
	    (is_arm && (code == ARM_CYCLES || code == ARMV7_CYCLES)))
		return catalogue_find(catalogue, GENERIC_CYCLES, NO_EVENT_CODE);
	if (is_generic)
		return catalogue_coded(catalogue, GENERIC_EVENTS, code);
	return is_arm ? catalogue_architectural(catalogue, code) : NULL;
}

static struct candidate examine(const struct measures *measures, const struct recorded_event *event)
{
	const struct catalogue_event *known = look_up(measures, &event->attr);

	return (struct candidate){
		.event = event,
		.known = known,
		.is_clock = event->attr.type == PERF_TYPE_SOFTWARE &&
			    event->attr.config <= PERF_COUNT_SW_TASK_CLOCK,
		.is_cycles = known && mnemonics_match(known->mnemonic, "CPU_CYCLES"),
	};
}

/* A profile of time is what people expect. The scheduler's tracepoints make a schedule instead. */
static int fitness_for_samples(const struct candidate *candidate)
{
	const struct recorded_event *event = candidate->event;

	if (!candidate->has_samples || event_is_dummy(event) || !event->attr.sample_period ||
	    (event->name && text_starts_with(event->name, "sched:")))
		return 0;
	if (candidate->is_clock || candidate->is_cycles)
		return 3;
	return event->attr.type == PERF_TYPE_TRACEPOINT ? 1 : 2;
}

/* perf opens an event once for each kind of core. */
static bool are_one_event(const struct candidate *first, const struct candidate *second)
{
	const struct perf_event_attr *a = &first->event->attr, *b = &second->event->attr;

	return first->known && first->known == second->known && !first->is_clock &&
	       (a->type != b->type || a->config >> 32 != b->config >> 32) &&
	       a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel;
}

/* "cycles" for cycles:u, and for armv8_cortex_a53/cycles,period=1000/u. */
static const char *short_name(const struct candidate *candidate, struct pool *pool)
{
	const struct recorded_event *event = candidate->event;
	const struct catalogue_event *known = candidate->known;
	const char *name = event->name;

	if (!name && known)
		name = known->mnemonic ? known->mnemonic : known->counter;
	if (!name)
		return pool_printf(pool, "event-%" PRIu32 "-%" PRIx64, event->attr.type,
				   (uint64_t)event->attr.config);
	const char *terms = strchrnul(name, '/'), *inner = terms + (*terms == '/');
	size_t length = strcspn(inner, ",/:=");

	if (is_letter(*inner) && inner[length] != '=')
		return pool_copy(pool, inner, length);
	if (event->attr.type == PERF_TYPE_TRACEPOINT)
		return pool_copy(pool, name, terms - name);
	return known || !*terms ? pool_copy(pool, name, strcspn(name, ":/")) : name;
}

/* The first of two of a kind takes the short name and the catalogue's title, which measures go by.
 */
static uint32_t add_counter(const struct candidate *candidate, struct intern *taken,
			    struct capture_facts *facts)
{
	struct capture_counter counter = { .name = short_name(candidate, &facts->pool),
					   .event = NO_EVENT_CODE,
					   .has_charges = true,
					   .has_threads = true };
	const struct catalogue_event *known = candidate->known;
	size_t names = intern_count(taken);

	if (intern_text(taken, counter_name_key(counter.name).text) < names) {
		const char *whole = candidate->event->name ? candidate->event->name : counter.name;

		counter.name = intern_text(taken, counter_name_key(whole).text) < names
				       ? pool_printf(&facts->pool, "%s#%zu", whole,
						     facts->counters.count + 1)
				       : whole;
		known = NULL;
	}
	counter.style = known ? known->style : style_plain("perf", counter.name);
	counter.mnemonic = known ? known->mnemonic : NULL;
	counter.style.class = CLASS_INCIDENT;
	counter.style.per_cpu = true;
	return facts_add_counter(facts, &counter);
}

static void describe_sampling(struct measures *measures, const struct candidate *sampled,
			      struct capture_facts *facts)
{
	const struct perf_event_attr *attr = &sampled->event->attr;
	uint64_t period = attr->sample_period; /* or the frequency */

	measures->sampled_name = short_name(sampled, &facts->pool);
	facts->no_kernel_samples = attr->exclude_kernel;
	if (attr->freq && (sampled->is_clock || sampled->is_cycles))
		facts->sample_rate = (int)MIN(period, SAMPLE_RATE_MAX);
	else if (sampled->is_clock)
		facts->sample_rate = (int)MIN((NS_PER_SEC + period / 2) / period, SAMPLE_RATE_MAX);
	else if (!attr->freq)
		facts->counters.items[measures->sampled_counter].count =
			(int64_t)MIN(period, INT32_MAX);
}

/* The first of the candidates that is the same event, which may be itself. */
static const struct candidate *first_twin(const struct candidate *all,
					  const struct candidate *candidate)
{
	while (all < candidate && !are_one_event(all, candidate))
		all++;
	return all;
}

void measures_plan(struct measures *measures, const struct recording *recording,
		   const struct survey *survey, struct capture_facts *facts)
{
	size_t count = recording->events.count;
	struct candidate *all = xzalloc(count, sizeof(*all));
	const struct candidate *sampled = NULL;
	struct intern taken = { 0 };

	measures->recording = recording;
	catalogue_load_builtin(&measures->catalogue);
	for (size_t i = 0; i < count; i++) {
		all[i] = examine(measures, &recording->events.items[i]);
		all[i].has_samples = survey_of_event(survey, i).samples;
		if (fitness_for_samples(&all[i]) > (sampled ? fitness_for_samples(sampled) : 0))
			sampled = &all[i];
	}
	if (sampled && sampled->is_clock)
		intern_text(&taken, counter_name_key(short_name(sampled, &facts->pool)).text);
	for (size_t i = 0; i < count; i++) {
		const struct candidate *twin = first_twin(all, &all[i]);
		struct event_use use = { .gives_samples =
						 sampled && twin == first_twin(all, sampled),
					 .counter = NO_COUNTER };

		if (twin != &all[i])
			use.counter = measures->uses.items[twin - all].counter;
		else if (!event_is_dummy(twin->event) && !(use.gives_samples && twin->is_clock))
			use.counter = (int32_t)add_counter(twin, &taken, facts);
		vec_push(&measures->uses, use);
	}
	if (sampled) {
		measures->sampled_counter = measures->uses.items[sampled - all].counter;
		describe_sampling(measures, sampled, facts);
	}
	intern_free(&taken);
	free(all);
}

/* Returns whether the event gives samples. */
static bool add_amount(struct measures *measures, uint32_t event, uint64_t value)
{
	const struct event_use *use = &measures->uses.items[event];

	if (use->counter != NO_COUNTER && value)
		vec_push(&measures->amounts,
			 (struct amount){ .counter = use->counter,
					  .value = (int64_t)MIN(value, AMOUNT_MAX) });
	if (use->gives_samples) {
		measures->samples++;
		measures->periods += (double)value;
		measures->squared_periods += (double)value * (double)value;
	}
	return use->gives_samples;
}

/* As with perf, each member of a group that has counted since the last sample has one of its own.
 */
static bool weigh_readings(struct measures *measures, const struct perf_sample *sample)
{
	const struct perf_reading *reading = &sample->reading;
	bool is_sample = false;

	for (size_t i = 0; i < reading->count; i++) {
		uint64_t id = reading->ids[i * reading->stride],
			 now = reading->values[i * reading->stride];
		const struct event_stream *stream = recording_stream(measures->recording, id);

		if (!stream)
			continue;
		bool is_by_thread = measures->recording->events.items[stream->event].attr.inherit &&
				    !stream->watches_core;
		uint64_t reader[] = { id, is_by_thread ? (uint32_t)sample->tid : 0 };
		uint64_t *last = vec_at(&measures->last_readings,
					intern_bytes(&measures->readers, reader, sizeof(reader)));

		/* A count falls only when a new thread has an old one's id. */
		if (now != *last)
			is_sample |= add_amount(measures, stream->event,
						now > *last ? now - *last : now);
		*last = now;
	}
	return is_sample;
}

bool measures_weigh(struct measures *measures, uint32_t event, const struct perf_sample *sample)
{
	const struct perf_event_attr *attr = &measures->recording->events.items[event].attr;

	measures->amounts.count = 0;
	if (sample->reading.ids)
		return weigh_readings(measures, sample);
	if (attr->sample_type & PERF_SAMPLE_PERIOD)
		return add_amount(measures, event, sample->period);
	return add_amount(measures, event, attr->freq ? 1 : attr->sample_period);
}

void measures_judge(const struct measures *measures, struct doubts *doubts)
{
	if (!measures->sampled_name || measures->sampled_counter == NO_COUNTER ||
	    measures->periods * measures->periods >=
		    EVEN_SHARE * (double)measures->samples * measures->squared_periods)
		return;
	char *remedy = xasprintf("gator-dump --measure %s weighs them, as perf report does",
				 measures->sampled_name);

	doubts_add_about(
		doubts, (struct doubt){ .code = DOUBT_SAMPLING, .remedy = remedy },
		"the samples stand for very different numbers of %s, so counting them misleads",
		measures->sampled_name);
	free(remedy);
}
