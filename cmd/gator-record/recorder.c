#include "gator-record/recorder.h"

#include "cli/cli.h"
#include "gator-record/flight/flight.h"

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

void recorder_observe(struct recorder *recorder, const struct event *event)
{
	if (!event_has_stack(event))
		return;
	recorder->samples += event->kind == EVENT_SAMPLE;
	vec_foreach(source, &recorder->sources)
		if (source->operations->observe)
			source->operations->observe(source->self, event);
}

void recorder_emit(void *context, const struct event *event)
{
	struct recorder *recorder = context;

	recorder_observe(recorder, event);
	if (event->kind == EVENT_SWITCH) {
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
	if (recorder->writer)
		apc_write(recorder->writer, event);
	else
		flight_take(recorder->flight, event);
}

void recorder_count_cut(struct recorder *recorder, int64_t time, struct walk_end end)
{
	if (recorder->writer)
		cuts_add_to_losses(&recorder->cuts, end, &recorder->images,
				   &recorder->capture.losses);
	else if (end.cause != CUT_NONE)
		history_add_cut(flight_history(recorder->flight), time, end);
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

void recorder_judge(struct recorder *recorder)
{
	vec_foreach(source, &recorder->sources)
		if (source->operations->judge)
			source->operations->judge(source->self);
}

/* Every step is tried, so that one failure costs as little of the capture as it can. */
int recorder_finish(struct recorder *recorder, int result, struct error *first_error)
{
	struct error later;

	if (apc_writer_end_data(recorder->writer, result ? &later : first_error) < 0)
		result = -1;
	vec_foreach(source, &recorder->sources)
		if (source->operations->finish)
			source->operations->finish(source->self);
	if (apc_writer_finish(recorder->writer, result ? &later : first_error) < 0)
		result = -1;
	if (result < 0)
		error_set_remedy(first_error,
				 "the capture ends there; what was written before can be read");
	return result;
}

void recorder_show_doubt(const struct doubt *doubt)
{
	cli_warn("%s", doubt->text);
	if (doubt->remedy && *doubt->remedy)
		cli_hint("%s", doubt->remedy);
}

/* Each snapshot of a night would repeat the same ones, and has them in its summary. */
void recorder_doubt(struct recorder *recorder, const struct doubt *doubt)
{
	if (doubts_add_copy(&recorder->capture.doubts, doubt) &&
	    recorder->capture.facts.stop_reason != STOP_SNAPSHOT)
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
