#include "gator-record/perf/census.h"

#include "util/file.h"

#include <string.h>

/* After one census, the next waits so many times as long as that took. */
#define REST_FACTOR 10

#define AT_START (-1)

static bool has_exited(const struct task_status *status)
{
	return status->state == 'Z' || status->state == 'X';
}

static void describe_process(struct tasks *tasks, int32_t pid, int64_t time, struct buffer *scratch)
{
	int32_t live = process_live_thread(pid);
	char *image = process_executable(live), *maps = xasprintf("/proc/%" PRId32 "/maps", live);
	bool has_maps =
		*image && file_read(AT_FDCWD, maps, 256 * MIB, scratch) == 0 && scratch->size;
	struct task_status status;
	pid_list tids = { 0 };

	if (has_maps && time == AT_START)
		tasks_add_maps(tasks, pid, live, scratch->data);
	else if (has_maps)
		tasks_replace_maps(tasks, pid, live, scratch->data);
	process_list_threads(pid, &tids);
	vec_foreach(tid, &tids) {
		if (!task_read_status(pid, *tid, &status))
			continue;
		if (time == AT_START)
			tasks_add_existing(tasks, pid, *tid, image, status.name);
		else if (!has_exited(&status))
			tasks_update(tasks, time, pid, *tid, image, status.name);
	}
	vec_free(&tids);
	free(maps);
	free(image);
}

static void describe_processes(struct tasks *tasks, const pid_list *pids, int64_t time)
{
	struct buffer scratch = { 0 };

	vec_foreach(pid, pids)
		describe_process(tasks, *pid, time, &scratch);
	buffer_free(&scratch);
}

void census_take_first(struct census *census, const pid_list *pids)
{
	describe_processes(census->tasks, pids, AT_START);
}

void census_list_living(const struct census *census, pid_list *pids)
{
	struct idmap listed = { 0 };

	idmap_foreach(slot, &census->tasks->threads) {
		const struct task_thread *thread = slot->pointer;
		int32_t pid = thread->process->pid;

		if (thread->exit_time != STILL_ALIVE || idmap_find(&listed, pid))
			continue;
		idmap_put(&listed, pid);
		vec_push(pids, pid);
	}
	idmap_free(&listed);
}

/* Whether /proc shows a thread that began after this one did. The two clocks may drift a little. */
static bool has_taken_id(const struct census *census, const struct task_status *status,
			 const struct task_thread *thread)
{
	int64_t age = clock_ns(CLOCK_BOOTTIME) - (int64_t)status->start_ticks * clock_tick_ns();

	return recorder_now(census->recorder) - age > thread->known_since + NS_PER_MS + age / 1000;
}

static void note_exits(const struct census *census, int64_t time)
{
	VEC(struct task_thread *) replaced = { 0 };
	struct task_status status;

	idmap_foreach(slot, &census->tasks->threads) {
		struct task_thread *thread = slot->pointer;
		bool is_there =
			task_read_status(thread->tid, thread->tid, &status) && !has_exited(&status);
		bool is_replaced = is_there && has_taken_id(census, &status, thread);

		if (thread->exit_time == STILL_ALIVE && (!is_there || is_replaced))
			tasks_exit(census->tasks, time, thread);
		if (is_replaced)
			vec_push(&replaced, thread);
	}
	vec_foreach(thread, &replaced)
		tasks_forget(census->tasks, *thread);
	vec_free(&replaced);
}

/* A child that is older than the capture has inherited no events, and nor have its own. */
static void list_subjects(const struct census *census, pid_list *pids)
{
	if (census->system_wide) {
		processes_list(pids);
		return;
	}
	census_list_living(census, pids);
	processes_add_descendants(
		pids, (uint64_t)(census->recorder->capture.facts.uptime / clock_tick_ns()));
}

/* An image's name may have a number added, and a link the word "deleted". */
static bool runs_another_program(const struct census *census, const struct task_process *process)
{
	char *program = process_executable(process->pid);
	const char *known = intern_get(&census->recorder->images, process->executable);
	size_t length = strcspn(program, " ");
	bool differs = *program == '/' && *known == '/' &&
		       (length != strcspn(known, " ") || strncmp(program, known, length) != 0);

	free(program);
	return differs;
}

void census_distrust_maps(struct census *census, int64_t now)
{
	if (now < census->not_before)
		return;
	idmap_foreach(slot, &census->tasks->processes) {
		struct task_process *process = slot->pointer;

		if (!process->awaits_executable && runs_another_program(census, process))
			maps_free(&process->maps);
	}
}

void census_note_loss(struct census *census)
{
	census->has_lost = census->is_due = true;
}

void census_catch_up(struct census *census, int64_t now)
{
	bool is_last = census->recorder->capture.facts.stop_reason != STOP_UNKNOWN;
	pid_list pids = { 0 };

	/* One whose fork was lost, and whose parent has gone, is not found until it runs. */
	census->is_due |= census->has_lost && census->strangers != census->tasks->strangers;
	if (!census->is_due || (now < census->not_before && !is_last))
		return;

	/* /proc shows the present. If we were held up since `now`, the records between come first.
	 */
	census->was_put_off =
		!census->was_put_off && !is_last && recorder_now(census->recorder) - now > TICK_NS;
	if (census->was_put_off)
		return;
	int64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	note_exits(census, now);
	list_subjects(census, &pids);
	describe_processes(census->tasks, &pids, now);
	vec_free(&pids);
	census->is_due = false;
	census->strangers = census->tasks->strangers;
	census->not_before = now + REST_FACTOR * (clock_ns(CLOCK_THREAD_CPUTIME_ID) - start);
}
