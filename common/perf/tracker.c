#include "perf/tracker.h"

#include <string.h>

/* The kernel reports this for a thread that is still finishing after it has given up its id. */
#define RELEASED_TID (-1)

enum knowledge { NOT_HEARD_FROM, KNOWN, AFTER_GAP };

/* Of the switch whose records are about to come. The time is 0 if they are to keep their own. */
struct decision {
	int64_t time;
	int32_t next;
};

struct core {
	enum knowledge knowledge;
	int32_t tid;
	enum wait_reason expected;
	int32_t exiting; /* has reported its exit here, and may not have left yet */
	int64_t since;   /* its last switch */
	struct decision decided;
};

struct tracker {
	struct tasks tasks;
	struct event_sink sink, wait_sink;
	struct tracker_options options;
	VEC(struct core) cores;
	VEC(struct location) stack;
	int32_t last_exited;
	bool reports_switches;
	struct intern unfollowed;
};

struct tracker *tracker_new(struct image_namer namer, struct event_sink sink,
			    struct tracker_options options)
{
	struct tracker *tracker = xzalloc(1, sizeof(*tracker));

	tracker->tasks = (struct tasks){ .namer = namer, .sink = sink };
	tracker->sink = tracker->wait_sink = sink;
	tracker->options = options;
	return tracker;
}

void tracker_free(struct tracker *tracker)
{
	if (!tracker)
		return;
	tasks_free(&tracker->tasks);
	vec_free(&tracker->cores);
	vec_free(&tracker->stack);
	intern_free(&tracker->unfollowed);
	free(tracker);
}

struct tasks *tracker_tasks(struct tracker *tracker)
{
	return &tracker->tasks;
}

const struct intern *tracker_unfollowed(const struct tracker *tracker)
{
	return &tracker->unfollowed;
}

int32_t tracker_running(struct tracker *tracker, int32_t core)
{
	return vec_at(&tracker->cores, core)->tid;
}

int32_t tracker_leaving(struct tracker *tracker, int32_t core, int32_t tid)
{
	struct core *state = vec_at(&tracker->cores, core);

	if (tracker->options.system_wide)
		return tid == RELEASED_TID ? state->tid : tid;
	if (tid <= 0)
		tid = state->exiting;
	state->exiting = 0;
	return tasks_find(&tracker->tasks, tid) ? tid : -1;
}

int32_t tracker_staying(struct tracker *tracker, int32_t core)
{
	const struct core *state = vec_at(&tracker->cores, core);

	return state->knowledge == AFTER_GAP ? -1 : tracker_leaving(tracker, core, state->tid);
}

void tracker_switch(struct tracker *tracker, struct moment at, int32_t tid, enum wait_reason why)
{
	struct event event = { .kind = EVENT_SWITCH,
			       .core = at.core,
			       .tid = MAX(tid, 0),
			       .time = at.time,
			       .outgoing = why };
	struct core *core = vec_at(&tracker->cores, at.core);

	tasks_see(&tracker->tasks, at.time, 0, tid);
	*core = (struct core){ .knowledge = KNOWN,
			       .tid = event.tid,
			       .expected = WAIT_OTHER,
			       .since = at.time,
			       .decided = core->decided };
	event_emit(&tracker->sink, &event);
}

void tracker_expect_switch(struct tracker *tracker, int32_t core, enum wait_reason why)
{
	vec_at(&tracker->cores, core)->expected = why;
}

void tracker_date_switch(struct tracker *tracker, struct moment at, int32_t next)
{
	vec_at(&tracker->cores, at.core)->decided =
		(struct decision){ .time = at.time, .next = next };
}

static struct moment date_as_switch(struct tracker *tracker, struct moment at)
{
	const struct core *core = vec_at(&tracker->cores, at.core);

	if (core->decided.time)
		at.time = MAX(core->decided.time, core->since);
	return at;
}

/*
 * A record proves that its thread is on the core. If it is the first, it has been since the start.
 */
