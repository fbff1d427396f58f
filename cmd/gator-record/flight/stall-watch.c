#include "gator-record/flight/stall-watch.h"

#include "util/number.h"
#include "util/text.h"

#include <fnmatch.h>
#include <stdio.h>

/* The kernel keeps so much of a name. */
#define NAME_LENGTH 15

#define NOT_WAITING (-1)

struct watched {
	char name[64];
	int32_t core;    /* that it has, or last had */
	int64_t left_at; /* NOT_WAITING also after a gap */
	bool has_fired;
};

void stall_watch_free(struct stall_watch *watch)
{
	idmap_foreach(slot, &watch->threads)
		free(slot->pointer);
	idmap_free(&watch->threads);
	vec_free(&watch->running);
}

static bool is_called(const char *subject, const char *name)
{
	return text_equal_nocase(subject, name) ||
	       (strlen(name) == NAME_LENGTH && strncasecmp(subject, name, NAME_LENGTH) == 0);
}

/*
 * A runtime's spare workers keep the name of their program, and sleep for ever. So that name means
 * only the first thread, unless it is spelt as a pattern.
 */
static bool is_meant(const struct stall_watch *watch, const struct event *event)
{
	const char *subject = watch->spec->subject, *name = event->thread.name;
	int64_t tid;

	if (parse_integer(subject, 1, INT32_MAX, &tid) && tid == event->tid)
		return true;
	if (!is_called(subject, name))
		return fnmatch(subject, name, FNM_CASEFOLD) == 0;
	return event->tid == event->thread.pid || !idmap_find(&watch->threads, event->thread.pid);
}

static int32_t core_of(const struct stall_watch *watch, int32_t tid)
{
	for (size_t core = 0; core < watch->running.count; core++)
		if (watch->running.items[core] == tid)
			return (int32_t)core;
	return NO_CORE;
}

static void see_thread(struct stall_watch *watch, const struct event *event)
{
	struct watched *thread = idmap_get(&watch->threads, event->tid);

	if (event->thread.change == THREAD_EXITED || !is_meant(watch, event)) {
		idmap_remove(&watch->threads, event->tid);
		free(thread);
		return;
	}
	if (!thread) {
		thread = xzalloc(1, sizeof(*thread));
		*thread = (struct watched){ .core = core_of(watch, event->tid),
					    .left_at = NOT_WAITING };
		idmap_put(&watch->threads, event->tid)->pointer = thread;
	}
	snprintf(thread->name, sizeof(thread->name), "%s", event->thread.name);
	watch->has_matched = true;
}

static bool fire(const struct stall_watch *watch, int32_t tid, const struct watched *thread,
		 int64_t time, bool has_ended)
{
	struct occasion occasion = { .trigger = watch->spec->text,
				     .time = time,
				     .tid = tid,
				     .is_stall = true,
				     .client = -1,
				     .is_automatic = true };

	snprintf(occasion.cause, sizeof(occasion.cause), "%s (tid %" PRId32 ") %s for %s",
		 thread->name, tid, has_ended ? "waited" : "was still waiting, and had been",
		 format_duration(time - thread->left_at).text);
	return watch->sink.take(watch->sink.context, &occasion);
}

static void see_switch(struct stall_watch *watch, const struct event *event)
{
	int32_t *running = vec_at(&watch->running, event->core);
	struct watched *outgoing = idmap_get(&watch->threads, *running);
	struct watched *incoming = idmap_get(&watch->threads, event->tid);

	*running = event->tid;
	if (outgoing && outgoing->core == event->core)
		outgoing->left_at = event->time;
	if (!incoming)
		return;
	if (incoming->left_at != NOT_WAITING &&
	    event->time - incoming->left_at > watch->spec->limit_ns)
		fire(watch, event->tid, incoming, event->time, true);
	incoming->core = event->core;
	incoming->left_at = NOT_WAITING;
	incoming->has_fired = false;
}

/* Any thread may have run unseen on that core. */
static void see_gap(struct stall_watch *watch, const struct event *event)
{
	*vec_at(&watch->running, event->core) = IDLE_TID;
	idmap_foreach(slot, &watch->threads)
		((struct watched *)slot->pointer)->left_at = NOT_WAITING;
}

static void see_sleeper(struct stall_watch *watch, const struct event *event)
{
	struct watched *thread = idmap_get(&watch->threads, event->tid);

	if (thread && thread->core == NO_CORE)
		thread->left_at = 0;
}

void stall_watch_see(struct stall_watch *watch, const struct event *event)
{
	if (event->kind == EVENT_SWITCH)
		see_switch(watch, event);
	else if (event->kind == EVENT_THREAD && event->tid != IDLE_TID)
		see_thread(watch, event);
	else if (event->kind == EVENT_WAIT && !event->time)
		see_sleeper(watch, event);
	else if (event->kind == EVENT_LOSS && event->loss.length)
		see_gap(watch, event);
}

/* A hang that begins in a hold-off is offered again until that is over. */
void stall_watch_tick(struct stall_watch *watch, int64_t now)
{
	idmap_foreach(slot, &watch->threads) {
		struct watched *thread = slot->pointer;

		if (thread->left_at == NOT_WAITING || thread->has_fired ||
		    now - thread->left_at <= watch->spec->limit_ns + watch->patience_ns)
			continue;
		thread->has_fired = fire(watch, (int32_t)slot->key, thread, now, false);
	}
}
