#include "gator-record/perf/session.h"

#include "util/file.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* With these in every record, its time can be found without knowing its event. */
#define COMMON_FIELDS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

void perf_session_drain_now(struct perf_session *session)
{
	const struct recorder *recorder = session->recorder;
	int64_t now = recorder_now(recorder), end = recorder->capture.settings.duration_ns;

	perf_session_drain(session, end ? MIN(now, end) : now);
}

static void on_ring_ready(void *session, int fd)
{
	(void)fd;
	perf_session_drain_now(session);
}

static int map_ring(struct perf_session *session, int core)
{
	struct ring *ring = &vec_at(&session->cores, core)->ring;
	size_t size = session->ring_size;

	/* A ring that is smaller than it should be needs more of itself for a late recorder. */
	size_t wake_level = size >= sampling_ring_size(session->recorder) ? size / 2 : size / 4;

	if (ring_open(ring, core, session->system_wide, size, wake_level) < 0)
		return -1;
	recorder_watch(session->recorder, ring->fd, POLLIN, on_ring_ready, session);
	return 0;
}

static void close_core(struct perf_session *session, int number)
{
	struct perf_core *core = &session->cores.items[number];

	/* Backwards, so that a group's members go before their leader. */
	while (core->handles.count)
		file_close(&core->handles.items[--core->handles.count].fd);
	vec_free(&core->handles);
	if (core->ring.control)
		recorder_unwatch(session->recorder, core->ring.fd);
	ring_close(&core->ring);
	core->lost = core->tracking_lost = 0;
}

static void close_cores(struct perf_session *session)
{
	int saved = errno;

	for (size_t core = 0; core < session->cores.count; core++)
		close_core(session, (int)core);
	errno = saved;
}

int perf_session_map_rings(struct perf_session *session, size_t size)
{
	size_t page = sysconf(_SC_PAGESIZE);

	cpus_online(&session->online);
	vec_at(&session->cores, session->recorder->capture.facts.cores - 1);
	for (session->ring_size = MAX(size, page); session->ring_size >= page;
	     session->ring_size /= 2) {
		bool mapped = true;

		for (int core = 0; core < session->recorder->capture.facts.cores; core++)
			mapped = mapped && (map_ring(session, core) == 0 || errno == ENODEV ||
					    !cpu_set_has(&session->online, core));
		if (mapped)
			return 0;
		close_cores(session);
		if (errno != EPERM && errno != ENOMEM)
			break;
	}
	return -1;
}

/* An uncore PMU knows nothing of privilege levels, and refuses to be asked about them. */
struct perf_event perf_event_for(const struct perf_session *session, const struct request *request)
{
	const struct binding *binding = &request->binding;
	const struct pmu *pmu = binding->pmu;
	bool is_uncore = pmu && pmu->is_uncore;
	bool user_only = session->exclude_kernel && !is_uncore && !request->includes_kernel &&
			 binding->type != PERF_TYPE_TRACEPOINT;

	return (struct perf_event){ .attr = { .type = binding->type,
					      .config = binding->config,
					      .exclude_kernel = user_only,
					      .exclude_hv = user_only },
				    .cores = pmu ? &pmu->cores : NULL,
				    .whole_core = is_uncore,
				    .is_hardware = pmu };
}

static int leader_fd(const struct perf_core *core, const struct perf_event *event, int32_t tid)
{
	if (!event->leader)
		return -1;
	vec_foreach(handle, &core->handles)
		if (handle->event == event->leader && handle->tid == tid)
			return handle->fd;
	return -1;
}

static int open_handle(struct perf_session *session, struct perf_event *event, int number,
		       struct perf_target target)
{
	struct perf_core *core = &session->cores.items[number];
	struct perf_event_attr attr = event->attr;
	uint64_t id;

	attr.disabled = !event->leader;
	attr.inherit = target.tid >= 0;
	attr.enable_on_exec = target.awaits_exec && !event->held;

	int fd = perf_open(&attr, target.tid, number, leader_fd(core, event, target.tid));