static void note_running(struct tracker *tracker, struct moment at, int32_t pid, int32_t tid)
{
	struct core *core = vec_at(&tracker->cores, at.core);
	enum wait_reason expected = core->expected;

	if (!tracker->options.infer_switches || tid < 0 ||
	    (core->knowledge == KNOWN && core->tid == tid))
		return;
	const struct task_thread *thread = tasks_see(&tracker->tasks, at.time, pid, tid);

	if (core->knowledge == NOT_HEARD_FROM && (thread ? thread->existed : true))
		at.time = 0;
	tracker_switch(tracker, at, tid, WAIT_OTHER);
	tracker_expect_switch(tracker, at.core, expected);
}

static void on_switch(struct tracker *tracker, struct moment at,
		      const struct perf_event_header *record, const struct perf_stamp *stamp)
{
	int32_t other[2] = { 0 }; /* pid and tid; a per-thread record does not say */

	tracker->reports_switches = true;
	if (record->type == PERF_RECORD_SWITCH_CPU_WIDE && perf_record_word_count(record))
		memcpy(other, perf_record_words(record), sizeof(other));
	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT)) {
		struct decision *decided = &vec_at(&tracker->cores, at.core)->decided;

		if (decided->next == stamp->tid)
			at = date_as_switch(tracker, at);
		decided->time = 0;
		if (record->type == PERF_RECORD_SWITCH_CPU_WIDE) {
			note_running(tracker, at, stamp->pid, stamp->tid);
			return;
		}
		tasks_see(&tracker->tasks, at.time, stamp->pid, stamp->tid);
		tracker_switch(tracker, at, stamp->tid, WAIT_OTHER);
		return;
	}
	at = date_as_switch(tracker, at);
	note_running(tracker, at, stamp->pid, stamp->tid);

	const struct core *core = vec_at(&tracker->cores, at.core);
	bool preempted = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
	enum wait_reason why = preempted ? WAIT_PREEMPTED : core->expected;

	if (stamp->tid == RELEASED_TID && preempted)
		tracker->last_exited = core->tid;
	if (other[1] == RELEASED_TID)
		other[1] = tracker->last_exited;
	if (core->tid == IDLE_TID && tracker->options.system_wide)
		why = WAIT_OTHER;
	tasks_see(&tracker->tasks, at.time, other[0], other[1]);
	tracker_switch(tracker, at, other[1], why);
}

static void on_mmap(struct tracker *tracker, struct moment at,
		    const struct perf_event_header *record)
{
	struct mapping_report report = { .time = at.time };

	if (perf_parse_mapping(record, &report))
		tasks_map(&tracker->tasks, report);
}

static void on_comm(struct tracker *tracker, struct moment at,
		    const struct perf_event_header *record)
{
	const uint64_t *words = perf_record_words(record);
	size_t count = perf_record_word_count(record);
	int32_t ids[2];

	if (count < 2)
		return;
	memcpy(ids, words, sizeof(ids));

	struct task_thread *thread = tasks_see(&tracker->tasks, at.time, ids[0], ids[1]);

	if (!thread)
		return;
	if (record->misc & PERF_RECORD_MISC_COMM_EXEC) {
		tasks_exec(&tracker->tasks, at.time, thread);
		note_running(tracker, at, ids[0], ids[1]);
	}
	tasks_name(&tracker->tasks, at.time, thread, (const char *)(words + 1),
		   (count - 1) * sizeof(*words));
}

/*
 * When exec gives a thread privileges, or a program that it may not read, the kernel takes the
 * thread's own events away. It reports that as an exit, before the program is mapped.
 */
static bool is_dropped_at_exec(const struct task_thread *thread)
{
	return thread->process->awaits_executable && !thread->process->maps.own.count;
}

