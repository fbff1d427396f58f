#include "gator-record/history/counters.h"

#include "util/number.h"
#include "util/text.h"

/* Idle states are levels too, of a counter that has no index. */
#define IDLE_STATES UINT16_MAX

/* Threads that are polled together have values at one time, and all began at the poll before. */
struct poll_times {
	int64_t earlier, latest;
};

static void free_values(struct idmap *map)
{
	idmap_foreach(slot, map)
		free(slot->pointer);
	idmap_free(map);
}

void past_counters_free(struct past_counters *counters)
{
	free_values(&counters->levels);
	free_values(&counters->polls);
	vec_free(&counters->has_threads);
}

static void *value_at(struct idmap *map, uint32_t counter, int32_t core, int32_t tid, size_t size)
{
	struct idmap_slot *slot = idmap_put(map, id_pair(counter << 16 | (core + 1), tid));

	if (!slot->pointer)
		slot->pointer = xzalloc(1, size);
	return slot->pointer;
}

static const struct capture_counter *counter_at(const struct past_counters *counters, size_t index)
{
	return &counters->threads->facts->counters.items[index];
}

/* Returns when the counter was read before. */
static int64_t note_poll(struct past_counters *counters, uint32_t index, const struct event *event)
{
	int32_t core = counter_at(counters, index)->style.per_cpu ? event->core : NO_CORE;
	struct poll_times *times = value_at(&counters->polls, index, core, 0, sizeof(*times));

	if (event->time > times->latest)
		*times = (struct poll_times){ .earlier = times->latest, .latest = event->time };
	return times->earlier;
}

/* Without perf, a poll that finds every thread asleep stores only the idle time. */
static int64_t note_reading(struct past_counters *counters, const struct event *event)
{
	uint32_t index = event->counter.index;
	const struct capture_facts *facts = counters->threads->facts;

	*vec_at(&counters->has_threads, index) |= event->tid > 0;
	if (facts->no_switches && text_equal(counter_at(counters, index)->name, COUNTER_IDLE_TIME))
		for (uint32_t other = 0; other < facts->counters.count; other++)
			if (text_equal(counter_at(counters, other)->name, COUNTER_THREAD_TIME))
				note_poll(counters, other, event);
	return note_poll(counters, index, event);
}

static void keep_level(struct past_counters *counters, uint32_t counter, int32_t core,
		       const struct event *event)
{
	struct event *level =
		value_at(&counters->levels, counter, core, event->tid, sizeof(*level));

	*level = *event;
	level->time = 0;
}

void past_counters_take(struct past_counters *counters, const struct event *event)
{
	if (event->kind == EVENT_IDLE)
		keep_level(counters, IDLE_STATES, event->core, event);
	if (event->kind != EVENT_COUNTER)
		return;
	const struct counter_style *style = &counter_at(counters, event->counter.index)->style;

	if (style->class == CLASS_DELTA)
		note_reading(counters, event);
	else if (!style_is_increment(style))
		keep_level(counters, event->counter.index, style->per_cpu ? event->core : NO_CORE,
			   event);
}

void past_counters_sweep(struct past_counters *counters)
{
	VEC(struct idmap_slot) ended = { 0 };

	idmap_foreach(slot, &counters->levels) {
		const struct event *level = slot->pointer;

		if (level->tid > 0 && !past_process_lives(counters->threads, level->tid))
			vec_push(&ended, *slot);
	}
	vec_foreach(slot, &ended) {
		idmap_remove(&counters->levels, slot->key);
		free(slot->pointer);
	}
	vec_free(&ended);
}

void past_counters_tell(const struct past_counters *counters, const struct event_sink *sink)
{
	idmap_foreach(slot, &counters->levels)
		event_emit(sink, slot->pointer);
}

/* A thread's counts built up only while it had the core, and a process's only in its life. */
static int64_t earliest_start(struct past_counters *counters, const struct event *reading,
			      int64_t start)
{
	const struct past_threads *threads = counters->threads;
	const struct capture_counter *counter = counter_at(counters, reading->counter.index);

	if (counter->figure)
		return past_process_lives(threads, reading->tid) ? 0 : start;
	if (!counter->style.per_cpu || !*vec_at(&counters->has_threads, reading->counter.index) ||
	    (size_t)reading->core >= threads->cores.count)
		return 0;
	const struct past_core *core = &threads->cores.items[reading->core];

	return reading->tid == core->tid ? core->since : start;
}

int64_t past_counters_trim(struct past_counters *counters, const struct event *reading,
			   int64_t start)
{
	int64_t value = reading->counter.value;

	if (counter_at(counters, reading->counter.index)->style.class != CLASS_DELTA)
		return value;
	int64_t previous = note_reading(counters, reading);

	if (previous >= start)
		return value;
	int64_t earliest = earliest_start(counters, reading, start);

	return value - part_before(value, MAX(previous, earliest), reading->time, start);
}
