/* perf as a source: switches, threads and mappings, within what the user is allowed. */
#include "gator-record/perf/turns.h"
#include "unwind/frame.h"
#include "util/number.h"

#include <errno.h>
#include <unistd.h>

/* Any user is allowed the least on each core by default. */
#define RING_SIZE_MIN   (512 * KIB)
#define RING_SIZE       MIB
#define RING_SIZE_LARGE (4 * MIB)
#define RING_SIZE_MAX   (16 * MIB)
#define RING_SIZE_BURST (64 * MIB)

/* An exited thread still appears in records while the kernel takes it apart. */
#define EXIT_LINGER_NS (2 * NS_PER_SEC)

struct perf_source {
	struct perf_session session;
	struct perf_event tracking; /* counts nothing, but reports switches, threads and mappings */
	pid_list existing;          /* the processes to describe at the start */
};

/*
 * Tracking is enabled first, so that whatever /proc misses is in the rings. Samples wait for the
 * start, since they would overflow the rings while thousands of processes are read.
 */
static void survey(void *self)
{
	struct perf_source *source = self;

	perf_session_enable_one(&source->session, &source->tracking);
	if (source->session.system_wide)
		processes_list(&source->existing);
	census_take_first(&source->session.census, &source->existing);
}

static int start(void *self, struct error *error)
{
	struct perf_source *source = self;

	(void)error;
	perf_session_enable(&source->session, true);
	turns_start(&source->session);
	return 0;
}

static void tick(void *self, int64_t now)
{
	struct perf_source *source = self;
	const struct recorder *recorder = source->session.recorder;

	perf_session_drain(&source->session, now);
	if (recorder->capture.facts.stop_reason != STOP_UNKNOWN && !recorder_is_full(recorder))
		gaps_end(&source->session, now);
	if (now / TICK_NS % 10 == 0)
		tasks_forget_exited(tracker_tasks(source->session.tracker), now - EXIT_LINGER_NS);
}

static void stop(void *self)
{
	perf_session_enable(&((struct perf_source *)self)->session, false);
}

static void close_source(void *self)
{
	struct perf_source *source = self;

	perf_session_close(&source->session);
	vec_free(&source->existing);
	free(source);
}

static const struct source_operations operations = {
	.survey = survey,
	.start = start,
	.tick = tick,
	.stop = stop,
	.close = close_source,
};

static void warn_of_limits(struct recorder *recorder, bool wants_system)
{
	const struct perf_access *access = &recorder->access;
	bool lacks_kernel =
		access->level < PERF_OWN_PROCESSES && !recorder->capture.settings.exclude_kernel;
	const char *what = wants_system ? "your own processes" : "user space";

	if (wants_system && lacks_kernel)
		what = "your own processes, and only in user space";
	if (wants_system || lacks_kernel)
		recorder_warn(recorder, wants_system ? DOUBT_SCOPE : DOUBT_USER_SPACE,
			      access->obstacle.remedy, "recording only %s, because %s", what,
			      access->obstacle.cause);
}

/* Outside its own namespace every thread has id 0, which is also the idle thread's. */
static void warn_of_namespace(struct recorder *recorder)
{
	if (processes_are_contained())
		recorder_warn(recorder, DOUBT_SCOPE, "record on the host to see them",
			      "threads outside this container count as idle time");
}

static void choose_targets(struct perf_source *source, struct recorder *recorder)
{
	struct perf_session *session = &source->session;
	pid_list tids = { 0 };

	if (session->system_wide) {
		vec_push(&session->targets, (struct perf_target){ .tid = -1 });
		warn_of_namespace(recorder);
		return;
	}
	if (recorder->options.system_wide) {
		recorder->capture.facts.scope = SCOPE_USER;
		processes_list_own(&source->existing);
	} else {
		vec_foreach(pid, &recorder->options.pids)
			vec_push(&source->existing, *pid);
		if (recorder->command.pid)
			vec_push(&session->targets,
				 (struct perf_target){ .tid = recorder->command.pid,
						       .awaits_exec = true });
	}
	vec_foreach(pid, &source->existing)
		process_list_threads(*pid, &tids);
	vec_foreach(tid, &tids)
		vec_push(&session->targets,
			 (struct perf_target){ .tid = *tid, .awaits_exec = false });
	vec_free(&tids);
}

