#include "gator-convert/mentions.h"

#include "gator-convert/decimal.h"
#include "gator-convert/vocabulary.h"

void mentions_free(struct mentions *mentions)
{
	intern_free(&mentions->texts);
	vec_free(&mentions->all);
}

uint32_t mentions_add(struct mentions *mentions, struct slice text)
{
	if (!text.size || mentions->all.count == THREADS_MAX)
		return THREAD_NONE;

	uint32_t index = intern_bytes(&mentions->texts, text.data, MIN(text.size, NAME_MAX_BYTES));

	vec_at(&mentions->all, index);
	return index;
}

/* A thread that has an id may be mentioned by its name, unless another has that name too. */
static void index_names(struct log_threads *threads, struct idmap *by_name)
{
	for (uint32_t i = THREAD_IDLE + 1; i < threads->all.count; i++) {
		uint32_t name = threads->all.items[i].name;

		if (name == INTERN_NONE)
			continue;
		name = log_threads_fold(threads, slice_of(intern_get(&threads->names, name)));

		struct idmap_slot *slot = idmap_put(by_name, name);

		slot->index = slot->index ? THREAD_NONE : i;
	}
}

static uint32_t find_thread(struct log_threads *threads, const struct idmap *by_name,
			    struct slice text, char mark)
{
	const struct idmap_slot *slot;
	uint64_t number;

	if (decimal_parse_whole(text, mark ? mark : '.', &number)) {
		slot = idmap_find(&threads->by_number, number);
	} else {
		uint32_t name = log_threads_fold(threads, text);

		slot = idmap_find(&threads->by_folded_name, name);
		slot = slot ? slot : idmap_find(by_name, name);
	}
	return slot && slot->index != THREAD_IDLE ? slot->index : THREAD_NONE;
}

/* As with the log's own threads, a number that fits is the tid, and a name gets a free one. */
static struct waker outsider(struct log_threads *threads, const char *name)
{
	struct waker waker = { .kind = waker_named(slice_of(name)) };
	uint64_t number;

	if (waker.kind != WAKER_THREAD)
		return waker;
	waker.stranger = name;
	if (decimal_parse_whole(slice_of(name), 0, &number) && number <= INT32_MAX)
		waker.tid = (int32_t)number;
	else
		waker.tid = log_threads_spare_tid(threads);
	return waker;
}

void mentions_resolve(struct mentions *mentions, struct log_threads *threads, char mark)
{
	struct idmap by_name = { 0 };

	if (mentions->all.count)
		index_names(threads, &by_name);
	for (uint32_t i = 0; i < mentions->all.count; i++) {
		struct mention *mention = &mentions->all.items[i];
		struct slice text = slice_of(intern_get(&mentions->texts, i));

		mention->thread = find_thread(threads, &by_name, text, mark);
		if (mention->thread == THREAD_NONE) {
			mention->waker = outsider(threads, text.data);
			continue;
		}
		struct log_thread *thread = &threads->all.items[mention->thread];

		mention->waker = (struct waker){ .kind = WAKER_THREAD, .tid = thread->tid };
		thread->is_born |= mention->is_born;
	}
	idmap_free(&by_name);
}
