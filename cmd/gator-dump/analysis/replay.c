#include "gator-dump/analysis/replay.h"

#include "catalogue/names.h"

struct core_state {
	struct thread *thread; /* NULL until the first switch */
	int64_t since, mode_since;
	int64_t displaced; /* when a sample first showed another thread there, or 0 */
};

struct thread_state {
	enum span_state waiting; /* SPAN_RUNNING if it is not waiting */
	int32_t core;
	int64_t since;
	bool sampled;
	enum cpu_mode mode;
};

struct replay {
	struct dump *dump;
	const struct observer *observers, *observers_end;
	VEC(struct core_state) cores;
	VEC(struct thread_state) threads;
	struct idmap value_places; /* by counter and core: a place in `value_times`, plus one */
	VEC(int64_t) value_times;
	int idle_state_counter; /* or -1 */
};

#define NOTIFY(replay, function, ...)                               \
	for (const struct observer *observer = (replay)->observers; \
	     observer < (replay)->observers_end; observer++)        \
		if (observer->function)                             \
	observer->function(observer->self, __VA_ARGS__)

static bool clip(const struct replay *replay, struct span *span)
{
	const struct dump *dump = replay->dump;

	span->start = MAX(span->start, dump->from);
	span->end = MIN(span->end, dump->to);
	return span->start < span->end && span->thread->selected &&
	       filter_has_core(dump->filter, span->core) &&
	       (!thread_is_idle(span->thread) || meta_sees_all_threads(dump->meta));
}

static void emit_span(const struct replay *replay, struct span span, enum span_state state)
{
	if (clip(replay, &span))
		NOTIFY(replay, span, &span, state);
}

static void end_activity(struct replay *replay, int32_t core, int64_t time)
{
	struct core_state *state = &replay->cores.items[core];
	const struct thread *thread = state->thread;
	const struct thread_state *seen = vec_at(&replay->threads, thread->index);
	struct span span = {
		.thread = thread, .core = core, .start = state->mode_since, .end = time
	};
	enum cpu_mode mode = thread->in_kernel && replay->dump->meta->scope != SCOPE_LOG
				     ? MODE_SYSTEM
				     : MODE_USER;

	if (seen->sampled)
		mode = seen->mode;
	if (thread_is_idle(thread))
		mode = MODE_IDLE;
	state->mode_since = MAX(time, state->mode_since);
	if (clip(replay, &span))
		NOTIFY(replay, activity, &span, mode);
}

static void end_run(struct replay *replay, int32_t core, int64_t time)
{
	const struct core_state *state = &replay->cores.items[core];

	if (!state->thread)
		return;
	end_activity(replay, core, time);
	emit_span(
		replay,
		(struct span){
			.thread = state->thread, .core = core, .start = state->since, .end = time },
		SPAN_RUNNING);
}

static void end_wait(struct replay *replay, const struct thread *thread, int64_t time)
{
	struct thread_state *state = vec_at(&replay->threads, thread->index);

	if (state->waiting != SPAN_RUNNING)
		emit_span(replay,
			  (struct span){ .thread = thread,
					 .core = state->core,
					 .start = state->since,
					 .end = time },
			  state->waiting);
	state->waiting = SPAN_RUNNING;
}

static bool passes(const struct replay *replay, const struct thread *thread,
		   const struct event *event)
{
	const struct filter *filter = replay->dump->filter;

	return (!thread || thread->selected) && filter_has_time(filter, event->time) &&
	       filter_has_core(filter, event->core);
}

static void on_switch(struct replay *replay, const struct event *event)
{
	struct thread *incoming = threads_find(&replay->dump->threads, event->tid);
	struct core_state *core = vec_at(&replay->cores, event->core);
	const struct thread *outgoing = core->thread;

	end_run(replay, event->core, event->time);
	if (outgoing && !thread_is_idle(outgoing) && event->outgoing != WAIT_OTHER) {
		struct thread_state *state = vec_at(&replay->threads, outgoing->index);

		/* At equal times, its start on another core may have come first. */
		if (state->core == event->core && !outgoing->exited) {
			state->waiting = event->outgoing == WAIT_IO ? SPAN_IO : SPAN_RUNNABLE;
			state->since = event->time;
		}
	}
	end_wait(replay, incoming, event->time);
	replay->threads.items[incoming->index].core = event->core;
	*core = (struct core_state){ .thread = incoming,
				     .since = event->time,
				     .mode_since = event->time };
	if (passes(replay, incoming, event))
		NOTIFY(replay, switched, incoming, event);
}

static void on_sample(struct replay *replay, const struct event *event)
{
	struct thread *running = vec_at(&replay->cores, event->core)->thread;
	struct thread *thread = running && running->tid == event->tid
					? running
					: threads_find(&replay->dump->threads, event->tid);

	struct core_state *core = &replay->cores.items[event->core];

	if (thread != running && !core->displaced)
		core->displaced = event->time;
	if (running && thread == running && !core->displaced) {
		struct thread_state *state = vec_at(&replay->threads, thread->index);

		state->sampled = true;
		state->mode =
			event->sample.stack[0].image == IMAGE_KERNEL ? MODE_SYSTEM : MODE_USER;
		end_activity(replay, event->core, event->time);
	}
	if (passes(replay, thread, event))
		NOTIFY(replay, sample, thread, event);
}

