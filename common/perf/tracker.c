#include "perf/tracker.h"

#include "util/idmap.h"
#include "util/text.h"

/* The kernel reports this for a thread that is still finishing after it has given up its id. */
#define RELEASED_TID (-1)
#define STILL_ALIVE  INT64_MAX

struct process {
	int32_t pid;
	uint32_t executable;
	bool awaits_executable; /* the first mapping after exec is the program's own */
	size_t references;
	struct maps maps;
};

struct thread {
	int32_t tid;
	struct process *process;
	char name[64];
	bool existed; /* before the capture */
	int64_t exit_time;
};

struct core {
	bool heard_from;
	int32_t tid;
	enum wait_reason expected;
	int32_t exiting; /* has reported its exit here, and may not have left yet */
};

struct tracker {
	struct image_namer namer;
	struct event_sink sink;
	struct tracker_options options;
	struct idmap threads, processes;
	VEC(struct core) cores;
	VEC(struct location) stack;
	int32_t last_exited;
};

struct tracker *tracker_new(struct image_namer namer, struct event_sink sink,
			    struct tracker_options options)
{
	struct tracker *tracker = xzalloc(1, sizeof(*tracker));

	tracker->namer = namer;
	tracker->sink = sink;
	tracker->options = options;
	return tracker;
}

static void process_put(struct tracker *tracker, struct process *process)
{
	if (!process)
		return;
	process->references--;

	/* The table holds the last reference, and with no thread left nothing needs the process. */
	if (process->references == 1 && idmap_get(&tracker->processes, process->pid) == process) {
		idmap_remove(&tracker->processes, process->pid);
		process->references--;
	}
	if (!process->references) {
		maps_free(&process->maps);
		free(process);
	}
}

/* Replaces any earlier process with this pid. */
static struct process *process_new(struct tracker *tracker, int32_t pid)
{
	struct process *process = xzalloc(1, sizeof(*process));
	struct idmap_slot *slot = idmap_put(&tracker->processes, pid);
	struct process *old = slot->pointer;

	*process = (struct process){ .pid = pid, .executable = IMAGE_UNKNOWN, .references = 1 };
	slot->pointer = process;
	process_put(tracker, old);
	return process;
}

static struct process *process_of(struct tracker *tracker, int32_t pid)
{
	struct process *process = idmap_get(&tracker->processes, pid);

	return process ? process : process_new(tracker, pid);
}

static void thread_remove(struct tracker *tracker, struct thread *thread)
{
	idmap_remove(&tracker->threads, thread->tid);
	process_put(tracker, thread->process);
	free(thread);
}

static struct thread *thread_start(struct tracker *tracker, struct process *process, int32_t tid)
{
	struct thread *old = idmap_get(&tracker->threads, tid);
	struct thread *thread = xzalloc(1, sizeof(*thread));

	*thread = (struct thread){ .tid = tid, .process = process, .exit_time = STILL_ALIVE };
	process->references++;
	if (old)
		thread_remove(tracker, old);
	idmap_put(&tracker->threads, tid)->pointer = thread;
	return thread;
}

void tracker_free(struct tracker *tracker)
{
	if (!tracker)
		return;
	struct idmap processes = tracker->processes;

	tracker->processes = (struct idmap){ 0 };
	idmap_foreach(slot, &tracker->threads) {
		process_put(tracker, ((struct thread *)slot->pointer)->process);
		free(slot->pointer);
	}
	idmap_foreach(slot, &processes)
		process_put(tracker, slot->pointer);
	idmap_free(&processes);
	idmap_free(&tracker->threads);
	vec_free(&tracker->cores);
	vec_free(&tracker->stack);
	free(tracker);
}

void tracker_forget_exited(struct tracker *tracker, int64_t time)
{
	VEC(struct thread *) gone = { 0 };

	idmap_foreach(slot, &tracker->threads)
		if (((struct thread *)slot->pointer)->exit_time < time)
			vec_push(&gone, slot->pointer);
	vec_foreach(thread, &gone)
		thread_remove(tracker, *thread);
	vec_free(&gone);
}

static void announce(struct tracker *tracker, int64_t time, const struct thread *thread,
		     enum thread_change change)
{
	struct event event = { .kind = EVENT_THREAD,
			       .core = NO_CORE,
			       .tid = thread->tid,
			       .time = time,
			       .thread = { .change = change,
					   .pid = thread->process->pid,
					   .image = thread->process->executable,
					   .name = thread->name } };

	event_emit(&tracker->sink, &event);
}

static void set_name(struct thread *thread, const char *name, size_t room)
{
	size_t length = strnlen(name, MIN(room, sizeof(thread->name) - 1));

	memcpy(thread->name, name, length);
	thread->name[length] = '\0';
}

