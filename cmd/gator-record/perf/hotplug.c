/*
 * Cores that go offline and come back. The kernel stops a core's own events for good, and says
 * nothing. But it also removes the core's topology files, and one that we hold open stays dead
 * even if the core has returned by the next tick.
 */
#include "gator-record/perf/session.h"
#include "util/file.h"
#include "util/number.h"

#include <stdio.h>
#include <unistd.h>

/* A power manager may do this all day. */
#define NOTES_MAX 8

struct hotplug {
	struct recorder *recorder;
	VEC(int) witnesses; /* by core; -1 while it is offline */
	int notes;
};

static int open_witness(int core)
{
	char path[80];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/topology/core_id", core);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static void note_change(struct hotplug *hotplug, int core, const char *change, int64_t now)
{
	struct doubts *doubts = &hotplug->recorder->capture.doubts;

	if (hotplug->notes == NOTES_MAX) {
		doubts_add(doubts, DOUBT_SWITCHES,
			   "cores went offline or came online many more times");
		return;
	}
	hotplug->notes++;
	doubts_add(doubts, DOUBT_SWITCHES, "core %d %s by %s", core, change,
		   format_duration(now).text);
}

static void check_core(struct hotplug *hotplug, int core, int64_t now)
{
	struct perf_session *session = hotplug->recorder->perf;
	int *witness = &hotplug->witnesses.items[core];
	char byte;

	if (*witness >= 0 && pread(*witness, &byte, 1, 0) >= 0)
		return;
	if (*witness >= 0) {
		file_close(witness);
		perf_session_leave_core(session, core);
		if (tracker_running(session->tracker, core) != IDLE_TID)
			tracker_switch(session->tracker,
				       (struct moment){ .core = core, .time = now }, IDLE_TID,
				       WAIT_OTHER);
		note_change(hotplug, core, "went offline, which counts as idle,", now);
	}
	*witness = open_witness(core);

	/* Its files appear before it takes events, so a failure is tried again. */
	if (*witness >= 0 && perf_session_join_core(session, core) < 0)
		file_close(witness);
	if (*witness >= 0)
		note_change(hotplug, core, "came online and was recorded again", now);
}

static void tick(void *self, int64_t now)
{
	struct hotplug *hotplug = self;

	if (hotplug->recorder->capture.facts.stop_reason == STOP_UNKNOWN)
		for (size_t core = 0; core < hotplug->witnesses.count; core++)
			check_core(hotplug, (int)core, now);
}

static void close_source(void *self)
{
	struct hotplug *hotplug = self;

	vec_foreach(witness, &hotplug->witnesses)
		file_close(witness);
	vec_free(&hotplug->witnesses);
	free(hotplug);
}

int hotplug_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick, .close = close_source };

	(void)error;
	if (!recorder->perf)
		return 0;
	struct hotplug *hotplug = xzalloc(1, sizeof(*hotplug));

	hotplug->recorder = recorder;
	for (int core = 0; core < recorder->capture.facts.cores; core++)
		vec_push(&hotplug->witnesses, open_witness(core));
	recorder_add_source(recorder, &operations, hotplug);
	return 0;
}
