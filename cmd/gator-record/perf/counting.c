/*
 * Reads the counters that perf counts. Where whole cores may be watched, a group is read at every
 * context switch, which says whose the counts are. Otherwise, and for uncore PMUs, it is read at
 * every tick, and its counts belong to no thread.
 */
#include "gator-record/perf/groups.h"

struct counting {
	struct recorder *recorder;
	group_list groups;
};

static void mark_multiplexed(const struct group *group, const struct member *member)
{
	group->recorder->capture.facts.counters.items[member->index].multiplexed = true;
}

static struct totals totals_of(const struct group *group, const struct perf_reading *reading)
{
	struct totals totals = { .turns = { .due = reading->time_enabled,
					    .had = reading->time_running },
				 .switches = reading->count ? reading->values[0] : 0 };
	size_t first = 1 + group->has_timer;

	for (size_t i = 0; i < group->size && first + i < reading->count; i++)
		totals.values[i] = reading->values[(first + i) * reading->stride];
	return totals;
}

/*
 * `tid` is negative for counts that are not the capture's. Zeros mark the time, at ticks only.
 *
 * A group that takes turns misses whole runs of a thread, so each run that it does see is scaled by
 * the group's share of all the time so far, and not of the time since the last reading.
 */
static void account(struct group *group, struct moment at, int32_t tid, const struct totals *now)
{
	struct core_counts *core = vec_at(&group->cores, at.core);
	const struct totals *before = &core->accounted;
	double scale = group->pmu && group->kind == GROUP_AT_SWITCHES ? turns_scale(now->turns) : 1;
	bool has_waited = now->turns.had == before->turns.had &&
			  now->turns.due > before->turns.due && group->kind == GROUP_AT_SWITCHES;

	/* The differences below are unsigned, and a group that only waited has not seen a zero. */
	if (now->turns.had < before->turns.had || has_waited)
		return;
	for (size_t i = 0; i < group->size; i++) {
		const struct member *member = &group->members[i];
		int64_t delta = tid < 0 ? 0 : (int64_t)(now->values[i] - before->values[i]);

		if (scale > 1) {
			delta = (int64_t)((double)delta * scale + 0.5);
			mark_multiplexed(group, member);
		}
		if (member->index == member->request->index)
			member->request->total += delta;
		if (delta > 0 || core->tick_is_owed)
			recorder_emit_counter(group->recorder, member->index, at.time, at.core,
					      MAX(tid, 0), MAX(delta, 0));
	}
	core->accounted = *now;
	core->tick_is_owed = false;
}

/* After a gap, nobody knows whose the counts since the last reading are. */
static bool has_missed_switches(struct group *group, int32_t core, uint64_t switches)
{
	return group->recorder->perf->cores.items[core].lost &&
	       switches > vec_at(&group->cores, core)->accounted.switches;
}

/* `own_switches` is 1 for a sample that a switch itself caused. */
static void take_sample(struct group *group, struct moment at, const struct perf_sample *sample,
			uint64_t own_switches)
{
	struct totals now = totals_of(group, &sample->reading);
	int32_t tid = tracker_leaving(group->recorder->perf->tracker, at.core, sample->tid);

	if (has_missed_switches(group, at.core, now.switches - own_switches))
		tid = -1;
	account(group, at, tid, &now);
}

static void on_switch(void *group, struct moment at, const struct perf_sample *sample)
{
	take_sample(group, at, sample, 1);
}

static void on_timer(void *group, struct moment at, const struct perf_sample *sample)
{
	take_sample(group, at, sample, 0);
}

static void on_reopen(void *context, int core)
{
	*vec_at(&((struct group *)context)->cores, core) = (struct core_counts){ 0 };
}

/*
 * Whether the tracker is behind the core at which `now` was just read. The count shows switches
 * between threads that we do not follow, unless it has stood for a whole tick, when no sample of
 * them is going to come. The ring shows one that the drain cut in two, after its sample and before
 * the record of who came in. It also shows when switches may have been dropped.
 */
static bool has_switched(struct group *group, int32_t core, const struct totals *now)
{
	struct core_counts *counts = vec_at(&group->cores, core);
	bool is_recent = now->switches != counts->switches_at_poll;

	counts->switches_at_poll = now->switches;
	return (is_recent && now->switches != counts->accounted.switches) ||
	       ring_may_hold_switch(&group->recorder->perf->cores.items[core].ring);
}

/*
 * Before Linux 4.12, events that threads inherit cannot be read as a group. So each is read at a
 * moment of its own, and scaled by its own times. An estimate that has shrunk waits to catch up.
 */