/* A thread is introduced on first sight if its fork was lost or came before the capture. */
static struct thread *thread_seen(struct tracker *tracker, int64_t time, int32_t pid, int32_t tid)
{
	struct thread *thread = idmap_get(&tracker->threads, tid);

	if (thread || tid <= 0)
		return thread;
	thread = thread_start(tracker, process_of(tracker, pid > 0 ? pid : tid), tid);
	announce(tracker, time, thread, THREAD_LINKED);
	return thread;
}

void tracker_add_maps(struct tracker *tracker, int32_t pid, int32_t tid, const char *listing)
{
	struct process *process = process_of(tracker, pid);
	uint32_t first = maps_add_listing(&process->maps, &tracker->namer, pid, tid, listing);

	if (process->executable == IMAGE_UNKNOWN)
		process->executable = first;
}

void tracker_add_thread(struct tracker *tracker, int32_t pid, int32_t tid, const char *image,
			const char *name)
{
	struct thread *thread = thread_start(tracker, process_of(tracker, pid), tid);

	thread->existed = true;
	thread->process->executable =
		*image ? intern_text(tracker->namer.images, image) : IMAGE_KERNEL;
	set_name(thread, name, SIZE_MAX);
	announce(tracker, 0, thread, THREAD_EXISTED);
}

const struct maps *tracker_maps(const struct tracker *tracker, int32_t pid)
{
	struct process *process = idmap_get(&tracker->processes, pid);

	return process ? &process->maps : NULL;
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
	return idmap_get(&tracker->threads, tid) ? tid : -1;
}

void tracker_switch(struct tracker *tracker, struct moment at, int32_t tid, enum wait_reason why)
{
	struct event event = { .kind = EVENT_SWITCH,
			       .core = at.core,
			       .tid = MAX(tid, 0),
			       .time = at.time,
			       .outgoing = why };

	thread_seen(tracker, at.time, 0, tid);
	*vec_at(&tracker->cores, at.core) =
		(struct core){ .heard_from = true, .tid = event.tid, .expected = WAIT_OTHER };
	event_emit(&tracker->sink, &event);
}

void tracker_expect_switch(struct tracker *tracker, int32_t core, enum wait_reason why)
{
	vec_at(&tracker->cores, core)->expected = why;
}

enum wait_reason wait_reason_of_state(int64_t state)
{
	const int64_t uninterruptible = 2, asleep = 0xff, idle_before_4_14 = 0x400;

	if (!(state & asleep))
		return WAIT_PREEMPTED;
	return (state & uninterruptible) && !(state & idle_before_4_14) ? WAIT_IO : WAIT_OTHER;
}

/*
 * A record proves that its thread is on the core. If it is the first, it has been since the start.
 */
static void note_running(struct tracker *tracker, struct moment at, int32_t pid, int32_t tid)
{
	struct core *core = vec_at(&tracker->cores, at.core);
	enum wait_reason expected = core->expected;

	if (!tracker->options.infer_switches || tid < 0 || (core->heard_from && core->tid == tid))
		return;
	const struct thread *thread = thread_seen(tracker, at.time, pid, tid);

	if (!core->heard_from && (thread ? thread->existed : true))
		at.time = 0;
	tracker_switch(tracker, at, tid, WAIT_OTHER);
	tracker_expect_switch(tracker, at.core, expected);
}

static void on_switch(struct tracker *tracker, struct moment at,
		      const struct perf_event_header *record, const struct perf_stamp *stamp)
{
	int32_t other[2] = { 0 }; /* pid and tid; a per-thread record does not say */

	if (record->type == PERF_RECORD_SWITCH_CPU_WIDE && perf_record_word_count(record))
		memcpy(other, perf_record_words(record), sizeof(other));
	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT)) {
		if (record->type == PERF_RECORD_SWITCH_CPU_WIDE) {
			note_running(tracker, at, stamp->pid, stamp->tid);
			return;
		}
		thread_seen(tracker, at.time, stamp->pid, stamp->tid);
		tracker_switch(tracker, at, stamp->tid, WAIT_OTHER);
		return;
	}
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
	thread_seen(tracker, at.time, other[0], other[1]);
	tracker_switch(tracker, at, other[1], why);
}

