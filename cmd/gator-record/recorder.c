#include "gator-record/recorder.h"

#include "cli/cli.h"

void recorder_add_source(struct recorder *recorder, const struct source_operations *operations,
			 void *self)
{
	vec_push(&recorder->sources, (struct source){ .operations = operations, .self = self });
}

void recorder_watch(struct recorder *recorder, int fd, short events, ready_function *ready,
		    void *self)
{
	size_t i = 0;

	while (i < recorder->descriptors.count && recorder->descriptors.items[i].fd >= 0)
		i++;
	*vec_at(&recorder->descriptors, i) =
		(struct pollfd){ .fd = fd, .events = events, .revents = 0 };
	*vec_at(&recorder->watchers, i) = (struct watcher){ .ready = ready, .self = self };
}

void recorder_unwatch(struct recorder *recorder, int fd)
{
	vec_foreach(descriptor, &recorder->descriptors)
		if (descriptor->fd == fd)
			*descriptor = (struct pollfd){ .fd = -1 };
}

void recorder_emit(void *context, const struct event *event)
{
	struct recorder *recorder = context;

	if (event_has_stack(event)) {
		recorder->samples += event->kind == EVENT_SAMPLE;
		vec_foreach(source, &recorder->sources)
			if (source->operations->observe)
				source->operations->observe(source->self, event);
	} else if (event->kind == EVENT_SWITCH) {
		vec_foreach(source, &recorder->sources)
			if (source->operations->switched)
				source->operations->switched(source->self, event);
	} else if (event->kind == EVENT_THREAD) {
		if (event->thread.change == THREAD_EXITED)
			recorder->last_exit = event->time;
		vec_foreach(source, &recorder->sources)
			if (source->operations->thread_changed)
				source->operations->thread_changed(source->self, event);
	}
	recorder->latest = MAX(recorder->latest, event->time);
	apc_write(recorder->writer, event);
}

void recorder_emit_counter(struct recorder *recorder, uint32_t counter, int64_t time, int32_t core,
			   int32_t tid, int64_t value)
{
	recorder_emit(recorder, &(struct event){ .kind = EVENT_COUNTER,
						 .core = core,
						 .tid = tid,
						 .time = time,
						 .counter = { .index = counter, .value = value } });
}

void recorder_stop(struct recorder *recorder, enum stop_reason reason)
{
	if (recorder->capture.facts.stop_reason == STOP_UNKNOWN)
		recorder->capture.facts.stop_reason = reason;
}

void recorder_show_doubt(const struct doubt *doubt)
{
	cli_warn("%s", doubt->text);
	if (doubt->remedy && *doubt->remedy)
		cli_hint("%s", doubt->remedy);
}

void recorder_doubt(struct recorder *recorder, const struct doubt *doubt)
{
	if (doubts_add_copy(&recorder->capture.doubts, doubt))
		recorder_show_doubt(doubt);
}

void recorder_warn(struct recorder *recorder, enum doubt_code code, const char *remedy,
		   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);

	recorder_doubt(recorder, &(struct doubt){ .code = code, .text = text, .remedy = remedy });
	free(text);
}
