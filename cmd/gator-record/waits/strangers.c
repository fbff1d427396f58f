#include "gator-record/waits/strangers.h"

#include "util/slice.h"

#include <string.h>

#define NAME_SIZE 16 /* the kernel's */

struct holder {
	bool is_known;
	bool is_news; /* it is not recorded, and the capture has yet to hear of it */
	int32_t tid;  /* as tracepoints have it */
	char name[NAME_SIZE];
};

struct strangers {
	struct perf_session *session;
	struct event_sink sink;
	struct trace_field previous, next, next_name;
	VEC(struct holder) cores;
	bool is_wanted;

	/*
	 * A tracepoint's fields have the first pid namespace's ids, and a sample has ours. In any
	 * other, each thread shows both as it leaves a core, and so before it needs waking.
	 */
	bool is_contained;
	struct idmap own_ids;
};

struct strangers *strangers_new(struct perf_session *session, const char *format,
				struct event_sink sink)
{
	struct strangers read = { .session = session,
				  .sink = sink,
				  .is_contained = processes_are_contained() };

	if (!trace_format_field(format, "prev_pid", &read.previous) ||
	    !trace_format_field(format, "next_pid", &read.next) ||
	    !trace_format_field(format, "next_comm", &read.next_name))
		return NULL;
	return memcpy(xzalloc(1, sizeof(read)), &read, sizeof(read));
}

void strangers_free(struct strangers *strangers)
{
	if (!strangers)
		return;
	vec_free(&strangers->cores);
	idmap_free(&strangers->own_ids);
	free(strangers);
}

/* 0 for a thread that is outside our namespace, or has yet to show its id there. */
static int32_t own_id(const struct strangers *strangers, int32_t tid)
{
	if (!strangers->is_contained)
		return tid;
	const struct idmap_slot *slot = idmap_find(&strangers->own_ids, tid);

	return slot ? (int32_t)slot->index : 0;
}

static void learn_id(struct strangers *strangers, int32_t tid, int32_t own)
{
	if (strangers->is_contained && own > 0)
		idmap_put(&strangers->own_ids, tid)->index = own;
	else if (strangers->is_contained)
		idmap_remove(&strangers->own_ids, tid);
}

static const struct task_thread *find_recorded(const struct strangers *strangers, int32_t own)
{
	return tasks_find(tracker_tasks(strangers->session->tracker), own);
}

int32_t strangers_recorded_id(const struct strangers *strangers, int32_t tid)
{
	const struct task_thread *thread = find_recorded(strangers, own_id(strangers, tid));

	return thread && thread->exit_time == STILL_ALIVE ? thread->tid : 0;
}

int32_t strangers_next(const struct strangers *strangers, const struct perf_sample *sample)
{
	return strangers_recorded_id(strangers,
				     (int32_t)trace_field_value(&strangers->next, sample->raw));
}

static void tell(struct strangers *strangers, struct holder *holder, int64_t time)
{
	int32_t own = own_id(strangers, holder->tid);

	holder->is_news = false;
	event_emit(&strangers->sink,
		   &(struct event){ .kind = EVENT_STRANGER,
				    .core = (int32_t)(holder - strangers->cores.items),
				    .tid = own ? own : holder->tid,
				    .time = time,
				    .stranger = holder->name });
}

static void set_holder(struct strangers *strangers, struct moment at, int32_t tid,
		       struct slice name)
{
	struct holder *holder = vec_at(&strangers->cores, at.core);

	*holder = (struct holder){
		.is_known = true,
		.is_news =
			!strangers->session->system_wide && !strangers_recorded_id(strangers, tid),
		.tid = tid,
	};
	if (tid != IDLE_TID)
		memcpy(holder->name, name.data, MIN(name.size, NAME_SIZE - 1));
	if (holder->is_news && strangers->is_wanted)
		tell(strangers, holder, at.time);
}

void strangers_see_switch(struct strangers *strangers, struct moment at,
			  const struct perf_sample *sample)
{
	learn_id(strangers, (int32_t)trace_field_value(&strangers->previous, sample->raw),
		 sample->tid);
	set_holder(strangers, at, (int32_t)trace_field_value(&strangers->next, sample->raw),
		   slice_from(sample->raw, MIN(strangers->next_name.offset, sample->raw.size)));
}

void strangers_set_wanted(struct strangers *strangers, int64_t time, bool is_wanted)
{
	if (is_wanted && !strangers->is_wanted)
		vec_foreach(holder, &strangers->cores)
			if (holder->is_news)
				tell(strangers, holder, time);
	strangers->is_wanted = is_wanted;
}

/* Before a core's first switch, and after a loss, only /proc has the name. */
static const char *name_of_holder(struct strangers *strangers, struct moment at, int32_t tid,
				  int32_t own)
{
	const struct holder *holder = vec_at(&strangers->cores, at.core);
	struct task_status status;

	if (!holder->is_known || holder->tid != tid)
		set_holder(strangers, at, tid,
			   slice_of(own && task_read_status(own, own, &status) ? status.name : ""));
	return holder->name;
}

void strangers_identify(struct strangers *strangers, struct moment at,
			const struct perf_sample *sample, struct waker *waker)
{
	if (waker->tid == IDLE_TID)
		return;

	/* A thread that is exiting may have given up the id that samples have. */
	int32_t own = sample->tid > 0 ? sample->tid : own_id(strangers, waker->tid);

	if (!find_recorded(strangers, own))
		waker->stranger = name_of_holder(strangers, at, waker->tid, own);
	if (own)
		waker->tid = own;
}
