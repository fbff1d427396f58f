#include "gator-dump/html/log.h"

#include "gator-dump/json.h"

#define LOG_SIZE_MAX (2 * MIB)

/* What an entry adds to the page, beyond its text. */
#define ENTRY_SIZE 80

struct log_entry {
	int64_t time, end;
	const struct thread *thread;
	const char *group, *channel, *text;
};

static size_t *unended_on(struct page_log *log, const struct thread *thread,
			  const struct event *event)
{
	const char *group = event->annotation.group;
	char *key = xasprintf("%" PRIu32 " %s\n%s", thread->index, group ? group : "",
			      event->annotation.channel);
	size_t *place = vec_at(&log->unended, intern_text(&log->channels, key));

	free(key);
	return place;
}

/* Text lasts until the next on its channel, which may be empty, or else until its thread ends. */
static void on_annotation(void *self, const struct thread *thread, const struct event *event)
{
	struct page_log *log = self;
	size_t *unended = event->annotation.channel ? unended_on(log, thread, event) : NULL;

	if (unended && *unended) {
		vec_at(&log->entries, *unended - 1)->end = event->time;
		*unended = 0;
	}
	if (unended && !*event->annotation.text)
		return;
	if (log->size > LOG_SIZE_MAX) {
		log->left_out++;
		return;
	}
	int64_t end = unended ? MIN(thread_end(thread), log->view->to) : event->time;

	vec_push(&log->entries,
		 (struct log_entry){ .time = event->time,
				     .end = MAX(end, event->time),
				     .thread = thread,
				     .group = pool_strdup(&log->pool, event->annotation.group),
				     .channel = pool_strdup(&log->pool, event->annotation.channel),
				     .text = pool_strdup(&log->pool, event->annotation.text) });
	log->size += ENTRY_SIZE + strlen(event->annotation.text);
	if (!unended)
		return;
	log->size += strlen(event->annotation.channel) +
		     (event->annotation.group ? strlen(event->annotation.group) : 0);
	*unended = log->entries.count;
}

struct observer page_log_observer(struct page_log *log, const struct view *view)
{
	*log = (struct page_log){ .view = view };
	return (struct observer){ .self = log, .annotation = on_annotation };
}

void page_log_free(struct page_log *log)
{
	vec_free(&log->entries);
	intern_free(&log->channels);
	vec_free(&log->unended);
	pool_free(&log->pool);
}

void page_log_describe(const struct page_log *log, struct buffer *json)
{
	json_open(json, "log", '[');
	vec_foreach(entry, &log->entries) {
		json_open(json, NULL, '{');
		json_integer(json, "time", entry->time);
		json_integer(json, "end", entry->end);
		json_integer(json, "thread", entry->thread->index);
		json_text(json, "group", entry->group);
		json_text(json, "channel", entry->channel);
		json_text(json, "text", entry->text);
		json_close(json, '}');
	}
	json_close(json, ']');
}