static void describe_tracking(struct perf_source *source, struct capture_facts *facts)
{
	struct perf_event_attr *attr = &source->tracking.attr;

	*attr = (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_period = 1,
		.read_format = FORMAT_TIMES | FORMAT_LOST,
		.exclude_kernel = source->session.exclude_kernel,
		.exclude_hv = source->session.exclude_kernel,
		.mmap = true,
		.mmap2 = true,
		.comm = true,
		.comm_exec = true,
		.task = true,
		.context_switch = true,
	};
	if (!perf_can_open(*attr))
		attr->read_format &= ~FORMAT_LOST;
	if (!perf_can_open(*attr)) {
		attr->context_switch = false;
		facts->no_switches = true;
		recorder_warn(source->session.recorder, DOUBT_SWITCHES, "Linux 4.3 and later do",
			      "this kernel does not report context switches");
	}

	/* A flag that is simply never set cannot be probed for. */
	facts->no_preemptions = machine_release() < RELEASE(4, 17, 0);
	facts->no_io_waits = true;
	source->session.tracking = &source->tracking;
	source->session.loss_format = attr->read_format;
}

const char *perf_refusal(struct recorder *recorder)
{
	return recorder->perf
		       ? pool_printf(&recorder->capture.facts.pool, "the kernel refuses it: %m")
		       : recorder->access.obstacle.cause;
}

int perf_explain_failure(const struct recorder *recorder, struct error *error)
{
	if (errno == EACCES || errno == EPERM) {
		error_set(error, "not allowed to record %s",
			  recorder->capture.facts.subject ? recorder->capture.facts.subject
							  : "this system");
		return fail_remedy(error, "another user's process can be recorded only as root");
	}
	int cause = errno;

	error_set(error, "cannot open perf events: %m");
	if (cause == EMFILE)
		error_set_remedy(
			error,
			"each thread needs a descriptor for each core: raise ulimit -Hn, or record the whole system");
	return -1;
}

/*
 * Rings are locked in memory. They may take a 32nd of it to be large, and a 128th to be larger. For
 * waits they may take a 16th, since one lost record spoils every wait that is in progress.
 */
static size_t choose_ring_size(const struct recorder *recorder)
{
	uint64_t share = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) /
			 recorder->capture.facts.cores;
	uint64_t wanted = sampling_ring_size(recorder);
	uint64_t limit = wanted == UINT64_MAX ? RING_SIZE_BURST : RING_SIZE_MAX;
	uint64_t large = recorder->options.waits ? MIN(RING_SIZE_MAX, share / 16)
						 : MIN(RING_SIZE_LARGE, share / 32);
	uint64_t most = MAX(large, MIN(limit, share / 128));
	size_t size = RING_SIZE;

	while (size < wanted && 2 * size <= most)
		size *= 2;
	return size;
}

static int map_rings(struct perf_source *source, struct recorder *recorder)
{
	struct error limit;

	if (perf_session_map_rings(&source->session, choose_ring_size(recorder)) < 0)
		return -1;
	if (source->session.ring_size < RING_SIZE_MIN) {
		perf_explain_mlock(&limit);
		recorder_warn(recorder, DOUBT_RECORDER, limit.remedy,
			      "the rings are only %zu KiB, so records may be lost: %s",
			      source->session.ring_size / KIB, limit.cause);
	}
	return 0;
}

int perf_source_open(struct recorder *recorder, struct error *error)
{
	struct perf_access *access = &recorder->access;

	if (access->level == PERF_FORBIDDEN)
		return 0;

	struct perf_source *source = xzalloc(1, sizeof(*source));
	struct perf_session *session = &source->session;

	session->recorder = recorder;
	session->system_wide = recorder->options.system_wide && access->level == PERF_EVERYTHING;
	session->exclude_kernel = recorder_excludes_kernel(recorder);
	session->samples_whole_cores = !session->system_wide && perf_session_has_cores(session) &&
				       !recorder->options.thread_timers;
	if (map_rings(source, recorder) < 0) {
		bool at_limit = errno == EPERM;

		close_source(source);
		if (!at_limit)
			return perf_explain_failure(recorder, error);
		access->level = PERF_FORBIDDEN;
		perf_explain_mlock(&access->obstacle);
		return 0;
	}
	recorder_add_source(recorder, &operations, source);
	recorder->perf = session;
	session->tracker =
		tracker_new(mapped_files_namer(recorder->files),
			    (struct event_sink){ .take = recorder_emit, .context = recorder },
			    (struct tracker_options){ .system_wide = session->system_wide,
						      .thumb_addresses = RUNS_ARM_CODE,
						      .infer_switches = true });
	session->census = (struct census){ .recorder = recorder,
					   .tasks = tracker_tasks(session->tracker),
					   .system_wide = session->system_wide };
	recorder->capture.facts.no_kernel_samples = session->exclude_kernel;
	choose_targets(source, recorder);
	describe_tracking(source, &recorder->capture.facts);
	if (perf_session_add(session, &source->tracking) < 0)
		return perf_explain_failure(recorder, error);
	warn_of_limits(recorder, recorder->capture.facts.scope == SCOPE_USER);
	return 0;
}
