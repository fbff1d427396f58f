/* The parts of a recorded program that the capture does not follow to their end. */
#include "gator-record/perf/session.h"
#include "util/text.h"

#include <unistd.h>

#define NAMES_MAX 4

/* Helpers such as Python's leave just after their parent. */
#define GRACE_NS (300 * NS_PER_MS)

struct escapes {
	struct recorder *recorder;
	size_t unfollowed; /* how many have been warned of */
};

static void survey(void *self)
{
	struct recorder *recorder = ((struct escapes *)self)->recorder;
	struct tasks *tasks = tracker_tasks(recorder->perf->tracker);

	if (recorder->command.pid)
		tasks_process(tasks, recorder->command.pid)->is_marked = true;
	vec_foreach(pid, &recorder->options.pids)
		tasks_process(tasks, *pid)->is_marked = true;
}

static void warn_of_unfollowed(void *self, int64_t now)
{
	struct escapes *escapes = self;
	const struct intern *names = tracker_unfollowed(escapes->recorder->perf->tracker);

	(void)now;
	while (escapes->unfollowed < MIN(intern_count(names), NAMES_MAX))
		recorder_warn(
			escapes->recorder, DOUBT_UNFOLLOWED,
			"record the whole system, as root, with -S yes",
			"%s and its children are not recorded: the kernel will not follow a program that is setuid or setgid, has file capabilities, or is not readable",
			intern_get(names, escapes->unfollowed++));
}

/* Only a capture of the whole system knows of processes that are not the subject's. */
static bool is_survivor(struct recorder *recorder, int32_t pid)
{
	struct tasks *tasks = tracker_tasks(recorder->perf->tracker);

	return (!recorder->options.system_wide || tasks_process(tasks, pid)->is_marked) &&
	       process_is_alive(pid);
}

static void await_stragglers(struct recorder *recorder, const pid_list *pids)
{
	int64_t deadline = recorder_now(recorder) + GRACE_NS;

	vec_foreach(pid, pids)
		while (is_survivor(recorder, *pid) && recorder_now(recorder) < deadline)
			usleep(5000);
}

static void warn_of_survivors(void *self)
{
	struct recorder *recorder = ((struct escapes *)self)->recorder;
	struct buffer names = { 0 };
	struct task_status status;
	pid_list pids = { 0 };
	size_t count = 0;

	if (recorder->capture.facts.stop_reason == STOP_EXIT)
		census_list_living(&recorder->perf->census, &pids);
	await_stragglers(recorder, &pids);
	vec_foreach(pid, &pids) {
		if (!is_survivor(recorder, *pid) || !task_read_status(*pid, *pid, &status) ||
		    ++count > NAMES_MAX)
			continue;
		buffer_join(&names, ", ", status.name);
		buffer_printf(&names, " (pid %" PRId32 ")", *pid);
	}
	if (count > NAMES_MAX)
		buffer_printf(&names, " and %zu more", count - NAMES_MAX);
	if (count)
		recorder_warn(
			recorder, DOUBT_SURVIVORS,
			"follow them with --stop-on-exit no and -d TIME, or attach with --pid",
			"the capture ends with the exit of what was recorded, but its children live on: %s",
			buffer_text(&names));
	buffer_free(&names);
	vec_free(&pids);
}

int escapes_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .survey = survey,
							     .tick = warn_of_unfollowed,
							     .drain = warn_of_survivors,
							     .close = free };

	(void)error;
	if (!recorder->perf)
		return 0;
	struct escapes *escapes = xzalloc(1, sizeof(*escapes));

	escapes->recorder = recorder;
	recorder_add_source(recorder, &operations, escapes);
	return 0;
}
