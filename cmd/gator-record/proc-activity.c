/* Where perf is forbidden: the CPU time of each core and thread, polled from /proc. */
#include "gator-record/recorder.h"
#include "machine/sysfs.h"
#include "util/idmap.h"
#include "util/text.h"

enum { USER_TIME, SYSTEM_TIME, IDLE_TIME, CORE_TIMES };

struct core_ticks {
	bool known;
	uint64_t ticks[CORE_TIMES];
};

struct task {
	struct task_status status;
	uint64_t last_poll;
};

struct proc_activity {
	struct recorder *recorder;
	uint32_t core_counters[CORE_TIMES], thread_counter;
	int64_t tick_ns;
	uint64_t polls;
	VEC(struct core_ticks) cores;
	struct idmap tasks;
	struct buffer scratch;
};

/* A line reads "cpuN user nice system idle iowait irq softirq". */
static void poll_core(struct proc_activity *activity, char *line, int64_t now)
{
	static const int kinds[] = { USER_TIME, USER_TIME,   SYSTEM_TIME, IDLE_TIME,
				     IDLE_TIME, SYSTEM_TIME, SYSTEM_TIME };
	long core = strtol(line, &line, 10);
	struct core_ticks read = { .known = true };

	if (core >= activity->recorder->capture.facts.cores)
		return;
	array_foreach(kind, kinds)
		read.ticks[*kind] += strtoull(line, &line, 10);

	struct core_ticks *before = vec_at(&activity->cores, core);

	for (int kind = 0; kind < CORE_TIMES; kind++) {
		read.ticks[kind] = MAX(read.ticks[kind], before->ticks[kind]);
		int64_t ticks =
			before->known ? (int64_t)(read.ticks[kind] - before->ticks[kind]) : 0;

		recorder_emit_counter(activity->recorder, activity->core_counters[kind], now,
				      (int32_t)core, 0, ticks * activity->tick_ns);
	}
	*before = read;
}

static void announce(struct proc_activity *activity, struct event event, enum thread_change change)
{
	event.thread.change = change;
	recorder_emit(activity->recorder, &event);
}

static void poll_thread(struct proc_activity *activity, int32_t pid, int32_t tid, int64_t now)
{
	struct recorder *recorder = activity->recorder;
	struct task *task = idmap_get(&activity->tasks, tid);
	struct task_status status;

	if (!task_read_status(pid, tid, &status))
		return;
	struct event event = { .kind = EVENT_THREAD,
			       .core = NO_CORE,
			       .tid = tid,
			       .time = now,
			       .thread = { .pid = pid, .name = status.name } };

	if (!task) {
		char *image = process_executable(pid);

		task = idmap_put(&activity->tasks, tid)->pointer = xzalloc(1, sizeof(*task));
		task->status.cpu_ticks = activity->polls == 1 ? status.cpu_ticks : 0;
		event.thread.image = *image ? intern_text(&recorder->images, image) : IMAGE_KERNEL;
		announce(activity, event, THREAD_LINKED);
		free(image);
	}
	if (!text_equal(task->status.name, status.name))
		announce(activity, event, THREAD_NAMED);
	if (status.cpu_ticks > task->status.cpu_ticks)
		recorder_emit_counter(recorder, activity->thread_counter, now,
				      MIN(status.core, recorder->capture.facts.cores - 1), tid,
				      (int64_t)(status.cpu_ticks - task->status.cpu_ticks) *
					      activity->tick_ns);
	*task = (struct task){ .status = status, .last_poll = activity->polls };
}

static void list_subjects(const struct recorder *recorder, pid_list *pids)
{
	if (recorder->options.system_wide) {
		processes_list(pids);
		return;
	}
	vec_foreach(pid, &recorder->options.pids)
		vec_push(pids, *pid);
	if (recorder->command.pid)
		vec_push(pids, recorder->command.pid);
	processes_add_descendants(pids, 0);
}

