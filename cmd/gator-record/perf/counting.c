/*
 * The counters that perf counts. Where whole cores may be watched, they are grouped under an event
 * that reads them at every context switch, which says whose the counts are. Otherwise, and for
 * uncore PMUs, each is read on its own at every tick, and belongs to no thread.
 */
#include "gator-record/perf/session.h"

#define MEMBERS_MAX 32

struct totals {
	uint64_t enabled, running, switches, values[MEMBERS_MAX];
};

struct core_counts {
	struct totals accounted;
	uint64_t lost_at_poll;
	bool tick_is_owed; /* the next reading that is used stands in for it */
};

struct group {
	struct recorder *recorder;
	struct perf_event leader;
	bool at_switches; /* if not, the leader is the only member */
	const struct pmu *pmu;
	size_t size;
	struct request *requests[MEMBERS_MAX];
	struct perf_event members[MEMBERS_MAX];
	VEC(struct core_counts) cores;
};

struct counting {
	struct recorder *recorder;
	VEC(struct group *) groups;
};

static void add_reading(const struct group *group, const struct perf_reading *reading,
			struct totals *totals)
{
	size_t first = group->at_switches;

	totals->enabled += reading->time_enabled;
	totals->running += reading->time_running;
	if (group->at_switches && reading->count)
		totals->switches = reading->values[0];
	for (size_t i = 0; i < group->size && first + i < reading->count; i++)
		totals->values[i] += reading->values[(first + i) * reading->stride];
}

