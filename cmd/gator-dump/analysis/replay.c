#include "gator-dump/analysis/replay.h"

static unsigned events_needed(const struct observer *observer, const struct capture_facts *facts)
{
	unsigned wanted = EVENT_BIT(EVENT_THREAD);

	if (observer->sample)
		wanted |= EVENT_BIT(EVENT_SAMPLE) | (observer->needs_stacks ? WHOLE_STACKS : 0);
	if (observer->charge)
		wanted |= EVENT_BIT(EVENT_CHARGE);
	if (observer->switched || observer->span || observer->activity)
		wanted |= EVENT_BIT(EVENT_SWITCH);

	/* What a wait was may show only as it ends. */
	if (observer->needs_waits || observer->woken || observer->whole_span ||
	    (observer->span && facts->has_wakeups))
		wanted |= EVENT_BIT(EVENT_SWITCH) | LATER_SWITCHES | WAIT_EVENTS;
	if (observer->needs_waits)
		wanted |= WAIT_STACKS;

	/* A thread's mode is that of its latest sample, however long before the range that was. */
	if (observer->activity)
		wanted |= EVENT_BIT(EVENT_SAMPLE) | EARLIER_SAMPLES;
	if (observer->amount || observer->level)
		wanted |= EVENT_BIT(EVENT_COUNTER);
	if (observer->level)
		wanted |= EVENT_BIT(EVENT_IDLE) | PROBE_READINGS;
	if (observer->annotation)
		wanted |= EVENT_BIT(EVENT_ANNOTATION);
	return wanted;
}

void replay_begin(struct replay *replay, struct view *view, struct observers observers)
{
	*replay = (struct replay){ .view = view,
				   .observers = observers,
				   .query = { .from = view->filter->from,
					      .to = view->filter->to,
					      .stacks = &view->stacks,
					      .bytes_read = &view->bytes_read } };
	vec_foreach(observer, &observers)
		replay->query.wanted |= events_needed(observer, view->facts);
	view->steps += view->threads.all.count;
	threads_rewind(&view->threads);
	schedule_begin(&replay->schedule, view, observers);
	readings_begin(&replay->readings, &replay->schedule);
	if (readings_need_switches(&replay->readings))
		replay->query.wanted |= EVENT_BIT(EVENT_SWITCH) | LATER_SWITCHES;
	replay->finds_coverage = !view->source->capture->coverage.is_known &&
				 view_length(view) == view->facts->duration_ns &&
				 (replay->query.wanted & EVENT_BIT(EVENT_SAMPLE)) &&
				 (replay->query.wanted & EVENT_BIT(EVENT_SWITCH));
}

static bool is_kept(const struct view *view, const struct thread *thread, const struct event *event)
{
	return filter_has_time(view->filter, event->time) && view_has(view, thread, event->core);
}

static void on_sample(struct replay *replay, const struct event *event)
{
	struct view *view = replay->view;
	struct sample sample = { .thread = threads_find(&view->threads, event->tid),
				 .time = event->time,
				 .stack = event->sample.number };

	if (replay->query.wanted & EVENT_BIT(EVENT_SWITCH))
		schedule_sample(&replay->schedule, sample.thread, event);
	if (!is_kept(view, sample.thread, event))
		return;
	if ((replay->query.wanted & WHOLE_STACKS) && sample.stack == EMPTY_STACK)
		sample.stack = stacks_add(&view->stacks, event->sample.stack, event->sample.depth,
					  EMPTY_STACK);
	observers_tell(&replay->observers, sample, &sample);
}

static void on_charge(struct replay *replay, const struct event *event)
{
	struct view *view = replay->view;
	struct charge charge = { .sample = { .thread = threads_find(&view->threads, event->tid),
					     .time = event->time },
				 .counter = event->sample.counter,
				 .amount = event->sample.amount };

	if (!is_kept(view, charge.sample.thread, event))
		return;
	charge.sample.stack =
		stacks_add(&view->stacks, event->sample.stack, event->sample.depth, EMPTY_STACK);
	observers_tell(&replay->observers, charge, &charge);
}

static void on_switch(struct replay *replay, const struct event *event)
{
	const struct thread *incoming = threads_find(&replay->view->threads, event->tid);

	schedule_switch(&replay->schedule, incoming, event);
	if (is_kept(replay->view, incoming, event))
		observers_tell(&replay->observers, switched, incoming, event);
}

