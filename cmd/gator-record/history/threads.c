#include "gator-record/history/threads.h"

#include "util/text.h"

#include <stdio.h>

/* An exited thread still appears in events while the kernel takes it apart. */
#define LINGER_NS (2 * NS_PER_SEC)

#define NEVER (-1)

struct past_thread {
	int32_t tid, pid;
	uint32_t image;
	char name[64];
	uint64_t place; /* in order of introduction */

	int32_t core; /* that it has, or last had; NO_CORE until it has run */
	bool is_running;
	enum wait_reason reason;
	enum earlier_mode mode;

	/* Their order, and not that of their arrival, says what holds. */
	int64_t arrived_at, left_at, woken_at, exited_at, stack_at;
	struct buffer stack; /* packed, of its last wait */
};

static struct past_thread *find(const struct past_threads *threads, int32_t tid)
{
	return idmap_get(&threads->by_tid, (uint32_t)tid);
}

static void destroy(struct past_thread *thread)
{
	if (thread)
		buffer_free(&thread->stack);
	free(thread);
}

void past_threads_free(struct past_threads *threads)
{
	idmap_foreach(slot, &threads->by_tid)
		destroy(slot->pointer);
	vec_foreach(core, &threads->cores)
		free((char *)core->stranger.stranger);
	idmap_free(&threads->by_tid);
	idmap_free(&threads->living);
	vec_free(&threads->cores);
}

/* Nothing wakes a new thread. But after a gap, threads are introduced as they are found. */
static struct past_thread *introduce(struct past_threads *threads, const struct event *event)
{
	struct idmap_slot *slot = idmap_put(&threads->by_tid, (uint32_t)event->tid);
	bool is_ready = event->time && threads->facts->has_wakeups && !threads->gaps_end;
	struct past_thread *thread = xzalloc(1, sizeof(*thread));

	*thread = (struct past_thread){ .tid = event->tid,
					.pid = event->tid,
					.image = IMAGE_UNKNOWN,
					.place = threads->introduced++,
					.core = NO_CORE,
					.reason = is_ready ? WAIT_PREEMPTED : WAIT_OTHER,
					.arrived_at = NEVER,
					.left_at = event->time,
					.woken_at = NEVER,
					.exited_at = NEVER,
					.stack_at = NEVER };
	destroy(slot->pointer);
	slot->pointer = thread;
	return thread;
}

static void take_change(struct past_threads *threads, const struct event *event)
{
	struct past_thread *thread = find(threads, event->tid);
	enum thread_change change = event->thread.change;

	if (!thread || (change == THREAD_LINKED && thread->exited_at != NEVER))
		thread = introduce(threads, event);
	if (change == THREAD_EXISTED || change == THREAD_LINKED) {
		thread->pid = event->thread.pid;
		thread->image = event->thread.image;
	}
	if ((change == THREAD_EXISTED || change == THREAD_NAMED) && *event->thread.name)
		snprintf(thread->name, sizeof(thread->name), "%s", event->thread.name);

	/* A thread that calls exec takes over its first thread's id, and is then given a name. */
	thread->exited_at = change == THREAD_EXITED ? event->time : NEVER;
}

/* Its start on another core may have come first. */
static void vacate(struct past_threads *threads, const struct event *event, enum wait_reason reason)
{
	struct past_core *core = vec_at(&threads->cores, event->core);
	struct past_thread *thread = core->tid == IDLE_TID ? NULL : find(threads, core->tid);

	core->tid = IDLE_TID;
	core->since = event->time;
	if (!thread || thread->core != event->core)
		return;
	thread->is_running = false;
	thread->left_at = event->time;
	thread->reason = reason;
}