static void on_exit_record(struct tracker *tracker, struct moment at, const struct task_fork *task)
{
	struct task_thread *thread = tasks_see(&tracker->tasks, at.time, task->pid, task->tid);

	if (!thread)
		return;
	note_running(tracker, at, task->pid, task->tid);
	if (tracker->options.infer_switches && is_dropped_at_exec(thread)) {
		if (tracker->options.system_wide)
			return;
		intern_text(&tracker->unfollowed, thread->name);
	}
	tracker->last_exited = task->tid;
	tasks_exit(&tracker->tasks, at.time, thread);

	/* A thread's own events end here, so no switch record will follow. */
	if (!tracker->options.system_wide) {
		tracker_switch(tracker, at, IDLE_TID, WAIT_OTHER);
		tracker->cores.items[at.core].exiting = task->tid;
	}
}

static void emit_loss(struct tracker *tracker, struct event loss)
{
	loss.kind = EVENT_LOSS;
	if (!tracker->options.omits_losses)
		event_emit(&tracker->sink, &loss);
}

void tracker_gap(struct tracker *tracker, struct moment at, uint64_t lost)
{
	int64_t start = MIN(at.previous, at.time);

	*vec_at(&tracker->cores, at.core) =
		(struct core){ .knowledge = AFTER_GAP, .since = at.time };
	emit_loss(tracker, (struct event){ .core = at.core,
					   .time = start,
					   .loss = { .length = at.time - start, .lost = lost } });
}

bool tracker_has_caught(struct tracker *tracker, struct moment at, int32_t tid)
{
	const struct core *core = vec_at(&tracker->cores, at.core);

	if (core->knowledge != KNOWN || !tracker->reports_switches) {
		const struct task_thread *thread = tasks_find(&tracker->tasks, tid);

		return thread && thread->exit_time == STILL_ALIVE;
	}

	/* A thread that we only took for one of ours leaves no record as it goes. */
	if (core->tid != IDLE_TID && core->tid != tid)
		tracker_switch(tracker, at, IDLE_TID, WAIT_OTHER);
	return tid != IDLE_TID && core->tid == tid;
}

void tracker_record(struct tracker *tracker, struct moment at,
		    const struct perf_event_header *record, const struct perf_stamp *stamp)
{
	const uint64_t *words = perf_record_words(record);
	size_t count = perf_record_word_count(record);
	struct task_fork task;

	switch (record->type) {
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		on_switch(tracker, at, record, stamp);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		on_mmap(tracker, at, record);
		break;
	case PERF_RECORD_COMM:
		on_comm(tracker, at, record);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		if (count < 2)
			break;
		memcpy(&task, words, sizeof(task));
		if (record->type == PERF_RECORD_FORK)
			tasks_fork(&tracker->tasks, at.time, &task);
		else
			on_exit_record(tracker, at, &task);
		break;
	case PERF_RECORD_LOST:
		tracker_gap(tracker, at, count > 1 ? words[1] : 0);
		if (tracker->options.system_wide)
			note_running(tracker, at, stamp->pid, stamp->tid);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		emit_loss(tracker, (struct event){ .core = at.core,
						   .time = at.time,
						   .loss.lost = count ? words[0] : 0 });
		break;
	case PERF_RECORD_THROTTLE:
		emit_loss(tracker,
			  (struct event){ .core = at.core, .time = at.time, .loss.throttled = 1 });
		break;
	}
}

static void build_stack(struct tracker *tracker, const struct task_process *process,
			const uint64_t *chain, size_t size, bool in_kernel)
{
	const struct mapping *mapping = NULL;

	for (size_t i = 0; i < size; i++) {
		uint64_t address = chain[i] & ~(uint64_t)tracker->options.thumb_addresses;
		struct location frame = { .image = in_kernel ? IMAGE_KERNEL : IMAGE_UNKNOWN,
					  .offset = address };

		if (chain[i] >= (uint64_t)PERF_CONTEXT_MAX) {
			in_kernel = chain[i] == (uint64_t)PERF_CONTEXT_KERNEL;
			continue;
		}
		if (!in_kernel && process) {
			if (!mapping || address < mapping->start || address >= mapping->end)
				mapping = maps_find(&process->maps, address);
			if (mapping)
				frame = mapping_locate(mapping, address);
		}
		vec_push(&tracker->stack, frame);
	}
}

