#include "gator-dump/analysis/readings.h"

#include "util/number.h"

/* The last two times at which a counter was read on a core. */
struct poll_times {
	int64_t earlier, latest;
};

static int64_t whole_before(const struct counter_span *amount, int64_t time)
{
	return part_before(amount->value, amount->start, amount->end, time);
}

struct share amount_share(const struct counter_span *amount, int64_t from, int64_t to)
{
	int64_t length = amount->end - amount->start;
	int64_t overlap = MIN(amount->end, to) - MAX(amount->start, from);
	bool has_end = from <= amount->end && amount->end < to;

	/* It belongs in the total of a range that starts with the capture, but has no rate. */
	if (amount->start == BEFORE_CAPTURE)
		return (struct share){ .whole = has_end ? amount->value : 0 };
	if (!length && has_end)
		return (struct share){ .exact = (double)amount->value, .whole = amount->value };
	if (overlap <= 0)
		return (struct share){ 0 };
	return (struct share){ .exact = (double)amount->value * (double)overlap / (double)length,
			       .whole = whole_before(amount, to) - whole_before(amount, from) };
}

static bool is_needed(struct observers observers, const struct capture_counter *counter)
{
	vec_foreach(observer, &observers)
		if ((observer->amount || observer->level) &&
		    (observer->needs_counter ? observer->needs_counter(counter)
					     : !counter->is_unchosen))
			return true;
	return false;
}

static int find_counter(const struct capture_facts *facts, const char *name)
{
	for (size_t i = facts->counters.count; i-- > 0;)
		if (counter_names_match(facts->counters.items[i].name, name))
			return (int)i;
	return -1;
}

void readings_begin(struct readings *readings, const struct schedule *schedule)
{
	const struct capture_facts *facts = schedule->view->facts;

	*readings = (struct readings){ .view = schedule->view,
				       .schedule = schedule,
				       .observers = schedule->observers,
				       .idle_state = find_counter(facts, COUNTER_IDLE_STATE),
				       .idle_time = find_counter(facts, COUNTER_IDLE_TIME),
				       .thread_time = find_counter(facts, COUNTER_THREAD_TIME) };
	vec_foreach(counter, &facts->counters)
		vec_push(&readings->is_needed, is_needed(readings->observers, counter));
}

/* Such a counter is read as a thread leaves its core, and counted only while it was there. */
static bool counts_runs(const struct capture_counter *counter)
{
	return counter->has_threads && counter->style.per_cpu &&
	       counter->style.class == CLASS_DELTA;
}

bool readings_need_switches(const struct readings *readings)
{
	for (size_t i = 0; i < readings->is_needed.count; i++)
		if (readings->is_needed.items[i] &&
		    counts_runs(&readings->view->facts->counters.items[i]))
			return true;
	return false;
}

/*
 * Notes that a counter was read, and returns when it was read before. Threads that are polled
 * together have values at one time, and all began at the poll before.
 */
static int64_t note_poll(struct readings *readings, uint32_t counter, int32_t core, int64_t time)
{
	const struct capture_facts *facts = readings->view->facts;
	bool per_cpu = facts->counters.items[counter].style.per_cpu;
	struct idmap_slot *slot = idmap_put(&readings->poll_by_key,
					    track_key(counter, per_cpu ? core : NO_CORE, NULL));

	if (!slot->index) {
		vec_push(&readings->polls,
			 (struct poll_times){ .earlier = facts->no_first_period ? BEFORE_CAPTURE
										: 0 });
		slot->index = readings->polls.count;
	}
	struct poll_times *times = &readings->polls.items[slot->index - 1];

	if (time > times->latest)
		*times = (struct poll_times){ .earlier = times->latest, .latest = time };
	return MIN(times->earlier, time);
}

static bool reaches_range(const struct filter *filter, const struct counter_span *amount)
{
	if (amount->start == amount->end || amount->start == BEFORE_CAPTURE)
		return filter_has_time(filter, amount->end);
	return amount->start < filter->to && amount->end > filter->from;
}

/* A process's figures cannot be divided among its threads or cores. */
static bool is_kept(const struct view *view, const struct counter_span *span)
{
	if (span->thread && view->facts->counters.items[span->counter].figure)
		return span->thread->process_is_selected;
	return view_has(view, span->thread, span->core);
}

