#include "perf/tasks.h"

#include "util/text.h"

static void process_put(struct tasks *tasks, struct task_process *process)
{
	if (!process)
		return;
	process->references--;

	/* The table holds the last reference, and with no thread left nothing needs the process. */
	if (process->references == 1 && idmap_get(&tasks->processes, process->pid) == process) {
		idmap_remove(&tasks->processes, process->pid);
		process->references--;
	}
	if (!process->references) {
		maps_free(&process->maps);
		free(process);
	}
}

/* Replaces any earlier process with this pid. */
static struct task_process *process_new(struct tasks *tasks, int32_t pid)
{
	struct task_process *process = xzalloc(1, sizeof(*process));
	struct idmap_slot *slot = idmap_put(&tasks->processes, pid);
	struct task_process *old = slot->pointer;

	*process =
		(struct task_process){ .pid = pid, .executable = IMAGE_UNKNOWN, .references = 1 };
	slot->pointer = process;
	process_put(tasks, old);
	return process;
}

struct task_process *tasks_process(struct tasks *tasks, int32_t pid)
{
	struct task_process *process = idmap_get(&tasks->processes, pid);

	return process ? process : process_new(tasks, pid);
}

void tasks_forget(struct tasks *tasks, struct task_thread *thread)
{
	idmap_remove(&tasks->threads, thread->tid);
	process_put(tasks, thread->process);
	free(thread);
}

static struct task_thread *thread_start(struct tasks *tasks, int64_t time,
					struct task_process *process, int32_t tid)
{
	struct task_thread *old = tasks_find(tasks, tid);
	struct task_thread *thread = xzalloc(1, sizeof(*thread));

	*thread = (struct task_thread){
		.tid = tid, .process = process, .known_since = time, .exit_time = STILL_ALIVE
	};
	process->references++;
	if (old)
		tasks_forget(tasks, old);
	idmap_put(&tasks->threads, tid)->pointer = thread;
	return thread;
}

void tasks_free(struct tasks *tasks)
{
	struct idmap processes = tasks->processes;

	tasks->processes = (struct idmap){ 0 };
	idmap_foreach(slot, &tasks->threads) {
		process_put(tasks, ((struct task_thread *)slot->pointer)->process);
		free(slot->pointer);
	}
	idmap_foreach(slot, &processes)
		process_put(tasks, slot->pointer);
	idmap_free(&processes);
	idmap_free(&tasks->threads);
}

void tasks_forget_exited(struct tasks *tasks, int64_t time)
{
	VEC(struct task_thread *) gone = { 0 };

	idmap_foreach(slot, &tasks->threads)
		if (((struct task_thread *)slot->pointer)->exit_time < time)
			vec_push(&gone, slot->pointer);
	vec_foreach(thread, &gone)
		tasks_forget(tasks, *thread);
	vec_free(&gone);
}

const struct maps *tasks_maps(const struct tasks *tasks, int32_t pid)
{
	struct task_process *process = idmap_get(&tasks->processes, pid);

	return process ? &process->maps : NULL;
}

static void announce(struct tasks *tasks, int64_t time, const struct task_thread *thread,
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

	event_emit(&tasks->sink, &event);
}

static void set_name(struct task_thread *thread, const char *name, size_t room)
{
	size_t length = strnlen(name, MIN(room, sizeof(thread->name) - 1));

	memcpy(thread->name, name, length);
	thread->name[length] = '\0';
}

struct task_thread *tasks_see(struct tasks *tasks, int64_t time, int32_t pid, int32_t tid)
{
	struct task_thread *thread = tasks_find(tasks, tid);

	if (thread || tid <= 0)
		return thread;
	tasks->strangers++;
	thread = thread_start(tasks, time, tasks_process(tasks, pid > 0 ? pid : tid), tid);
	announce(tasks, time, thread, THREAD_LINKED);
	return thread;
}

void tasks_add_maps(struct tasks *tasks, int32_t pid, int32_t tid, const char *listing)
{
	struct task_process *process = tasks_process(tasks, pid);
	uint32_t first = maps_add_listing(&process->maps, &tasks->namer, pid, tid, listing);

	if (process->executable == IMAGE_UNKNOWN)
		process->executable = first;
}