/* `tid` is negative for counts that are not the capture's. Zeros mark the time, at ticks only. */
static void account(struct group *group, struct moment at, int32_t tid, const struct totals *now)
{
	struct core_counts *core = vec_at(&group->cores, at.core);
	const struct totals *before = &core->accounted;

	/* The differences below are unsigned. */
	if (now->enabled < before->enabled || now->running < before->running)
		return;
	uint64_t enabled = now->enabled - before->enabled, running = now->running - before->running;

	/*
	 * An event that follows a thread is enabled, but not running, while that is on other cores.
	 */
	bool multiplexed = group->leader.whole_core && enabled - running > enabled / 100;

	if (multiplexed && !running)
		return;
	for (size_t i = 0; i < group->size; i++) {
		struct request *request = group->requests[i];
		int64_t delta = tid < 0 ? 0 : (int64_t)(now->values[i] - before->values[i]);

		if (multiplexed) {
			delta = (int64_t)((double)delta * (double)enabled / (double)running);
			group->recorder->capture.facts.counters.items[request->index].multiplexed =
				true;
		}
		request->total += delta;
		if (delta > 0 || core->tick_is_owed)
			recorder_emit_counter(group->recorder, request->index, at.time, at.core,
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

static void on_switch(void *context, struct moment at, const struct perf_sample *sample)
{
	struct group *group = context;
	struct totals now = { 0 };

	add_reading(group, &sample->reading, &now);

	int32_t tid = tracker_leaving(group->recorder->perf->tracker, at.core, sample->tid);

	account(group, at, has_missed_switches(group, at.core, now.switches - 1) ? -1 : tid, &now);
}

static void on_reopen(void *context, int core)
{
	*vec_at(&((struct group *)context)->cores, core) = (struct core_counts){ 0 };
}

/*
 * Whether the tracker is behind the core at which `now` was just read. The count shows switches
 * between threads that we do not follow. The ring shows one that the drain cut in two, after its
 * sample and before the record of who came in.
 */
static bool has_switched(struct group *group, int32_t core, const struct totals *now)
{
	return now->switches != vec_at(&group->cores, core)->accounted.switches ||
	       ring_holds_switch(&group->recorder->perf->cores.items[core].ring);
}

static void poll_group(struct group *group, struct moment at)
{
	struct perf_session *session = group->recorder->perf;
	bool is_last = group->recorder->capture.facts.stop_reason != STOP_UNKNOWN;
	uint64_t words[MEMBERS_MAX + 4];
	struct perf_reading reading;
	struct totals now = { 0 };
	bool any = false;
	int32_t tid = IDLE_TID;

	vec_foreach(handle, &session->cores.items[at.core].handles) {
		if (handle->event == &group->leader &&
		    perf_handle_read(handle, words, ARRAY_SIZE(words), &reading)) {
			add_reading(group, &reading, &now);
			any = true;
		}
	}
	if (!any)
		return;
	struct core_counts *counts = vec_at(&group->cores, at.core);
	bool follows_gap = counts->lost_at_poll != session->cores.items[at.core].lost;

	counts->lost_at_poll = session->cores.items[at.core].lost;
	counts->tick_is_owed = true;
	if (group->at_switches) {
		/* Later records will say whose the counts are, unless they were lost or we stop. */
		if (!is_last && !follows_gap && has_switched(group, at.core, &now))
			return;
		tid = tracker_leaving(session->tracker, at.core,
				      tracker_running(session->tracker, at.core));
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

static void close_source(void *self)
{
	struct counting *counting = self;

	vec_foreach(group, &counting->groups)
		vec_free(&(*group)->cores);
	vec_free(&counting->groups);
	free(counting);
}

/* An uncore PMU knows nothing of privilege levels, and refuses to be asked about them. */
struct perf_event perf_event_for(const struct perf_session *session, const struct binding *binding)
{
	const struct pmu *pmu = binding->pmu;
	bool is_uncore = pmu && pmu->is_uncore;
	bool user_only =
		session->exclude_kernel && !is_uncore && binding->type != PERF_TYPE_TRACEPOINT;

	return (struct perf_event){ .attr = { .type = binding->type,
					      .config = binding->config,
					      .exclude_kernel = user_only,
					      .exclude_hv = user_only },
				    .cores = pmu ? &pmu->cores : NULL,
				    .whole_core = is_uncore };
}

static bool join(struct group *group, struct request *request)
{
	if (!group->at_switches || group->pmu != request->binding.pmu || group->size == MEMBERS_MAX)
		return false;
	struct perf_event *member = &group->members[group->size];

	*member = perf_event_for(group->recorder->perf, &request->binding);
	member->leader = &group->leader;
	member->whole_core = true;
	if (perf_session_add(group->recorder->perf, member) < 0)
		return false;
	group->requests[group->size++] = request;
	return true;
}

static void lead_at_switches(struct group *group)
{
	group->at_switches = group->leader.whole_core = true;
	group->leader.on_sample = on_switch;
	group->leader.attr = (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
						       .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
						       .sample_period = 1,
						       .sample_type = PERF_SAMPLE_READ,
						       .read_format = PERF_FORMAT_GROUP };
}

static bool start_group(struct counting *counting, struct request *request)
{
	struct recorder *recorder = counting->recorder;
	struct perf_session *session = recorder->perf;
	struct group blank = { .recorder = recorder,
			       .leader = perf_event_for(session, &request->binding),
			       .pmu = request->binding.pmu };
	struct group *group = (void *)pool_copy(&session->pool, &blank, sizeof(blank));

	if (perf_session_has_cores(session) && !group->leader.whole_core)
		lead_at_switches(group);
	else
		group->requests[group->size++] = request;
	group->leader.attr.read_format |=
		PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	group->leader.on_reopen = on_reopen;
	group->leader.context = group;
	if (perf_session_add(session, &group->leader) < 0)
		return false;
	if (group->at_switches && !join(group, request)) {
		perf_session_remove_last(session);
		return false;
	}
	if (!group->leader.whole_core)
		doubts_add_about(
			&recorder->capture.doubts,
			(struct doubt){ .code = DOUBT_COUNTER,
					.remedy = recorder->access.obstacle.remedy },
			"counters are not attributed to threads, nor scaled if multiplexed, because %s",
			recorder->access.obstacle.cause);
	vec_push(&counting->groups, group);
	return true;
}

/* The kernel refuses a member that would not fit the PMU, and takes turns between groups. */
static bool add_counter(struct counting *counting, struct request *request)
{
	vec_foreach(group, &counting->groups)
		if (join(*group, request))
			return true;
	return start_group(counting, request);
}

int perf_counting_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick, .close = close_source };
	struct counting *counting = xzalloc(1, sizeof(*counting));

	(void)error;
	counting->recorder = recorder;
	recorder_add_source(recorder, &operations, counting);
	vec_foreach(request, &recorder->requests) {
		if (request->binding.source != FROM_PERF)
			continue;
		request->counter.style.per_cpu =
			!request->binding.pmu || !request->binding.pmu->is_uncore;
		if (recorder->perf && add_counter(counting, request))
			request_accept(recorder, request);
		else
			request_skip(recorder, request, perf_refusal(recorder));
	}
	return 0;
}