/* Threads that are polled together have values at one time, and all began at the poll before. */
static int64_t previous_time(struct replay *replay, const struct event *event)
{
	struct idmap_slot *slot =
		idmap_put(&replay->value_places, id_pair(event->counter.index, event->core));

	if (!slot->index) {
		vec_push(&replay->value_times, 0);
		vec_push(&replay->value_times, 0);
		slot->index = replay->value_times.count - 1;
	}
	int64_t *times = &replay->value_times.items[slot->index - 1];

	if (event->time > times[1]) {
		times[0] = times[1];
		times[1] = event->time;
	}
	return times[0];
}

static void on_counter(struct replay *replay, struct event event)
{
	struct dump *dump = replay->dump;
	const struct counter_style *style = &dump->meta->counters.items[event.counter.index].style;
	bool has_thread =
		event.tid > 0 || (style_is_increment(style) &&
				  idmap_find(&dump->threads.attributed, event.counter.index));
	const struct thread *thread = has_thread ? threads_find(&dump->threads, event.tid) : NULL;

	if (!style->per_cpu && !thread)
		event.core = NO_CORE;
	int64_t since = previous_time(replay, &event);
	if (passes(replay, thread, &event)) {
		NOTIFY(replay, counter, thread, &event, since);
	} else if (event.time < dump->filter->from && !style_is_increment(style) &&
		   (!thread || thread->selected) && filter_has_core(dump->filter, event.core)) {
		NOTIFY(replay, earlier_level, thread, &event);
	}
}

/* As a counter, a core's idle state is 0 while it is awake, and one more than the state's number.
 */
static void on_idle(struct replay *replay, const struct event *event)
{
	if (replay->idle_state_counter >= 0)
		on_counter(
			replay,
			(struct event){ .kind = EVENT_COUNTER,
					.core = event->core,
					.tid = 0,
					.time = event->time,
					.counter = { .index = replay->idle_state_counter,
						     .value = (int64_t)event->idle_state + 1 } });
}

static void on_annotation(struct replay *replay, const struct event *event)
{
	const struct thread *thread = threads_find(&replay->dump->threads, event->tid);

	if (passes(replay, thread, event))
		NOTIFY(replay, annotation, thread, event);
}

static void take(void *context, const struct event *event)
{
	struct replay *replay = context;

	switch (event->kind) {
	case EVENT_SAMPLE:
		on_sample(replay, event);
		break;
	case EVENT_SWITCH:
		on_switch(replay, event);
		break;
	case EVENT_THREAD: {
		const struct thread *thread = threads_follow(&replay->dump->threads, event);

		if (event->thread.change == THREAD_EXITED)
			end_wait(replay, thread, event->time);
		break;
	}
	case EVENT_COUNTER:
		on_counter(replay, *event);
		break;
	case EVENT_IDLE:
		on_idle(replay, event);
		break;
	case EVENT_ANNOTATION:
		on_annotation(replay, event);
		break;
	case EVENT_LOSS:
		break;
	}
}

static unsigned kinds_wanted(const struct observer *observer)
{
	unsigned kinds = 0;

	if (observer->sample || observer->activity)
		kinds |= EVENT_BIT(EVENT_SAMPLE);
	if (observer->switched || observer->span || observer->activity)
		kinds |= EVENT_BIT(EVENT_SWITCH);
	if (observer->counter)
		kinds |= EVENT_BIT(EVENT_COUNTER) | EVENT_BIT(EVENT_IDLE) | ENERGY_EVENTS;
	if (observer->annotation)
		kinds |= EVENT_BIT(EVENT_ANNOTATION);
	return kinds;
}

void replay(struct dump *dump, const struct observer *observers, size_t count)
{
	struct replay replay = { .dump = dump,
				 .observers = observers,
				 .observers_end = observers + count,
				 .idle_state_counter = -1 };
	unsigned kinds = EVENT_BIT(EVENT_THREAD);

	for (size_t i = 0; i < count; i++)
		kinds |= kinds_wanted(&observers[i]);
	for (size_t i = 0; i < dump->meta->counters.count; i++)
		if (counter_names_match(dump->meta->counters.items[i].name, COUNTER_IDLE_STATE))
			replay.idle_state_counter = (int)i;
	threads_rewind(&dump->threads);
	apc_reader_run(dump->reader, kinds,
		       (struct event_sink){ .take = take, .context = &replay });

	/* gatord may stop recording switches before it stops sampling. */
	for (size_t core = 0; core < replay.cores.count; core++) {
		int64_t displaced = replay.cores.items[core].displaced;

		end_run(&replay, (int32_t)core, displaced ? displaced : dump->to);
	}
	for (size_t i = 0; i < replay.threads.count; i++)
		end_wait(&replay, dump->threads.all.items[i], dump->to);
	idmap_free(&replay.value_places);
	vec_free(&replay.value_times);
	vec_free(&replay.cores);
	vec_free(&replay.threads);
}