static void on_thread(struct replay *replay, const struct event *event)
{
	const struct thread *thread = threads_follow(&replay->view->threads, event);

	if (thread_is_idle(thread) || !(replay->query.wanted & EVENT_BIT(EVENT_SWITCH)) ||
	    replay->view->facts->no_switches)
		return;
	if (event->thread.change == THREAD_EXITED)
		waits_exit(&replay->schedule.waits, thread, event->time);
	else if (event->thread.change != THREAD_NAMED)
		waits_introduce(&replay->schedule.waits, thread, event->time);
}

static uint32_t stack_of_wait(struct replay *replay, const struct event *event)
{
	if (event->sample.number || !(replay->query.wanted & WAIT_STACKS))
		return event->sample.number;
	return stacks_add(&replay->view->stacks, event->sample.stack, event->sample.depth,
			  EMPTY_STACK);
}

static void on_wakeup(struct replay *replay, const struct event *event)
{
	struct threads *threads = &replay->view->threads;
	const struct waker *waker = &event->sample.waker;
	struct wake wakeup = { .kind = waker->kind,
			       .core = event->core,
			       .time = event->time,
			       .stack = stack_of_wait(replay, event) };

	if (waker->tid > 0)
		wakeup.thread = waker->stranger ? threads_find_stranger(threads, waker->tid,
									waker->stranger)
						: threads_find(threads, waker->tid);
	waits_wake(&replay->schedule.waits, threads_find(threads, event->tid), &wakeup);
}

static void on_annotation(struct replay *replay, const struct event *event)
{
	const struct thread *thread = threads_find(&replay->view->threads, event->tid);

	if (is_kept(replay->view, thread, event))
		observers_tell(&replay->observers, annotation, thread, event);
}

void replay_feed(struct replay *replay, const struct event *event)
{
	replay->view->steps++;
	if (replay->finds_coverage)
		coverage_feed(&replay->coverage, event);
	switch (event->kind) {
	case EVENT_SAMPLE:
		on_sample(replay, event);
		break;
	case EVENT_CHARGE:
		on_charge(replay, event);
		break;
	case EVENT_SWITCH:
		on_switch(replay, event);
		break;
	case EVENT_THREAD:
		on_thread(replay, event);
		break;
	case EVENT_COUNTER:
	case EVENT_IDLE:
		readings_feed(&replay->readings, event);
		break;
	case EVENT_ANNOTATION:
		on_annotation(replay, event);
		break;
	case EVENT_LOSS:
		if (event->loss.length)
			schedule_gap(&replay->schedule, event);
		break;
	case EVENT_WAIT:
		waits_describe(&replay->schedule.waits,
			       threads_find(&replay->view->threads, event->tid), event,
			       stack_of_wait(replay, event));
		break;
	case EVENT_WAKEUP:
		on_wakeup(replay, event);
		break;
	case EVENT_STRANGER:
		schedule_stranger(&replay->schedule, event);
		break;
	}
}

void replay_end(struct replay *replay)
{
	struct view *view = replay->view;

	coverage_end(&replay->coverage, view->to);
	coverage_judge(&replay->coverage, view->facts, &view->doubts);
	schedule_end(&replay->schedule);
	readings_end(&replay->readings);
	vec_foreach(observer, &replay->observers)
		if (observer->end)
			observer->end(observer->self);
}

static void take(void *replay, const struct event *event)
{
	replay_feed(replay, event);
}

static void read_and_end(struct replay *replay)
{
	event_source_read(replay->view->source, &replay->query,
			  (struct event_sink){ .take = take, .context = replay },
			  &replay->view->doubts);
	replay_end(replay);
}

void replay_source(struct view *view, struct observers observers)
{
	struct replay replay;

	replay_begin(&replay, view, observers);
	read_and_end(&replay);
}

void replay_briefly(struct view *view, struct observers observers, int64_t recall)
{
	struct replay replay;

	replay_begin(&replay, view, observers);
	replay.query.wanted &= ~LATER_SWITCHES;
	replay.query.recall = recall;
	replay.finds_coverage = false;
	read_and_end(&replay);
}
