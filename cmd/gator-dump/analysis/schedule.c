#include "gator-dump/analysis/schedule.h"

struct core_state {
	const struct thread *thread; /* NULL until the first switch, and again after a gap */
	int64_t since, mode_since;
	const struct thread *previous;
	int64_t previous_since;
	int64_t displaced; /* when a sample first showed another thread there, or 0 */
};

struct thread_state {
	bool sampled;
	enum cpu_mode mode; /* of its latest sample */
};

static enum cpu_mode mode_from(enum earlier_mode earlier)
{
	return earlier == SAMPLED_IN_KERNEL ? MODE_SYSTEM : MODE_USER;
}

static void resume(struct schedule *schedule, struct view *view)
{
	const struct snapshot *snapshot = &view->facts->snapshot;

	schedule->first_mode = mode_from(snapshot->newest_mode);
	vec_foreach(earlier, &snapshot->threads) {
		const struct thread *thread = threads_find(&view->threads, earlier->tid);

		*vec_at(&schedule->threads, thread->index) =
			(struct thread_state){ .sampled = earlier->mode != NEVER_SAMPLED,
					       .mode = mode_from(earlier->mode) };
		waits_resume(&schedule->waits, thread, earlier);
	}
}

void schedule_begin(struct schedule *schedule, struct view *view, struct observers observers)
{
	*schedule = (struct schedule){ .view = view,
				       .observers = observers,
				       .shows_modes = facts_show_modes(view->facts) };
	schedule->waits = (struct waits){ .view = view, .observers = observers };
	vec_foreach(observer, &observers) {
		schedule->notes_holders |= observer->needs_waits;
		schedule->tells_activity |= observer->activity != NULL;
	}
	resume(schedule, view);
}

static enum cpu_mode mode_of(struct schedule *schedule, const struct thread *thread)
{
	const struct thread_state *state = vec_at(&schedule->threads, thread->index);

	if (thread_is_idle(thread))
		return MODE_IDLE;
	if (!schedule->shows_modes)
		return MODE_BUSY;
	if (state->sampled)
		return state->mode;

	/* Threads that are too short to be sampled are like the few of their kind that were. */
	return view_is_kernels(schedule->view, thread) ? MODE_SYSTEM : schedule->first_mode;
}

static void end_activity(struct schedule *schedule, int32_t core, int64_t time)
{
	struct core_state *state = &schedule->cores.items[core];
	struct span span = {
		.thread = state->thread, .core = core, .start = state->mode_since, .end = time
	};

	state->mode_since = MAX(time, state->mode_since);
	if (span_cut_to_view(&span, schedule->view))
		observers_tell(&schedule->observers, activity, &span,
			       mode_of(schedule, span.thread));
}

static void end_run(struct schedule *schedule, int32_t core, int64_t time)
{
	const struct core_state *state = &schedule->cores.items[core];
	struct span span = {
		.thread = state->thread, .core = core, .start = state->since, .end = time
	};

	if (!state->thread ||
	    (thread_is_idle(state->thread) && !facts_cover_all_threads(schedule->view->facts)))
		return;
	if (schedule->tells_activity)
		end_activity(schedule, core, time);
	waits_tell_span(&schedule->waits, span, SPAN_RUNNING);
}

/* In a capture of chosen threads, the idle one stands for whoever else has the core. */
static void note_holder(struct schedule *schedule, const struct thread *incoming,
			const struct event *event)
{
	struct holders *holders = &schedule->waits.holders;
	const struct thread *latest = holders_latest(holders, event->core);

	if (!thread_is_idle(incoming) || facts_cover_all_threads(schedule->view->facts))
		holders_note(holders, event->core, event->time, incoming);
	else if (latest && !latest->is_stranger && !thread_is_idle(latest))
		holders_note(holders, event->core, event->time, NULL);
}

void schedule_stranger(struct schedule *schedule, const struct event *event)
{
	if (schedule->notes_holders)
		holders_note(&schedule->waits.holders, event->core, event->time,
			     threads_find_stranger(&schedule->view->threads, event->tid,
						   event->stranger));
}

void schedule_switch(struct schedule *schedule, const struct thread *incoming,
		     const struct event *event)
{
	struct core_state *core = vec_at(&schedule->cores, event->core);
	const struct thread *outgoing = core->thread;

	end_run(schedule, event->core, event->time);
	if (outgoing && !thread_is_idle(outgoing))
		waits_leave(&schedule->waits, outgoing, event);
	if (!thread_is_idle(incoming))
		waits_arrive(&schedule->waits, incoming, event);
	if (schedule->notes_holders)
		note_holder(schedule, incoming, event);
	core->previous = outgoing;
	core->previous_since = core->since;
	core->thread = incoming;
	core->since = core->mode_since = event->time;
	core->displaced = 0;
}

void schedule_sample(struct schedule *schedule, const struct thread *thread,
		     const struct event *event)
{
	struct core_state *core = vec_at(&schedule->cores, event->core);

	if (thread != core->thread && !core->displaced)
		core->displaced = event->time;
	if (thread != core->thread || core->displaced)
		return;
	struct thread_state *state = vec_at(&schedule->threads, thread->index);

	state->mode = event->sample.stack[0].image == IMAGE_KERNEL ? MODE_SYSTEM : MODE_USER;
	if (!state->sampled && !thread_is_idle(thread) && !view_is_kernels(schedule->view, thread))
		schedule->first_mode = state->mode;
	state->sampled = true;
	end_activity(schedule, event->core, event->time);
}

static void begin_gap(struct schedule *schedule, struct span gap)
{
	struct core_state *core = vec_at(&schedule->cores, gap.core);

	end_run(schedule, gap.core, gap.start);
	waits_lose_track(&schedule->waits, core->thread, &gap);
	*core = (struct core_state){ 0 };
	if (span_cut_to_view(&gap, schedule->view))
		observers_tell(&schedule->observers, gap, &gap);
}

void schedule_gap(struct schedule *schedule, const struct event *event)
{
	begin_gap(schedule, (struct span){ .core = event->core,
					   .start = event->time,
					   .end = event->time + event->loss.length });
}

int64_t schedule_run_start(const struct schedule *schedule, const struct thread *thread,
			   int32_t core)
{
	if (core < 0 || (size_t)core >= schedule->cores.count)
		return -1;
	const struct core_state *state = &schedule->cores.items[core];

	if (state->thread == thread)
		return state->since;
	return state->previous == thread ? state->previous_since : -1;
}

/* gatord may stop recording switches before it stops sampling. The rest is then a gap. */
static void end_core(struct schedule *schedule, struct core_state *state)
{
	const struct capture_facts *facts = schedule->view->facts;
	struct span gap = { .core = (int32_t)(state - schedule->cores.items),
			    .start = state->displaced ? state->displaced : facts->duration_ns,
			    .end = facts->duration_ns };

	if (state->displaced && facts->switches_end_early)
		begin_gap(schedule, gap);
	else
		end_run(schedule, gap.core, gap.start);
}

void schedule_end(struct schedule *schedule)
{
	struct core_state *first = NULL;

	/* No wait is known from the first gap on, so that one must come first. */
	vec_foreach(core, &schedule->cores)
		if (core->displaced && (!first || core->displaced < first->displaced))
			first = core;
	if (first && schedule->view->facts->switches_end_early)
		end_core(schedule, first);
	vec_foreach(core, &schedule->cores)
		end_core(schedule, core);
	waits_end(&schedule->waits);
	vec_free(&schedule->cores);
	vec_free(&schedule->threads);
}
