/* The tracks of threads and cores: states, wake-up arrows and samples, and the stacks of those. */
#include "gator-dump/analysis/interrupts.h"
#include "gator-dump/analysis/places.h"
#include "gator-dump/exports/trace/trace.h"

#include <stdio.h>

struct thread_tracks {
	struct trace *trace;
	struct places places;
	struct interrupts interrupts;
	struct profile stacks; /* all that events refer to */
	uint64_t arrows;
};

/* Viewers that show no stacks do show the arguments, so the function is given there too. */
static void add_function(struct thread_tracks *tracks, const char *key, uint32_t stack)
{
	const struct function *function = place_of_wait(&tracks->places, stack).function;

	if (!function)
		return;
	buffer_printf(&tracks->trace->event, ",\"%s\":", key);
	text_add_json(&tracks->trace->event, function->name);
}

static void add_stack(struct thread_tracks *tracks, uint32_t stack)
{
	if (stack == EMPTY_STACK)
		return;
	profile_add(&tracks->stacks, threads_idle(&tracks->trace->view->threads), stack, 0);
	buffer_printf(&tracks->trace->event, ",\"sf\":\"%" PRIu32 "\"", stack);
}

static void add_waker(struct thread_tracks *tracks, const struct wait *wait)
{
	struct wake waker = interrupts_settle(&tracks->interrupts, wait->wakeup);
	struct buffer *event = &tracks->trace->event;

	if (waker.kind == WAKER_UNKNOWN)
		return;
	buffer_add_text(event, ",\"waker\":");
	text_add_json(event, wakeup_waker_name(&waker));
	if (waker.thread)
		buffer_printf(event, ",\"waker_tid\":%" PRId32, waker.thread->tid);
	add_function(tracks, "waker_function", waker.stack);
}

static void add_slice(struct thread_tracks *tracks, const char *name, int32_t pid, int32_t tid,
		      const struct span *span)
{
	struct trace *trace = tracks->trace;

	trace_begin(trace, 'X', name, pid, tid);
	trace_add_time(trace, "ts", span->start);
	trace_add_duration(trace, span);
	add_stack(tracks, span->wait ? span->wait->stack : EMPTY_STACK);
	buffer_printf(&trace->event, ",\"args\":{\"core\":%" PRId32, span->core);
	if (span->thread)
		buffer_printf(&trace->event, ",\"tid\":%" PRId32, span->thread->tid);
	if (span->wait)
		add_function(tracks, "function", span->wait->stack);
	if (span->wait && span->wait->was_woken)
		add_waker(tracks, span->wait);
	buffer_add_text(&trace->event, "}");
	trace_end(trace);
}

static void add_core_slice(struct thread_tracks *tracks, const char *name, const struct span *span)
{
	trace_introduce_core(tracks->trace, span->core);
	add_slice(tracks, name, CORES_PID, FIRST_CORE_TID + span->core, span);
}

static void on_gap(void *self, const struct span *gap)
{
	add_core_slice(self, "Unknown (records lost)", gap);
}

/* Without wake-ups a sleep is only the blank between two runs. */
static void on_span(void *self, const struct span *span, enum span_state state)
{
	static const char *const states[] = { "Running", "Runnable", "I/O wait", "Sleeping" };
	const struct thread *thread = span->thread;
	struct thread_tracks *tracks = self;

	if (thread_is_idle(thread) || state == SPAN_UNKNOWN ||
	    (state == SPAN_SLEEPING && !facts_explain_waits(tracks->trace->view->facts)))
		return;
	trace_introduce(tracks->trace, thread);
	add_slice(tracks, states[state], thread->pid, thread->tid, span);
	if (state == SPAN_RUNNING)
		add_core_slice(tracks, thread->name, span);
}

static void add_arrow_end(struct thread_tracks *tracks, char phase, int32_t pid, int32_t tid,
			  int64_t time)
{
	struct trace *trace = tracks->trace;

	trace_begin(trace, phase, "wake-up", pid, tid);
	trace_add_time(trace, "ts", time);
	buffer_printf(&trace->event, ",\"cat\":\"wakeup\",\"id\":%" PRIu64, tracks->arrows);
	trace_end(trace);
}

/* An arrow must begin in a slice, so a waker that has no track gets a short one on its core's. */
static void mark_waker(struct thread_tracks *tracks, const struct wake *waker)
{
	struct trace *trace = tracks->trace;

	trace_introduce_core(trace, waker->core);
	trace_begin(trace, 'X', wakeup_waker_name(waker), CORES_PID, FIRST_CORE_TID + waker->core);
	trace_add_time(trace, "ts", waker->time);
	buffer_add_text(&trace->event, ",\"dur\":0,\"cat\":\"wakeup\"");
	add_stack(tracks, waker->stack);
	trace_end(trace);
}

