#include "gator-dump/analysis/schedule.h"

struct core_state {
	const struct thread *thread; /* NULL until the first switch, and again after a gap */
	int64_t since, mode_since;
	const struct thread *previous;
	int64_t previous_since;
	int64_t displaced; /* when a sample first showed another thread there, or 0 */
};

struct thread_state {
	enum span_state waiting; /* SPAN_RUNNING if it is not waiting */
	int32_t core;
	int64_t since;
	bool sampled;
	enum cpu_mode mode; /* of its latest sample */
};

void schedule_begin(struct schedule *schedule, struct view *view, struct observers observers)
{
	*schedule = (struct schedule){ .view = view,
				       .observers = observers,
				       .shows_modes = facts_show_modes(view->facts) };
}

/* Returns whether anything is left. */
static bool cut_to_view(const struct view *view, struct span *span)
{
	span->start = MAX(span->start, view->from);
	span->end = MIN(span->end, view->to);
	return span->start < span->end && view_has(view, span->thread, span->core) &&
	       (!span->thread || !thread_is_idle(span->thread) ||
		facts_cover_all_threads(view->facts));
}

static void tell_span(const struct schedule *schedule, struct span span, enum span_state state)
{
	if (cut_to_view(schedule->view, &span))
		observers_tell(&schedule->observers, span, &span, state);
}

static bool is_kernels(const struct schedule *schedule, const struct thread *thread)
{
	return thread->in_kernel && !schedule->view->facts->no_programs;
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
	return is_kernels(schedule, thread) ? MODE_SYSTEM : schedule->first_mode;
}

static void end_activity(struct schedule *schedule, int32_t core, int64_t time)
{
	struct core_state *state = &schedule->cores.items[core];
	struct span span = {
		.thread = state->thread, .core = core, .start = state->mode_since, .end = time
	};

	state->mode_since = MAX(time, state->mode_since);
	if (cut_to_view(schedule->view, &span))
		observers_tell(&schedule->observers, activity, &span,
			       mode_of(schedule, span.thread));
}

static void end_run(struct schedule *schedule, int32_t core, int64_t time)
{
	const struct core_state *state = &schedule->cores.items[core];
	struct span span = {
		.thread = state->thread, .core = core, .start = state->since, .end = time
	};

	if (!state->thread)
		return;
	end_activity(schedule, core, time);
	tell_span(schedule, span, SPAN_RUNNING);
}

static void begin_wait(struct schedule *schedule, const struct thread *thread,
		       const struct event *event)
{
	struct thread_state *state = vec_at(&schedule->threads, thread->index);

	/* At equal times, its start on another core may have come first. */
	if (state->core != event->core || thread->exited || event->time < schedule->gaps_end)
		return;
	state->waiting = event->outgoing == WAIT_IO ? SPAN_IO : SPAN_RUNNABLE;
	state->since = event->time;
}

static void end_wait(struct schedule *schedule, const struct thread *thread, int64_t time)
{
	struct thread_state *state = vec_at(&schedule->threads, thread->index);
	struct span span = {
		.thread = thread, .core = state->core, .start = state->since, .end = time
	};

	if (state->waiting != SPAN_RUNNING)
		tell_span(schedule, span, state->waiting);
	state->waiting = SPAN_RUNNING;
}

static void end_all_waits(struct schedule *schedule, int64_t time)
{
	for (size_t i = 0; i < schedule->threads.count; i++)
		end_wait(schedule, schedule->view->threads.all.items[i], time);
}

void schedule_switch(struct schedule *schedule, const struct thread *incoming,
		     const struct event *event)
{
	struct core_state *core = vec_at(&schedule->cores, event->core);
	const struct thread *outgoing = core->thread;

	end_run(schedule, event->core, event->time);
	if (outgoing && !thread_is_idle(outgoing) && event->outgoing != WAIT_OTHER)
		begin_wait(schedule, outgoing, event);
	end_wait(schedule, incoming, event->time);
	schedule->threads.items[incoming->index].core = event->core;
	*core = (struct core_state){ .thread = incoming,
				     .since = event->time,
				     .mode_since = event->time,
				     .previous = outgoing,
				     .previous_since = core->since };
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
	if (!state->sampled && !thread_is_idle(thread) && !is_kernels(schedule, thread))
		schedule->first_mode = state->mode;
	state->sampled = true;
	end_activity(schedule, event->core, event->time);
}

void schedule_exit(struct schedule *schedule, const struct thread *thread, int64_t time)
{
	end_wait(schedule, thread, time);
}

/* A thread that waits anywhere may run unseen on this core, so no wait is known during a gap. */
void schedule_gap(struct schedule *schedule, const struct event *event)
{
	struct core_state *core = vec_at(&schedule->cores, event->core);
	struct span gap = { .core = event->core,
			    .start = event->time,
			    .end = event->time + event->loss.length };

	end_run(schedule, event->core, event->time);
	*core = (struct core_state){ 0 };
	if (event->time >= schedule->gaps_end)
		end_all_waits(schedule, event->time);
	schedule->gaps_end = MAX(schedule->gaps_end, gap.end);
	if (cut_to_view(schedule->view, &gap))
		observers_tell(&schedule->observers, gap, &gap);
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

void schedule_end(struct schedule *schedule)
{
	const struct view *view = schedule->view;

	/* gatord may stop recording switches before it stops sampling. */
	for (size_t core = 0; core < schedule->cores.count; core++) {
		int64_t displaced = schedule->cores.items[core].displaced;

		end_run(schedule, (int32_t)core, displaced ? displaced : view->to);
	}
	end_all_waits(schedule, view->to);
	vec_free(&schedule->cores);
	vec_free(&schedule->threads);
}