	if (fd < 0)
		return -1;
	vec_push(&core->handles, (struct perf_handle){ .event = event,
						       .fd = fd,
						       .tid = target.tid,
						       .awaits_exec = attr.enable_on_exec });
	if (event->filter)
		ioctl(fd, PERF_EVENT_IOC_SET_FILTER, event->filter);
	if (!attr.sample_period)
		return 0;
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, core->ring.fd) < 0 ||
	    ioctl(fd, PERF_EVENT_IOC_ID, &id) < 0)
		return -1;
	idmap_put(&session->event_by_id, id)->pointer = event;
	return 0;
}

static int open_on_core(struct perf_session *session, struct perf_event *event, int core)
{
	if (!session->cores.items[core].ring.control ||
	    (event->cores && !cpu_set_has(event->cores, core)))
		return 0;
	if (event->whole_core)
		return open_handle(session, event, core, (struct perf_target){ .tid = -1 });
	vec_foreach(target, &session->targets) {
		/* A thread may have exited, and not all of a user's processes may be traced. */
		if (open_handle(session, event, core, *target) < 0 && errno != ESRCH &&
		    !(errno == EACCES && session->recorder->capture.facts.scope == SCOPE_USER &&
		      target->tid != getpid()))
			return -1;
	}
	return 0;
}

static void close_event(struct perf_session *session, const struct perf_event *event)
{
	vec_foreach(core, &session->cores)
		while (core->handles.count &&
		       core->handles.items[core->handles.count - 1].event == event)
			file_close(&core->handles.items[--core->handles.count].fd);
}

int perf_session_add(struct perf_session *session, struct perf_event *event)
{
	event->attr.sample_type |= COMMON_FIELDS;
	event->attr.sample_id_all = true;
	event->attr.use_clockid = true;
	event->attr.clockid = CAPTURE_CLOCK;
	for (size_t core = 0; core < session->cores.count; core++) {
		if (open_on_core(session, event, (int)core) < 0 &&
		    cpu_set_has(&session->online, (int)core)) {
			close_event(session, event);
			return -1;
		}
	}
	vec_push(&session->events, event);
	return 0;
}

void perf_session_remove_last(struct perf_session *session)
{
	close_event(session, session->events.items[--session->events.count]);
}

void perf_session_enable_one(struct perf_session *session, struct perf_event *event)
{
	event->held = false;
	vec_foreach(core, &session->cores)
		vec_foreach(handle, &core->handles)
			if (handle->event == event && !handle->awaits_exec)
				ioctl(handle->fd, PERF_EVENT_IOC_ENABLE, 0);
}

void perf_session_hold(struct perf_session *session, struct perf_event *event)
{
	event->held = true;
	vec_foreach(core, &session->cores)
		vec_foreach(handle, &core->handles) {
			if (handle->event != event)
				continue;
			ioctl(handle->fd, PERF_EVENT_IOC_DISABLE, 0);
			handle->awaits_exec = false;
		}
}

static void enable_core(const struct perf_core *core, bool enable)
{
	vec_foreach(handle, &core->handles)
		if (!handle->event->leader && !handle->event->held &&
		    !(enable && handle->awaits_exec))
			ioctl(handle->fd, enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE,
			      0);
}

void perf_session_enable(struct perf_session *session, bool enable)
{
	vec_foreach(core, &session->cores)
		enable_core(core, enable);
	vec_foreach(target, &session->targets)
		target->awaits_exec = false;
}

void perf_session_leave_core(struct perf_session *session, int number)
{
	struct perf_core *core = &session->cores.items[number];
	size_t kept = 0;

	if (session->system_wide)
		close_core(session, number);
	vec_foreach(handle, &core->handles) {
		if (handle->event->whole_core)
			file_close(&handle->fd);
		else
			core->handles.items[kept++] = *handle;
	}
	core->handles.count = kept;
}

static bool is_open_on(const struct perf_core *core, const struct perf_event *event)
{
	vec_foreach(handle, &core->handles)
		if (handle->event == event)
			return true;
	return false;
}