static void take_switch(struct past_threads *threads, const struct event *event)
{
	vacate(threads, event, event->outgoing);

	struct past_core *core = &threads->cores.items[event->core];

	core->is_known = true;
	core->tid = event->tid;
	if (event->tid == IDLE_TID)
		return;
	struct past_thread *thread = find(threads, event->tid);

	core->taken_at = event->time;
	if (!thread)
		thread = introduce(threads, event);
	thread->is_running = true;
	thread->core = event->core;
	thread->arrived_at = event->time;
}

static void take_gap(struct past_threads *threads, const struct event *event)
{
	vacate(threads, event, WAIT_OTHER);
	threads->cores.items[event->core].is_known = false;
	threads->cores.items[event->core].taken_at = event->time;
	threads->gaps_end = MAX(threads->gaps_end, event->time + event->loss.length);
}

static void take_stranger(struct past_threads *threads, const struct event *event)
{
	struct event *kept = &vec_at(&threads->cores, event->core)->stranger;

	free((char *)kept->stranger);
	*kept = *event;
	kept->stranger = xstrdup(event->stranger);
}

static void take_sample(struct past_threads *threads, struct past_thread *thread,
			const struct journal_entry *entry)
{
	bool is_first = thread->mode == NEVER_SAMPLED;

	thread->mode = journal_stack_is_in_kernel(entry->bytes) ? SAMPLED_IN_KERNEL
								: SAMPLED_IN_USER_SPACE;
	if (is_first && thread->image != IMAGE_KERNEL)
		threads->newest_mode = thread->mode;
}

static void take_wait(struct past_thread *thread, const struct journal_entry *entry)
{
	if (!entry->event.time && thread->arrived_at == NEVER)
		thread->reason = entry->event.sample.reason;
	thread->stack_at = entry->event.time;
	thread->stack.size = 0;
	buffer_add(&thread->stack, entry->bytes.data, entry->bytes.size);
}

void past_threads_take(struct past_threads *threads, const struct journal_entry *entry)
{
	const struct event *event = &entry->event;
	struct past_thread *thread;

	if (event->kind == EVENT_SWITCH)
		take_switch(threads, event);
	else if (event->kind == EVENT_LOSS && event->loss.length)
		take_gap(threads, event);
	else if (event->kind == EVENT_STRANGER)
		take_stranger(threads, event);
	else if (event->tid == IDLE_TID)
		return;
	else if (event->kind == EVENT_THREAD)
		take_change(threads, event);
	else if (event->kind == EVENT_SAMPLE && (thread = find(threads, event->tid)))
		take_sample(threads, thread, entry);
	else if (event->kind == EVENT_WAIT && (thread = find(threads, event->tid)))
		take_wait(thread, entry);
	else if (event->kind == EVENT_WAKEUP && (thread = find(threads, event->tid)))
		thread->woken_at = event->time;
}

static bool has_long_gone(const struct past_threads *threads, const struct past_thread *thread,
			  int64_t time)
{
	return thread->exited_at != NEVER &&
	       MAX(thread->exited_at, thread->left_at) < time - LINGER_NS &&
	       (!thread->is_running || threads->cores.items[thread->core].tid != thread->tid);
}

/* A process goes by the name of its first thread, which therefore stays as long as any other. */
void past_threads_sweep(struct past_threads *threads, int64_t time)
{
	VEC(struct past_thread *) gone = { 0 };
	struct idmap leaders = { 0 };

	idmap_free(&threads->living);
	idmap_foreach(slot, &threads->by_tid) {
		struct past_thread *thread = slot->pointer;

		if (thread->exited_at == NEVER)
			idmap_put(&threads->living, (uint32_t)thread->pid);
		if (has_long_gone(threads, thread, time))
			vec_push(&gone, thread);
		else
			idmap_put(&leaders, (uint32_t)thread->pid);
	}
	vec_foreach(thread, &gone) {
		if (idmap_find(&leaders, (uint32_t)(*thread)->tid))
			continue;
		idmap_remove(&threads->by_tid, (uint32_t)(*thread)->tid);
		destroy(*thread);
	}
	vec_free(&gone);
	idmap_free(&leaders);
}