static void tell_amount(struct readings *readings, const struct counter_span *amount)
{
	struct view *view = readings->view;

	if (!is_kept(view, amount) || !reaches_range(view->filter, amount))
		return;
	struct share share = amount_share(amount, view->filter->from, view->filter->to);

	share.is_estimate =
		amount->value && amount->end - MAX(amount->start, 0) > view_length(view);
	if (share.is_estimate)
		doubts_add_about(
			&view->doubts,
			(struct doubt){ .code = DOUBT_ESTIMATE, .remedy = "widen the range" },
			"the range is shorter than the time between a counter's readings, so its figures are estimates");
	observers_tell(&readings->observers, amount, amount, share);
}

/* A level that lasts no time still counts, if it was read within the range. */
static void tell_level(const struct readings *readings, struct counter_span level, int64_t end)
{
	const struct view *view = readings->view;
	bool was_read_inside = filter_has_time(view->filter, level.start);

	level.start = MIN(MAX(level.start, view->from), view->to);
	level.end = MAX(MIN(end, view->to), level.start);
	if (level.start < level.end || was_read_inside)
		observers_tell(&readings->observers, level, &level);
}

static void change_level(struct readings *readings, const struct counter_span *level)
{
	if (!is_kept(readings->view, level))
		return;
	struct idmap_slot *slot = idmap_put(&readings->level_by_key,
					    track_key(level->counter, level->core, level->thread));

	if (slot->index)
		tell_level(readings, readings->levels.items[slot->index - 1], level->start);
	else
		slot->index = readings->levels.count + 1;
	*vec_at(&readings->levels, slot->index - 1) = *level;
}

/* It lies within its process's life, although the last is made afterwards. */
static void take_figure(struct readings *readings, const struct event *event, bool is_increment)
{
	uint32_t index = event->counter.index;
	int64_t previous_poll = note_poll(readings, index, NO_CORE, event->time);

	if (event->tid <= 0)
		return;
	const struct thread *leader = threads_find(&readings->view->threads, event->tid)->leader;
	int64_t time = MIN(event->time, leader->process_end);
	struct counter_span reading = { .counter = index,
					.core = NO_CORE,
					.thread = leader,
					.start = time,
					.end = time,
					.value = event->counter.value };

	if (is_increment) {
		reading.start = MIN(MAX(previous_poll, leader->process_start), time);
		tell_amount(readings, &reading);
	} else {
		change_level(readings, &reading);
	}
}

static void take_reading(struct readings *readings, const struct event *event, uint32_t index,
			 int64_t value)
{
	struct view *view = readings->view;
	const struct capture_counter *counter = &view->facts->counters.items[index];
	bool is_increment = style_is_increment(&counter->style);
	struct counter_span reading = { .counter = index,
					.core = event->core,
					.start = event->time,
					.end = event->time,
					.value = value };

	/* A poll that finds every thread asleep stores only the idle time. */
	if ((int)index == readings->idle_time && readings->thread_time >= 0)
		note_poll(readings, readings->thread_time, NO_CORE, event->time);
	if (!readings->is_needed.items[index])
		return;
	if (counter->figure) {
		take_figure(readings, event, is_increment);
		return;
	}
	if (event->tid > 0 || (is_increment && counter->has_threads))
		reading.thread = threads_find(&view->threads, event->tid);

	/* A thread's level is the same whichever core it was read on. */
	if (!counter->style.per_cpu && !(reading.thread && is_increment))
		reading.core = NO_CORE;

	/* An incident, unlike a delta, happened at its own time. */
	if (counter->style.class == CLASS_DELTA)
		reading.start = note_poll(readings, index, event->core, event->time);
	if (counts_runs(counter)) {
		int64_t run_start =
			schedule_run_start(readings->schedule, reading.thread, event->core);

		if (run_start < reading.end)
			reading.start = MAX(reading.start, run_start);
	}
	if (is_increment)
		tell_amount(readings, &reading);
	else
		change_level(readings, &reading);
}

void readings_feed(struct readings *readings, const struct event *event)
{
	/* As a counter, an idle state is its number plus one, so that awake is 0. */
	if (event->kind == EVENT_COUNTER)
		take_reading(readings, event, event->counter.index, event->counter.value);
	else if (readings->idle_state >= 0)
		take_reading(readings, event, readings->idle_state, (int64_t)event->idle_state + 1);
}

void readings_end(struct readings *readings)
{
	vec_foreach(level, &readings->levels) {
		const struct capture_counter *counter =
			&readings->view->facts->counters.items[level->counter];
		int64_t end = counter->known_until ? counter->known_until : INT64_MAX;

		tell_level(readings, *level, counter->figure ? level->thread->process_end : end);
	}
	vec_free(&readings->is_needed);
	vec_free(&readings->polls);
	vec_free(&readings->levels);
	idmap_free(&readings->poll_by_key);
	idmap_free(&readings->level_by_key);
}