/* The arrow ends at the next slice to begin, which is the thread's run. */
static void on_woken(void *self, const struct wait *wait)
{
	struct thread_tracks *tracks = self;
	struct wake waker = interrupts_settle(&tracks->interrupts, wait->wakeup);
	const struct view *view = tracks->trace->view;

	if (waker.kind == WAKER_UNKNOWN || !wait->has_ended || wait->end >= view->to)
		return;
	tracks->arrows++;
	if (waker.thread && view_has(view, waker.thread, waker.core)) {
		add_arrow_end(tracks, 's', waker.thread->pid, waker.thread->tid, waker.time);
	} else {
		mark_waker(tracks, &waker);
		add_arrow_end(tracks, 's', CORES_PID, FIRST_CORE_TID + waker.core, waker.time);
	}
	add_arrow_end(tracks, 'f', wait->thread->pid, wait->thread->tid, wait->end);
}

/* Perfetto drops the format's own kind of sample. "I" is an instant that is not an annotation's. */
static void on_sample(void *self, const struct sample *sample)
{
	struct thread_tracks *tracks = self;
	struct trace *trace = tracks->trace;
	const struct thread *thread = sample->thread;

	if (thread_is_idle(thread))
		return;
	trace_introduce(trace, thread);
	trace_begin(trace, 'I', place_of_self(&tracks->places, sample->stack).function->name,
		    thread->pid, thread->tid);
	trace_add_time(trace, "ts", sample->time);
	buffer_add_text(&trace->event, ",\"s\":\"t\",\"cat\":\"sample\"");
	add_stack(tracks, sample->stack);
	trace_end(trace);
}

/* A function that others were inlined into has the frame's number and its level, as in "7.1". */
static void add_frame_id(struct buffer *out, uint32_t frame, size_t level)
{
	buffer_printf(out, "\"%" PRIu32, frame);
	if (level)
		buffer_printf(out, ".%zu", level);
	buffer_add_text(out, "\"");
}

static void print_frame(struct thread_tracks *tracks, uint32_t frame, bool is_first)
{
	struct places *places = &tracks->places;
	struct buffer *out = &tracks->trace->event;
	uint32_t caller = stack_caller(places->stacks, frame);

	symbols_resolve(places->symbols, stack_location(places->stacks, frame), false,
			&places->functions);
	for (size_t level = 0; level < places->functions.count; level++) {
		bool is_inlined = level + 1 < places->functions.count;

		buffer_add_text(out, is_first && !level ? "\n" : ",\n");
		add_frame_id(out, frame, level);
		buffer_add_text(out, ":{\"name\":");
		text_add_json(out, places->functions.items[level]->name);
		buffer_add_text(out, ",\"category\":");
		text_add_json(out, places->functions.items[level]->image);
		if (is_inlined || caller != EMPTY_STACK) {
			buffer_add_text(out, ",\"parent\":");
			add_frame_id(out, is_inlined ? frame : caller, is_inlined ? level + 1 : 0);
		}
		trace_end(tracks->trace);
	}
}

static void finish(void *self)
{
	struct thread_tracks *tracks = self;
	size_t printed = 0;
	frame_uses uses = { 0 };

	fputs("\n],\"stackFrames\":{", stdout);
	profile_find_frames(&tracks->stacks, &uses);
	for (uint32_t frame = 1; frame < uses.count; frame++)
		if (uses.items[frame] != FRAME_UNUSED)
			print_frame(tracks, frame, !printed++);
	fputs("}", stdout);
	vec_free(&uses);
	profile_free(&tracks->stacks);
	places_free(&tracks->places);
	interrupts_free(&tracks->interrupts);
	free(tracks);
}

struct observer trace_threads_observer(struct trace *trace, struct symbols *symbols)
{
	const struct view *view = trace->view;
	struct thread_tracks *tracks = xzalloc(1, sizeof(*tracks));
	bool has_waits = facts_explain_waits(view->facts);

	*tracks = (struct thread_tracks){ .trace = trace,
					  .places = { .stacks = &view->stacks, .symbols = symbols },
					  .interrupts = { .stacks = &view->stacks,
							  .symbols = symbols },
					  .stacks.view = view };
	return (struct observer){ .self = tracks,
				  .needs_stacks = true,
				  .needs_waits = has_waits,
				  .sample = on_sample,
				  .span = on_span,
				  .woken = has_waits ? on_woken : NULL,
				  .gap = on_gap,
				  .end = finish };
}
