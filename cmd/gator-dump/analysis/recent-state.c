/*
 * Which old events still matter: those from which a replay learns the names and states of the
 * living threads, who has each core, and each counter's last reading.
 */
#include "gator-dump/analysis/recent.h"
#include "util/idmap.h"

/* A thread still runs for a while after its exit is reported. */
#define EXIT_LINGER_NS NS_PER_SEC

/* What an event can be to a thread. All but the first mean the latest such event. */
enum role {
	ROLE_BIRTH,
	ROLE_EXEC,
	ROLE_NAME,
	ROLE_EXIT,
	ROLE_ARRIVAL,
	ROLE_WAIT,
	ROLE_WAKEUP,
	ROLE_SAMPLE,      /* which tells its mode */
	ROLE_SAMPLED_RUN, /* the switch without which that sample would not count */
	ROLE_DEPARTURE,
	ROLES,
};

typedef const struct kept_event *mark;

struct thread_marks {
	mark roles[ROLES];
	int32_t pid;
	bool is_needed;
};

struct core_marks {
	mark switched, idled, gap;
	mark displaced; /* the first sample since the switch that was another thread's */
};

struct marks {
	const struct kept_event *events;
	uint8_t *relevance;
	int64_t time;
	VEC(struct thread_marks) threads;
	VEC(struct core_marks) cores;
	struct idmap thread_by_tid; /* a place in those */
	struct idmap readings;      /* the latest, by counter, core and thread */
};

static struct thread_marks *thread_of(struct marks *marks, int32_t tid)
{
	return vec_at(&marks->threads, idmap_number(&marks->thread_by_tid, (uint32_t)tid));
}

static struct thread_marks *find_thread(const struct marks *marks, int32_t tid)
{
	const struct idmap_slot *slot = idmap_find(&marks->thread_by_tid, (uint32_t)tid);

	return slot ? &marks->threads.items[slot->index] : NULL;
}

static struct core_marks *core_of(struct marks *marks, mark event)
{
	return vec_at(&marks->cores, MAX(event->core, 0));
}

static void keep(struct marks *marks, mark event, enum relevance relevance)
{
	if (event && marks->relevance[event - marks->events] < relevance)
		marks->relevance[event - marks->events] = relevance;
}

static void note_switch(struct marks *marks, mark event)
{
	struct core_marks *core = core_of(marks, event);
	struct thread_marks *thread = core->switched ? thread_of(marks, core->switched->tid) : NULL;

	if (thread && thread->roles[ROLE_ARRIVAL] == core->switched)
		thread->roles[ROLE_DEPARTURE] = event;
	core->switched = event;
	core->displaced = NULL;
	thread = thread_of(marks, event->tid);
	thread->roles[ROLE_ARRIVAL] = event;
	thread->roles[ROLE_DEPARTURE] = NULL;
}

/* As in threads_follow(), a link after an exit begins a new thread, and a name revives the old. */
static void note_change(struct marks *marks, mark event)
{
	struct thread_marks *thread = thread_of(marks, event->tid);
	enum thread_change change = event->whole->thread.change;

	if (change == THREAD_EXITED) {
		thread->roles[ROLE_EXIT] = event;
	} else if (change == THREAD_NAMED) {
		thread->roles[ROLE_NAME] = event;
		thread->roles[ROLE_EXIT] = NULL;
	} else {
		if (thread->roles[ROLE_EXIT])
			*thread = (struct thread_marks){ 0 };
		thread->roles[thread->roles[ROLE_BIRTH] ? ROLE_EXEC : ROLE_BIRTH] = event;
		thread->pid = event->whole->thread.pid;
	}
}

static void note_sample(struct marks *marks, mark event)
{
	struct core_marks *core = core_of(marks, event);
	mark run = core->switched;

	if (!core->displaced && (!run || run->tid != event->tid))
		core->displaced = event;
	if (core->displaced)
		return;
	struct thread_marks *thread = thread_of(marks, event->tid);

	thread->roles[ROLE_SAMPLE] = event;
	thread->roles[ROLE_SAMPLED_RUN] = run;
}

static void note_loss(struct marks *marks, mark event)
{
	int64_t length = event->whole->loss.length;

	if (length)
		core_of(marks, event)->gap = event;
	if (event->time + length > marks->time)
		keep(marks, event, RELEVANT);
}

static uint64_t reading_key(mark event, int32_t tid)
{
	return (uint64_t)event->counter << 44 | (uint64_t)(event->core + 1) << 31 | (uint32_t)tid;
}

/* The second key keeps the time of the counter's last poll, even if its threads are gone. */
static void note_reading(struct marks *marks, mark event)
{
	idmap_put(&marks->readings, reading_key(event, MAX(event->tid, 0)))->pointer =
		(void *)event;
	idmap_put(&marks->readings, reading_key(event, INT32_MAX))->pointer = (void *)event;
}

static void note(struct marks *marks, mark event)
{
	switch (event->kind) {
	case EVENT_SWITCH:
		note_switch(marks, event);
		break;
	case EVENT_THREAD:
		note_change(marks, event);
		break;
	case EVENT_SAMPLE:
		note_sample(marks, event);
		break;
	case EVENT_COUNTER:
		note_reading(marks, event);
		break;
	case EVENT_LOSS:
		note_loss(marks, event);
		break;
	case EVENT_IDLE:
		core_of(marks, event)->idled = event;
		break;
	case EVENT_WAIT:
		thread_of(marks, event->tid)->roles[ROLE_WAIT] = event;
		break;
	case EVENT_WAKEUP:
		thread_of(marks, event->tid)->roles[ROLE_WAKEUP] = event;
		break;
	default:
		break;
	}
}

/* A process goes by the name of its first thread, even once that has exited. */
static void find_needed_threads(struct marks *marks)
{
	vec_foreach(thread, &marks->threads) {
		mark exit = thread->roles[ROLE_EXIT];
		struct thread_marks *leader = find_thread(marks, thread->pid);

		if (exit && exit->time < marks->time - EXIT_LINGER_NS)
			continue;
		thread->is_needed = true;
		if (leader)
			leader->is_needed = true;
	}
}

static bool is_reading_needed(const struct marks *marks, const struct idmap_slot *slot)
{
	mark event = slot->pointer;
	const struct thread_marks *thread = find_thread(marks, event->tid);

	return event->tid <= 0 || slot->key == reading_key(event, INT32_MAX) ||
	       (thread && thread->is_needed);
}

static void keep_marked(struct marks *marks)
{
	vec_foreach(thread, &marks->threads)
		for (int role = 0; thread->is_needed && role < ROLES; role++)
			keep(marks, thread->roles[role],
			     role == ROLE_DEPARTURE ? RELEVANT_AS_END : RELEVANT);
	vec_foreach(core, &marks->cores) {
		keep(marks, core->switched, RELEVANT);
		keep(marks, core->displaced, RELEVANT);
		keep(marks, core->idled, RELEVANT);
		keep(marks, core->gap, RELEVANT);
	}
	idmap_foreach(slot, &marks->readings)
		if (is_reading_needed(marks, slot))
			keep(marks, slot->pointer, RELEVANT);
}

void recent_judge(const struct kept_event *events, size_t count, int64_t time, uint8_t *relevance)
{
	struct marks marks = { .events = events, .relevance = relevance, .time = time };

	for (size_t i = 0; i < count; i++)
		note(&marks, &events[i]);
	find_needed_threads(&marks);
	keep_marked(&marks);
	vec_free(&marks.threads);
	vec_free(&marks.cores);
	idmap_free(&marks.thread_by_tid);
	idmap_free(&marks.readings);
}
