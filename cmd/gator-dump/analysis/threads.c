#include "gator-dump/analysis/threads.h"

#include "util/text.h"

#include <fnmatch.h>

static bool lists(const id_list *ids, int32_t id)
{
	vec_foreach(item, ids)
		if (*item == id)
			return true;
	return false;
}

static bool matches(const struct filter *filter, const struct thread *thread)
{
	bool named = !filter->tids.count && !filter->names.count;

	vec_foreach(pattern, &filter->names)
		named = named || text_equal(*pattern, thread->name) ||
			fnmatch(*pattern, thread->name, 0) == 0;
	return (named || lists(&filter->tids, thread->tid)) &&
	       (!filter->pids.count || lists(&filter->pids, thread->pid));
}

static const char *keep_name(struct threads *threads, const char *name)
{
	return intern_get(&threads->names, intern_text(&threads->names, name));
}

static struct thread *thread_new(struct threads *threads, int32_t tid)
{
	struct thread *thread = xzalloc(1, sizeof(*thread));
	char *number = xasprintf("%" PRId32, tid);
	const char *name = tid > 0 ? number : tid == IDLE_TID ? "idle" : "[exiting]";

	*thread = (struct thread){ .index = threads->all.count,
				   .pid = tid,
				   .tid = tid,
				   .name = keep_name(threads, name),
				   .leader = thread,
				   .process_end = INT64_MAX };
	thread->selected = thread->process_is_selected = matches(threads->filter, thread);
	vec_push(&threads->all, thread);
	free(number);
	return thread;
}

struct thread *threads_make_up(struct threads *threads, int32_t tid)
{
	struct thread *thread = thread_new(threads, tid);

	idmap_put(&threads->first, (uint32_t)tid)->pointer = thread;
	idmap_put(&threads->current, (uint32_t)tid)->pointer = thread;
	return thread;
}

struct thread *threads_find_stranger(struct threads *threads, int32_t tid, const char *name)
{
	if (tid == IDLE_TID)
		return threads_idle(threads);
	uint32_t number = intern_text(&threads->names, *name ? name : "[unnamed]");
	struct idmap_slot *slot = idmap_put(&threads->strangers, id_pair(tid, number));
	struct thread *thread = slot->pointer;

	if (thread)
		return thread;
	slot->pointer = thread = xzalloc(1, sizeof(*thread));
	*thread = (struct thread){ .pid = tid,
				   .tid = tid,
				   .name = intern_get(&threads->names, number),
				   .leader = thread,
				   .is_stranger = true };
	return thread;
}

void threads_init(struct threads *threads, const struct filter *filter)
{
	*threads = (struct threads){ .filter = filter };
	threads_find(threads, IDLE_TID);
}

struct thread *threads_follow(struct threads *threads, const struct event *event)
{
	struct thread *thread = threads_find(threads, event->tid);

	if (thread_is_idle(thread))
		return thread;
	if (event->thread.change == THREAD_EXITED)
		thread->exited = true;

	/* A thread that calls exec takes over its first thread's id, and is then given a name. */
	if (event->thread.change == THREAD_NAMED)
		thread->exited = false;
	if (event->thread.change != THREAD_LINKED || !thread->exited)
		return thread;
	if (!thread->successor)
		thread->successor = thread_new(threads, event->tid);
	idmap_put(&threads->current, (uint32_t)event->tid)->pointer = thread->successor;
	return thread->successor;
}

void threads_rewind(struct threads *threads)
{
	idmap_foreach(slot, &threads->first)
		idmap_put(&threads->current, slot->key)->pointer = slot->pointer;
	vec_foreach(thread, &threads->all)
		(*thread)->exited = false;
}

static void learn_time(struct thread *thread, const struct event *event, bool is_new)
{
	enum thread_change change = event->thread.change;

	if (change == THREAD_LINKED && is_new)
		thread->process_start = event->time;
	if (change == THREAD_LINKED)
		thread->linked_at = event->time;
	else if (change == THREAD_EXITED)
		thread->exited_at = event->time;
	else if (change == THREAD_NAMED && thread->exited_at > thread->replaced_at)
		thread->replaced_at = event->time;
}

void threads_learn(struct threads *threads, const struct event *event)
{
	if (event->tid == IDLE_TID)
		return;
	size_t known = threads->all.count;
	struct thread *thread = threads_follow(threads, event);
	enum thread_change change = event->thread.change;

	learn_time(thread, event, thread->index == known);
	if ((change == THREAD_EXISTED || change == THREAD_NAMED) && *event->thread.name)
		thread->name = keep_name(threads, event->thread.name);
	if (change == THREAD_EXISTED || change == THREAD_LINKED) {
		struct thread *leader = idmap_get(&threads->current, (uint32_t)event->thread.pid);

		thread->pid = event->thread.pid;
		thread->leader = leader && !thread_is_idle(leader) ? leader : thread;
		thread->in_kernel = event->thread.image == IMAGE_KERNEL;
	}
}

/* A thread that took its leader's place by calling exec never exits under its own id. */
static void find_process_ends(struct threads *threads)
{
	vec_foreach(thread, &threads->all)
		(*thread)->process_end = (*thread)->exited ? (*thread)->exited_at : INT64_MAX;
	vec_foreach(entry, &threads->all) {
		struct thread *thread = *entry, *leader = thread->leader;

		if (thread->linked_at >= leader->replaced_at)
			leader->process_end = MAX(leader->process_end, thread->process_end);
	}
}

/* Threads of a process whose main thread was introduced late, or never, still belong together. */
void threads_find_leaders(struct threads *threads)
{
	struct idmap stand_ins = { 0 };

	vec_foreach(entry, &threads->all) {
		struct thread *thread = *entry;
		struct thread *leader = idmap_get(&threads->first, (uint32_t)thread->pid);

		if (thread->leader != thread || thread->pid == thread->tid)
			continue;
		struct idmap_slot *slot = idmap_put(&stand_ins, (uint32_t)thread->pid);

		if (!slot->pointer)
			slot->pointer = leader && leader->pid == thread->pid && thread->pid
						? leader
						: thread;
		thread->leader = slot->pointer;
	}
	idmap_free(&stand_ins);
	find_process_ends(threads);
}

void threads_select(struct threads *threads, const struct filter *filter)
{
	threads->filter = filter;
	vec_foreach(thread, &threads->all)
		(*thread)->selected = (*thread)->process_is_selected = matches(filter, *thread);
	vec_foreach(thread, &threads->all)
		(*thread)->leader->process_is_selected |= (*thread)->selected;
}

void threads_free(struct threads *threads)
{
	vec_foreach(thread, &threads->all)
		free(*thread);
	idmap_foreach(slot, &threads->strangers)
		free(slot->pointer);
	idmap_free(&threads->strangers);
	vec_free(&threads->all);
	idmap_free(&threads->first);
	idmap_free(&threads->current);
	intern_free(&threads->names);
}