static void forget_vanished(struct proc_activity *activity, int64_t now)
{
	pid_list gone = { 0 };

	idmap_foreach(slot, &activity->tasks)
		if (((struct task *)slot->pointer)->last_poll != activity->polls)
			vec_push(&gone, (int32_t)slot->key);
	vec_foreach(tid, &gone) {
		announce(activity,
			 (struct event){
				 .kind = EVENT_THREAD, .core = NO_CORE, .tid = *tid, .time = now },
			 THREAD_EXITED);
		free(idmap_get(&activity->tasks, *tid));
		idmap_remove(&activity->tasks, *tid);
	}
	vec_free(&gone);
}

static void tick(void *self, int64_t now)
{
	struct proc_activity *activity = self;
	char *line = machine_read(&activity->scratch, "/proc/stat");
	pid_list pids = { 0 }, tids = { 0 };

	activity->polls++;
	while (line && (line = strstr(line, "\ncpu")) && is_digit(line[4])) {
		line += 4;
		poll_core(activity, line, now);
	}
	list_subjects(activity->recorder, &pids);
	vec_foreach(pid, &pids) {
		tids.count = 0;
		process_list_threads(*pid, &tids);
		vec_foreach(tid, &tids)
			poll_thread(activity, *pid, *tid, now);
	}
	forget_vanished(activity, now);
	vec_free(&pids);
	vec_free(&tids);
}

/* Otherwise a short command would have no time, and the name that it had before exec. */
static void on_command_ended(void *self)
{
	const struct recorder *recorder = ((struct proc_activity *)self)->recorder;
	int64_t now = recorder_now(recorder), end = recorder->capture.settings.duration_ns;

	tick(self, end ? MIN(now, end) : now);
}

static void close_source(void *self)
{
	struct proc_activity *activity = self;

	idmap_foreach(slot, &activity->tasks)
		free(slot->pointer);
	idmap_free(&activity->tasks);
	vec_free(&activity->cores);
	buffer_free(&activity->scratch);
	free(activity);
}

static uint32_t add_counter(struct capture_facts *facts, const char *name, const char *label,
			    bool per_cpu)
{
	struct capture_counter counter = { .name = name,
					   .event = NO_EVENT_CODE,
					   .style = style_plain("CPU Time", label) };

	counter.is_machine_wide = per_cpu;
	counter.style.units = "s";
	counter.style.multiplier = 1.0 / NS_PER_SEC;
	counter.style.per_cpu = per_cpu;
	counter.style.description = "Polled from /proc, to the nearest clock tick";
	return facts_add_counter(facts, &counter);
}

int proc_activity_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick,
							     .command_ended = on_command_ended,
							     .close = close_source };
	struct capture_facts *facts = &recorder->capture.facts;

	(void)error;
	if (recorder->perf)
		return 0;

	struct proc_activity *activity = xzalloc(1, sizeof(*activity));

	activity->recorder = recorder;
	activity->tick_ns = clock_tick_ns();
	activity->core_counters[USER_TIME] = add_counter(facts, COUNTER_USER_TIME, "User", true);
	activity->core_counters[SYSTEM_TIME] =
		add_counter(facts, COUNTER_SYSTEM_TIME, "System", true);
	activity->core_counters[IDLE_TIME] = add_counter(facts, COUNTER_IDLE_TIME, "Idle", true);
	activity->thread_counter = add_counter(facts, COUNTER_THREAD_TIME, "Threads", false);
	facts->no_switches = facts->no_io_waits = facts->no_preemptions = true;
	facts->sample_rate = 0;
	recorder_add_source(recorder, &operations, activity);
	recorder_warn(
		recorder, DOUBT_SCOPE, recorder->access.obstacle.remedy,
		"recording only CPU activity from /proc, with no samples or switches, because %s",
		recorder->access.obstacle.cause);
	return 0;
}
