#include "gator-convert/threads.h"

void log_threads_init(struct log_threads *threads)
{
	*threads = (struct log_threads){ 0 };
	vec_push(&threads->all, (struct log_thread){ .name = INTERN_NONE });
	idmap_put(&threads->by_number, 0)->index = THREAD_IDLE;
}

void log_threads_free(struct log_threads *threads)
{
	vec_free(&threads->all);
	idmap_free(&threads->by_number);
	idmap_free(&threads->by_name);
	idmap_free(&threads->by_folded_name);
	intern_free(&threads->names);
	intern_free(&threads->folded_names);
}

static uint32_t find_or_add(struct log_threads *threads, struct idmap *map, uint64_t key,
			    struct log_thread thread)
{
	const struct idmap_slot *slot = idmap_find(map, key);

	if (slot)
		return slot->index;
	idmap_put(map, key)->index = threads->all.count;
	vec_push(&threads->all, thread);
	return threads->all.count - 1;
}

uint32_t log_threads_numbered(struct log_threads *threads, uint64_t number)
{
	uint32_t *recent = &threads->recent[number % ARRAY_SIZE(threads->recent)];

	if (threads->all.items[*recent].number != number)
		*recent = find_or_add(threads, &threads->by_number, number,
				      (struct log_thread){ .number = number, .name = INTERN_NONE });
	return *recent;
}

uint32_t log_threads_named(struct log_threads *threads, struct slice name)
{
	uint32_t id = intern_bytes(&threads->names, name.data, name.size);

	return find_or_add(threads, &threads->by_name, id, (struct log_thread){ .name = id });
}

uint32_t log_threads_fold(struct log_threads *threads, struct slice name)
{
	size_t size = name.size - (name.size > 1 && name.data[name.size - 1] == '.');
	char *folded = xstrndup(name.data, size);

	for (char *at = folded; *at; at++)
		*at = (char)(is_letter(*at) ? *at | 0x20 : *at);

	uint32_t id = intern_text(&threads->folded_names, folded);

	free(folded);
	return id;
}

uint32_t log_threads_loosely_named(struct log_threads *threads, struct slice name,
				   bool *is_respelled)
{
	uint32_t id = intern_bytes(&threads->names, name.data, name.size);
	const struct idmap_slot *slot = idmap_find(&threads->by_name, id);
	size_t known = threads->all.count;

	*is_respelled = false;
	if (slot)
		return slot->index;

	uint32_t thread =
		find_or_add(threads, &threads->by_folded_name, log_threads_fold(threads, name),
			    (struct log_thread){ .name = id });

	idmap_put(&threads->by_name, id)->index = thread;
	*is_respelled = thread < known;
	return thread;
}

uint32_t log_threads_rows_of(const struct log_threads *threads, struct slice name)
{
	const struct idmap_slot *slot =
		idmap_find(&threads->by_name, intern_find(&threads->names, name.data, name.size));

	return slot ? threads->all.items[slot->index].rows : 0;
}

void log_threads_rename(struct log_threads *threads, uint32_t thread, struct slice name)
{
	/* What ftrace prints once a name has dropped out of its cache. */
	if (slice_is(name, "<...>"))
		return;
	if (name.size && thread != THREAD_IDLE && intern_count(&threads->names) < 2 * THREADS_MAX)
		threads->all.items[thread].name =
			intern_bytes(&threads->names, name.data, MIN(name.size, NAME_MAX_BYTES));
}

int32_t log_threads_spare_tid(struct log_threads *threads)
{
	while (idmap_find(&threads->by_number, ++threads->last_spare_tid))
		continue;
	return threads->last_spare_tid;
}

void log_threads_assign_tids(struct log_threads *threads)
{
	for (size_t i = THREAD_IDLE + 1; i < threads->all.count; i++) {
		struct log_thread *thread = &threads->all.items[i];
		bool fits = thread->number && thread->number <= INT32_MAX;

		thread->tid = fits ? (int32_t)thread->number : log_threads_spare_tid(threads);
		thread->pid = thread->pid ? thread->pid : thread->tid;
		if (fits || thread->name != INTERN_NONE)
			continue;
		char *address = xasprintf("0x%" PRIx64, thread->number);

		thread->name = intern_text(&threads->names, address);
		free(address);
	}
}