/* Fills in where and when, the sample's thread, and the stack of its call chain. */
static const struct task_process *describe_sample(struct tracker *tracker, struct moment at,
						  const struct perf_sample *sample,
						  struct event *event)
{
	event->core = at.core;
	event->tid = sample->tid;
	event->time = at.time;
	if (event->tid == RELEASED_TID && tracker->options.infer_switches)
		event->tid = tracker_running(tracker, at.core);

	const struct task_thread *thread =
		tasks_see(&tracker->tasks, at.time, sample->pid, event->tid);
	const struct task_process *process = thread ? thread->process : NULL;

	tracker->stack.count = 0;
	build_stack(tracker, process, sample->chain, sample->chain_size, sample->in_kernel);
	event->sample.pid = process ? process->pid : sample->pid;
	event->sample.executable = process ? process->executable : IMAGE_KERNEL;
	return process;
}

static void emit_with_stack(struct tracker *tracker, const struct event_sink *sink,
			    struct event *event)
{
	event->sample.stack = tracker->stack.items;
	event->sample.depth = tracker->stack.count;
	event_emit(sink, event);
}

static void emit_stack(struct tracker *tracker, struct moment at, const struct perf_sample *sample,
		       struct event event)
{
	const struct task_process *process = describe_sample(tracker, at, sample, &event);

	if (!tracker->stack.count)
		build_stack(tracker, process, &sample->ip, 1, sample->in_kernel);
	if (tracker->stack.count)
		emit_with_stack(tracker, &tracker->sink, &event);
}

void tracker_sample(struct tracker *tracker, struct moment at, const struct perf_sample *sample)
{
	note_running(tracker, at, sample->pid, sample->tid);
	emit_stack(tracker, at, sample, (struct event){ .kind = EVENT_SAMPLE });
}

/* A tracepoint in the scheduler may fire after a switch was reported, so this proves no switch. */
void tracker_charge(struct tracker *tracker, struct moment at, const struct perf_sample *sample,
		    uint32_t counter, int64_t amount)
{
	emit_stack(tracker, at, sample,
		   (struct event){ .kind = EVENT_CHARGE,
				   .sample = { .counter = counter, .amount = amount } });
}

void tracker_wait(struct tracker *tracker, struct moment at, const struct perf_sample *sample)
{
	struct event event = { .kind = EVENT_WAIT };

	describe_sample(tracker, date_as_switch(tracker, at), sample, &event);
	if (tracker->stack.count && event.tid > IDLE_TID)
		emit_with_stack(tracker, &tracker->wait_sink, &event);
}

void tracker_wait_at_start(struct tracker *tracker, const struct perf_sample *sample,
			   enum wait_reason reason)
{
	struct event event = { .kind = EVENT_WAIT, .sample.reason = reason };

	describe_sample(tracker, (struct moment){ 0 }, sample, &event);
	emit_with_stack(tracker, &tracker->sink, &event);
}

static size_t kernel_part(const struct perf_sample *sample)
{
	size_t size = 0;

	while (size < sample->chain_size && sample->chain[size] != (uint64_t)PERF_CONTEXT_USER)
		size++;
	return size;
}

void tracker_wakeup(struct tracker *tracker, struct moment at, const struct perf_sample *sample,
		    const struct wakeup *wakeup)
{
	struct event event = { .kind = EVENT_WAKEUP, .sample.waker = wakeup->waker };
	struct perf_sample wakers = *sample;

	wakers.tid = wakeup->waker.tid;
	if (!waker_has_user_stack(&wakeup->waker)) {
		wakers.pid = wakers.tid = IDLE_TID;
		wakers.chain_size = kernel_part(sample);
	}
	describe_sample(tracker, at, &wakers, &event);
	event.tid = wakeup->tid;
	emit_with_stack(tracker, &tracker->wait_sink, &event);
}

void tracker_divert_waits(struct tracker *tracker, struct event_sink sink)
{
	tracker->wait_sink = sink;
}