static bool is_waiting(const struct past_thread *thread)
{
	return !thread->is_running && thread->exited_at == NEVER;
}

/* It may have run unseen in a gap on any core. */
static bool was_lost(const struct past_threads *threads, const struct past_thread *thread)
{
	return thread->left_at < threads->gaps_end;
}

static enum earlier_state state_of(const struct past_threads *threads,
				   const struct past_thread *thread)
{
	bool was_woken = thread->woken_at >= MAX(thread->left_at, threads->gaps_end);

	if (was_lost(threads, thread))
		return was_woken ? EARLIER_WOKEN : EARLIER_UNKNOWN;
	if (was_woken && thread->reason != WAIT_PREEMPTED)
		return EARLIER_WOKEN;
	return (enum earlier_state)thread->reason;
}

static void tell_wait(const struct past_thread *thread, enum earlier_state state,
		      const struct event_sink *sink)
{
	struct event wait = { .kind = EVENT_WAIT,
			      .tid = thread->tid,
			      .sample.reason =
				      state == EARLIER_WOKEN ? WAIT_PREEMPTED : thread->reason };
	location_list frames = { 0 };

	journal_unpack_stack(
		(struct slice){ .data = thread->stack.data, .size = thread->stack.size }, &frames,
		&wait);
	event_emit(sink, &wait);
	vec_free(&frames);
}

static void tell_thread(const struct past_threads *threads, const struct past_thread *thread,
			const struct event_sink *sink, struct snapshot *snapshot)
{
	struct earlier_thread earlier = { .tid = thread->tid,
					  .core = NO_CORE,
					  .mode = thread->mode };
	struct event event = { .kind = EVENT_THREAD,
			       .core = NO_CORE,
			       .tid = thread->tid,
			       .thread = { .change = THREAD_EXISTED,
					   .pid = thread->pid,
					   .image = thread->image,
					   .name = thread->name } };

	event_emit(sink, &event);
	event.thread.change = THREAD_EXITED;
	if (thread->exited_at != NEVER)
		event_emit(sink, &event);
	if (is_waiting(thread)) {
		earlier.core = thread->core;
		earlier.state = state_of(threads, thread);
		if (thread->stack.size && thread->stack_at > thread->arrived_at &&
		    !was_lost(threads, thread))
			tell_wait(thread, earlier.state, sink);
	}
	if (earlier.core != NO_CORE || earlier.state != EARLIER_SLEEPING ||
	    earlier.mode != NEVER_SAMPLED)
		vec_push(&snapshot->threads, earlier);
}

static void tell_core(const struct past_threads *threads, int32_t number,
		      const struct event_sink *sink)
{
	const struct past_core *core = &threads->cores.items[number];
	struct event stranger = core->stranger;

	if (stranger.stranger && core->tid == IDLE_TID && stranger.time > core->taken_at) {
		stranger.time = 0;
		event_emit(sink, &stranger);
	}
	if (core->is_known)
		event_emit(sink, &(struct event){
					 .kind = EVENT_SWITCH, .core = number, .tid = core->tid });
}

static int compare_places(const void *a, const void *b)
{
	return COMPARE((*(const struct past_thread *const *)a)->place,
		       (*(const struct past_thread *const *)b)->place);
}

void past_threads_tell(const struct past_threads *threads, const struct event_sink *sink,
		       struct snapshot *snapshot)
{
	VEC(const struct past_thread *) all = { 0 };

	idmap_foreach(slot, &threads->by_tid)
		vec_push(&all, slot->pointer);
	vec_sort(&all, compare_places);
	vec_foreach(thread, &all)
		tell_thread(threads, *thread, sink, snapshot);
	for (size_t core = 0; core < threads->cores.count; core++)
		tell_core(threads, (int32_t)core, sink);
	snapshot->newest_mode = threads->newest_mode;
	vec_free(&all);
}