static struct task_thread *thread_described(struct tasks *tasks, int64_t time, int32_t pid,
					    int32_t tid, const char *image)
{
	struct task_thread *thread = thread_start(tasks, time, tasks_process(tasks, pid), tid);

	thread->process->executable =
		*image ? intern_text(tasks->namer.images, image) : IMAGE_KERNEL;
	return thread;
}

void tasks_add_existing(struct tasks *tasks, int32_t pid, int32_t tid, const char *image,
			const char *name)
{
	struct task_thread *thread = thread_described(tasks, 0, pid, tid, image);

	thread->existed = true;
	set_name(thread, name, SIZE_MAX);
	announce(tasks, 0, thread, THREAD_EXISTED);
}

void tasks_replace_maps(struct tasks *tasks, int32_t pid, int32_t tid, const char *listing)
{
	struct task_process *process = tasks_process(tasks, pid);

	maps_free(&process->maps);
	process->awaits_executable = false;
	process->executable = IMAGE_UNKNOWN;
	tasks_add_maps(tasks, pid, tid, listing);
}

void tasks_update(struct tasks *tasks, int64_t time, int32_t pid, int32_t tid, const char *image,
		  const char *name)
{
	struct task_thread *thread = tasks_find(tasks, tid);
	bool is_known = thread && thread->process->pid == pid;

	if (is_known && (thread->exit_time != STILL_ALIVE || text_equal(thread->name, name)))
		return;

	/* A new name may mean a new program. */
	bool existed = is_known && thread->existed;

	thread = thread_described(tasks, time, pid, tid, image);
	thread->existed = existed;
	announce(tasks, time, thread, THREAD_LINKED);
	tasks_name(tasks, time, thread, name, SIZE_MAX);
}

void tasks_fork(struct tasks *tasks, int64_t time, const struct task_fork *fork)
{
	const struct task_thread *parent = tasks_find(tasks, fork->parent_tid);
	struct task_process *process;

	if (fork->tid <= 0 || fork->tid == fork->parent_tid)
		return;
	if (fork->pid == fork->parent_pid) {
		process = tasks_process(tasks, fork->pid);
	} else {
		process = process_new(tasks, fork->pid);
		process->parent = fork->parent_pid;
		if (parent) {
			maps_inherit(&process->maps, &parent->process->maps);
			process->executable = parent->process->executable;
			process->is_marked = parent->process->is_marked;
		}
	}
	struct task_thread *thread = thread_start(tasks, time, process, fork->tid);

	announce(tasks, time, thread, THREAD_LINKED);
	if (parent && *parent->name)
		tasks_name(tasks, time, thread, parent->name, SIZE_MAX);
}

/* A thread that calls exec takes over the id of its leader, which has exited. No record ends its
 * own. */
static void end_former_id(struct tasks *tasks, int64_t time, const struct task_thread *leader)
{
	idmap_foreach(slot, &tasks->threads) {
		struct task_thread *other = slot->pointer;

		if (other->process == leader->process && other->exit_time == STILL_ALIVE)
			tasks_exit(tasks, time, other);
	}
}

void tasks_exec(struct tasks *tasks, int64_t time, struct task_thread *thread)
{
	if (thread->exit_time != STILL_ALIVE)
		end_former_id(tasks, time, thread);
	thread->exit_time = STILL_ALIVE;
	maps_free(&thread->process->maps);
	thread->process->awaits_executable = true;
}

void tasks_name(struct tasks *tasks, int64_t time, struct task_thread *thread, const char *name,
		size_t room)
{
	set_name(thread, name, room);
	announce(tasks, time, thread, THREAD_NAMED);
}

void tasks_map(struct tasks *tasks, struct mapping_report report)
{
	struct task_thread *thread = tasks_see(tasks, report.time, report.pid, report.tid);

	if (!thread)
		return;
	struct task_process *process = thread->process;

	report.pid = process->pid;
	uint32_t image = maps_add(&process->maps, &tasks->namer, report);

	if (process->awaits_executable && report.path[0] == '/' && report.path[1] != '/') {
		process->awaits_executable = false;
		process->executable = image;
		announce(tasks, report.time, thread, THREAD_LINKED);
	}
}

void tasks_exit(struct tasks *tasks, int64_t time, struct task_thread *thread)
{
	thread->exit_time = time;
	announce(tasks, time, thread, THREAD_EXITED);
}