int perf_session_join_core(struct perf_session *session, int core)
{
	if (!session->cores.items[core].ring.control && map_ring(session, core) < 0)
		return -1;
	vec_foreach(event, &session->events) {
		if (is_open_on(&session->cores.items[core], *event))
			continue;
		if (open_on_core(session, *event, core) < 0) {
			perf_session_leave_core(session, core);
			return -1;
		}
		if ((*event)->on_reopen)
			(*event)->on_reopen((*event)->context, core);
	}
	enable_core(&session->cores.items[core], true);
	return 0;
}

void perf_session_close(struct perf_session *session)
{
	close_cores(session);
	tracker_free(session->tracker);
	vec_free(&session->targets);
	vec_free(&session->cores);
	vec_free(&session->events);
	idmap_free(&session->event_by_id);
	pool_free(&session->pool);
}

bool perf_handle_read(const struct perf_handle *handle, uint64_t *words, size_t count,
		      struct perf_reading *reading)
{
	ssize_t size = read(handle->fd, words, count * sizeof(*words));

	return size > 0 && perf_parse_reading(words, size / sizeof(*words),
					      handle->event->attr.read_format, reading);
}

static void look_ahead(const struct perf_session *session, struct perf_core *core)
{
	static const struct perf_layout common = { .sample_type = COMMON_FIELDS };

	core->next = ring_peek(&core->ring);
	if (!core->next)
		return;
	ring_prefetch(&core->ring, core->next);
	if (perf_parse_stamp(core->next, &common, &core->next_stamp))
		core->next_time =
			(int64_t)core->next_stamp.time - session->recorder->capture.facts.monotonic;
}

static void deliver(struct perf_session *session, struct perf_core *core)
{
	const struct perf_event_header *record = core->next;
	struct moment at = { .core = (int32_t)(core - session->cores.items),
			     .time = MAX(core->next_time, 0),
			     .previous = core->latest };

	core->latest = MAX(core->latest, at.time);
	if (core->next_time < 0 && perf_record_is_switch(record))
		return;
	if (record->type != PERF_RECORD_SAMPLE) {
		if (record->type != PERF_RECORD_LOST ||
		    gaps_take_report(session, at, perf_record_words(record)[1]))
			tracker_record(session->tracker, at, record, &core->next_stamp);
		return;
	}
	const struct perf_event *event = idmap_get(&session->event_by_id, perf_record_id(record));
	struct perf_sample sample;

	if (!event || !event->on_sample)
		return;
	struct perf_layout layout = { .sample_type = event->attr.sample_type,
				      .read_format = event->attr.read_format,
				      .user_registers = event->attr.sample_regs_user };

	if (perf_parse_sample(record, &layout, &sample))
		event->on_sample(event->context, at, &sample);
}

/* The core with the oldest record, and the time until which it stays so. */
static struct perf_core *oldest(struct perf_session *session, int64_t *until)
{
	struct perf_core *found = NULL;

	vec_foreach(core, &session->cores) {
		if (!core->next || core->next_time > *until)
			continue;
		if (found)
			*until = MAX(found->next_time, core->next_time);
		if (!found || core->next_time < found->next_time)
			found = core;
	}
	return found;
}

void perf_session_drain(struct perf_session *session, int64_t until)
{
	const struct recorder *recorder = session->recorder;

	vec_foreach(core, &session->cores) {
		core->ring.was_full = false;
		ring_refresh(&core->ring);
		look_ahead(session, core);
	}
	while (!recorder_is_full(recorder)) {
		int64_t turn_ends = until;
		struct perf_core *core = oldest(session, &turn_ends);

		if (!core)
			break;
		do {
			deliver(session, core);
			ring_consume(&core->ring, core->next);
			look_ahead(session, core);
		} while (core->next && core->next_time <= turn_ends && !recorder_is_full(recorder));
		if (!core->next && core->ring.was_full)
			census_distrust_maps(&session->census, until);
	}
	vec_foreach(core, &session->cores) {
		ring_release(&core->ring);
		if (core->ring.was_full)
			census_note_loss(&session->census);
	}
	if (!recorder_is_full(recorder))
		census_catch_up(&session->census, until);
}