static void on_mmap(struct tracker *tracker, struct moment at,
		    const struct perf_event_header *record)
{
	struct mapping_report report = { .time = at.time };

	if (!perf_parse_mapping(record, &report))
		return;
	struct thread *thread = thread_seen(tracker, at.time, report.pid, report.tid);

	if (!thread)
		return;
	struct process *process = thread->process;

	report.pid = process->pid;
	uint32_t image = maps_add(&process->maps, &tracker->namer, report);

	if (process->awaits_executable && report.path[0] == '/' && report.path[1] != '/') {
		process->awaits_executable = false;
		process->executable = image;
		announce(tracker, at.time, thread, THREAD_LINKED);
	}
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

	struct thread *thread = thread_seen(tracker, at.time, ids[0], ids[1]);

	if (!thread)
		return;
	if (record->misc & PERF_RECORD_MISC_COMM_EXEC) {
		/* A thread that calls exec takes over the id of its leader, which has exited. */
		thread->exit_time = STILL_ALIVE;
		thread->process->maps.sorted.count = 0;
		thread->process->awaits_executable = true;
		note_running(tracker, at, ids[0], ids[1]);
	}
	set_name(thread, (const char *)(words + 1), (count - 1) * sizeof(*words));
	announce(tracker, at.time, thread, THREAD_NAMED);
}

struct task_record {
	int32_t pid, parent_pid, tid, parent_tid;
};

static void on_fork(struct tracker *tracker, struct moment at, const struct task_record *task)
{
	const struct thread *parent = idmap_get(&tracker->threads, task->parent_tid);
	struct process *process;

	if (task->tid <= 0 || task->tid == task->parent_tid)
		return;
	if (task->pid == task->parent_pid) {
		process = process_of(tracker, task->pid);
	} else {
		process = process_new(tracker, task->pid);
		if (parent) {
			maps_copy(&process->maps, &parent->process->maps);
			process->executable = parent->process->executable;
		}
	}
	struct thread *thread = thread_start(tracker, process, task->tid);

	announce(tracker, at.time, thread, THREAD_LINKED);
	if (parent && *parent->name) {
		set_name(thread, parent->name, SIZE_MAX);
		announce(tracker, at.time, thread, THREAD_NAMED);
	}
}

static void on_exit_record(struct tracker *tracker, struct moment at,
			   const struct task_record *task)
{
	struct thread *thread = thread_seen(tracker, at.time, task->pid, task->tid);

	if (!thread)
		return;
	note_running(tracker, at, task->pid, task->tid);
	thread->exit_time = at.time;
	tracker->last_exited = task->tid;
	announce(tracker, at.time, thread, THREAD_EXITED);

	/* A thread's own events end here, so no switch record will follow. */
	if (!tracker->options.system_wide) {
		tracker_switch(tracker, at, IDLE_TID, WAIT_OTHER);
		tracker->cores.items[at.core].exiting = task->tid;
	}
}

static void on_loss(struct tracker *tracker, struct moment at, uint64_t lost, uint64_t throttled)
{
	struct event event = { .kind = EVENT_LOSS,
			       .core = at.core,
			       .tid = 0,
			       .time = at.time,
			       .loss = { .lost = lost, .throttled = throttled } };

	event_emit(&tracker->sink, &event);
}

void tracker_record(struct tracker *tracker, struct moment at,
		    const struct perf_event_header *record, const struct perf_stamp *stamp)
{
	const uint64_t *words = perf_record_words(record);
	size_t count = perf_record_word_count(record);
	struct task_record task;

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
		(record->type == PERF_RECORD_FORK ? on_fork : on_exit_record)(tracker, at, &task);
		break;
	case PERF_RECORD_LOST:
		on_loss(tracker, at, count > 1 ? words[1] : 0, 0);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		on_loss(tracker, at, count ? words[0] : 0, 0);
		break;
	case PERF_RECORD_THROTTLE:
		on_loss(tracker, at, 0, 1);
		break;
	}
}

static void build_stack(struct tracker *tracker, const struct process *process,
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

void tracker_sample(struct tracker *tracker, struct moment at, const struct perf_sample *sample)
{
	struct event event = {
		.kind = EVENT_SAMPLE, .core = at.core, .tid = sample->tid, .time = at.time
	};

	note_running(tracker, at, sample->pid, sample->tid);
	if (event.tid == RELEASED_TID && tracker->options.infer_switches)
		event.tid = tracker_running(tracker, at.core);

	const struct thread *thread = thread_seen(tracker, at.time, sample->pid, event.tid);
	const struct process *process = thread ? thread->process : NULL;

	tracker->stack.count = 0;
	build_stack(tracker, process, sample->chain, sample->chain_size, sample->in_kernel);
	if (!tracker->stack.count)
		build_stack(tracker, process, &sample->ip, 1, sample->in_kernel);
	event.sample.pid = process ? process->pid : sample->pid;
	event.sample.executable = process ? process->executable : IMAGE_KERNEL;
	event.sample.stack = tracker->stack.items;
	event.sample.depth = tracker->stack.count;
	if (event.sample.depth)
		event_emit(&tracker->sink, &event);
}