static bool read_members(struct group *group, int core, struct totals *totals)
{
	const struct totals *before = &vec_at(&group->cores, core)->accounted;

	for (size_t i = 0; i < group->size; i++) {
		struct core_count count =
			turns_read(group->recorder->perf, &group->members[i].event, core);
		double scale = turns_scale(count.turns);

		if (!count.is_open)
			return false;
		if (scale > 1) {
			count.value = (uint64_t)((double)count.value * scale);
			mark_multiplexed(group, &group->members[i]);
		}
		totals->values[i] = MAX(count.value, before->values[i]);
		totals->turns = count.turns;
	}
	return true;
}

static bool read_leader(struct group *group, int core, struct totals *totals)
{
	uint64_t words[MEMBERS_MAX + PERF_READING_WORDS];
	struct perf_reading reading;

	vec_foreach(handle, &group->recorder->perf->cores.items[core].handles) {
		if (handle->event == &group->leader &&
		    perf_handle_read(handle, words, ARRAY_SIZE(words), &reading)) {
			*totals = totals_of(group, &reading);
			return true;
		}
	}
	return false;
}

static void warn_of_denial(const struct group *group)
{
	for (size_t i = 0; i < group->size; i++)
		recorder_warn(group->recorder, DOUBT_COUNTER,
			      "stop other profilers and the NMI watchdog, or record fewer counters",
			      "%s got no turn on the PMU, whose counters something else holds",
			      group->recorder->capture.facts.counters.items[group->members[i].index]
				      .name);
}

static void poll_group(struct group *group, struct moment at)
{
	struct perf_session *session = group->recorder->perf;
	bool is_last = group->recorder->capture.facts.stop_reason != STOP_UNKNOWN;
	bool at_switches = group->kind == GROUP_AT_SWITCHES;
	struct totals now = { 0 };
	int32_t tid = IDLE_TID;

	if (!(at_switches ? read_leader : read_members)(group, at.core, &now))
		return;
	struct core_counts *counts = vec_at(&group->cores, at.core);
	bool follows_gap = counts->lost_at_poll != session->cores.items[at.core].lost;

	counts->lost_at_poll = session->cores.items[at.core].lost;
	counts->tick_is_owed = true;
	counts->is_denied = group->pmu && turns_are_denied(now.turns);
	if (at_switches) {
		/*
		 * Later records will say whose the counts are, unless they were lost or we stop.
		 * Those that a full buffer has no room for are past the end, as are their counts.
		 */
		bool is_drained = is_last && !recorder_is_full(group->recorder);

		if (!is_drained && !follows_gap && has_switched(group, at.core, &now))
			return;
		tid = tracker_staying(session->tracker, at.core);
		if (has_missed_switches(group, at.core, now.switches))
			tid = -1;
	}
	account(group, at, tid, &now);
}

static void tick(void *self, int64_t now)
{
	struct counting *counting = self;

	vec_foreach(group, &counting->groups)
		for (size_t core = 0; core < counting->recorder->perf->cores.count; core++)
			poll_group(*group, (struct moment){ .core = (int32_t)core, .time = now });
}

static void judge(void *self)
{
	const struct counting *counting = self;

	vec_foreach(group, &counting->groups)
		vec_foreach(core, &(*group)->cores)
			if (core->is_denied)
				warn_of_denial(*group);
}

static void close_source(void *self)
{
	struct counting *counting = self;

	vec_foreach(group, &counting->groups)
		vec_free(&(*group)->cores);
	vec_free(&counting->groups);
	free(counting);
}

static void listen_to(struct group *group)
{
	struct recorder *recorder = group->recorder;
	struct perf_event *first =
		group->kind == GROUP_OF_ONE ? &group->members[0].event : &group->leader;

	first->on_sample = group->kind == GROUP_AT_SWITCHES ? on_switch : NULL;
	first->on_reopen = on_reopen;
	first->context = group->timer.context = group;
	group->timer.on_sample = on_timer;
	if (!group->members[0].event.whole_core)
		doubts_add_about(&recorder->capture.doubts,
				 (struct doubt){ .code = DOUBT_COUNTER,
						 .remedy = recorder->access.obstacle.remedy },
				 "counters are not attributed to threads, because %s",
				 recorder->access.obstacle.cause);
}

int perf_counting_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick,
							     .judge = judge,
							     .close = close_source };
	struct counting *counting = xzalloc(1, sizeof(*counting));

	(void)error;
	counting->recorder = recorder;
	recorder_add_source(recorder, &operations, counting);
	groups_open(recorder, &counting->groups);
	vec_foreach(group, &counting->groups)
		listen_to(*group);
	return 0;
}
