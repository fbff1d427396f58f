/* The Trace Event format, for Perfetto: a track for each core, thread and counter. */
#include "gator-dump/analysis/series.h"
#include "gator-dump/reports.h"
#include "util/number.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

/*
 * The format has only processes and threads, so cores pose as these. Linux's ids stay below 2^22.
 */
#define CORES_PID      2000000000
#define COUNTERS_PID   (CORES_PID - 1)
#define MACHINE_PID    (CORES_PID - 2)
#define FIRST_CORE_TID (CORES_PID + 1)

/* One counter's amounts on one track, over the latest stretch of time that they were read for. */
struct rate_track {
	struct counter_span stretch; /* cut to the range */
	double amount;
};

struct trace {
	const struct view *view;
	VEC(struct rate_track) rates;
	struct idmap rate_by_key; /* a place in those, plus one */
	struct buffer event;
	struct idmap named_threads, named_processes, named_cores;
	bool started, has_machine_wide;
};

static void begin(struct trace *trace, char phase, const char *name, int32_t pid, int32_t tid)
{
	buffer_printf(&trace->event,
		      "%s{\"ph\":\"%c\",\"pid\":%" PRId32 ",\"tid\":%" PRId32 ",\"name\":",
		      trace->started ? ",\n" : "", phase, pid, tid);
	text_add_json(&trace->event, name);
	trace->started = true;
}

static void add_time(struct trace *trace, const char *key, int64_t ns)
{
	buffer_printf(&trace->event, ",\"%s\":%" PRId64 ".%03d", key, ns / NS_PER_US,
		      (int)(ns % NS_PER_US));
}

/*
 * Readers add "ts" and "dur" as doubles, and take a slice that then ends after the next one starts
 * for its parent. So unless that sum is exact, a slice is a tenth of a nanosecond short.
 */
static void add_duration(struct trace *trace, const struct span *span)
{
	bool exact = span->start % NS_PER_US == 0 && span->end % NS_PER_US == 0;

	add_time(trace, "dur", span->end - span->start - !exact);
	if (!exact)
		buffer_add_text(&trace->event, "9");
}

static void end(struct trace *trace)
{
	printf("%s}", buffer_text(&trace->event));
	trace->event.size = 0;
}

static void name_track(struct trace *trace, const char *kind, int32_t pid, int32_t tid,
		       const char *name)
{
	begin(trace, 'M', kind, pid, tid);
	buffer_add_text(&trace->event, ",\"args\":{\"name\":");
	text_add_json(&trace->event, name);
	buffer_add_text(&trace->event, "}");
	end(trace);
}

static bool is_new(struct idmap *seen, uint64_t key)
{
	size_t known = seen->count;

	idmap_put(seen, key);
	return seen->count > known;
}

static void introduce(struct trace *trace, const struct thread *thread)
{
	if (is_new(&trace->named_processes, thread->leader->index))
		name_track(trace, "process_name", thread->pid, thread->tid, thread->leader->name);
	if (is_new(&trace->named_threads, thread->index))
		name_track(trace, "thread_name", thread->pid, thread->tid, thread->name);
}

static void add_slice(struct trace *trace, const char *name, int32_t pid, int32_t tid,
		      const struct span *span)
{
	begin(trace, 'X', name, pid, tid);
	add_time(trace, "ts", span->start);
	add_duration(trace, span);
	buffer_printf(&trace->event, ",\"args\":{\"core\":%" PRId32, span->core);
	if (span->thread)
		buffer_printf(&trace->event, ",\"tid\":%" PRId32, span->thread->tid);
	buffer_add_text(&trace->event, "}");
	end(trace);
}

static void add_core_slice(struct trace *trace, const char *name, const struct span *span)
{
	char core[32];

	if (is_new(&trace->named_cores, span->core)) {
		snprintf(core, sizeof(core), "Core %" PRId32, span->core);
		name_track(trace, "thread_name", CORES_PID, FIRST_CORE_TID + span->core, core);
	}
	add_slice(trace, name, CORES_PID, FIRST_CORE_TID + span->core, span);
}

static void on_gap(void *self, const struct span *gap)
{
	add_core_slice(self, "Unknown (records lost)", gap);
}

static void on_span(void *self, const struct span *span, enum span_state state)
{
	static const char *const states[] = { "Running", "Runnable", "I/O wait" };
	const struct thread *thread = span->thread;
	struct trace *trace = self;

	if (thread_is_idle(thread))
		return;
	introduce(trace, thread);
	add_slice(trace, states[state], thread->pid, thread->tid, span);
	if (state == SPAN_RUNNING)
		add_core_slice(trace, thread->name, span);
}

/* A core's track has all that ran there, and only what has no core is split by thread. */
static const struct thread *thread_of_track(const struct counter_span *span)
{
	return span->core == NO_CORE ? span->thread : NULL;
}

static void add_value(struct trace *trace, const struct counter_span *track, int64_t time,
		      double stored)
{
	const struct capture_counter *counter = &trace->view->facts->counters.items[track->counter];
	const struct counter_style *style = &counter->style;
	bool is_rate = style->class == CLASS_DELTA;
	double value = stored * style->multiplier;

	if (!isfinite(value))
		return;
	char *label = counter_label(counter, track->core, thread_of_track(track));
	char *units = xasprintf("%s%s", *style->units || is_rate ? style->units : "value",
				is_rate ? "/s" : "");
	int32_t pid = view_is_machine_wide(trace->view, counter) ? MACHINE_PID : COUNTERS_PID;

	if (pid == MACHINE_PID && !trace->has_machine_wide) {
		name_track(trace, "process_name", pid, pid, "Counters (machine-wide)");
		trace->has_machine_wide = true;
	}
	begin(trace, 'C', label, pid, pid);
	add_time(trace, "ts", time);
	buffer_add_text(&trace->event, ",\"args\":{");
	text_add_json(&trace->event, units);
	buffer_printf(&trace->event, ":%s}", format_real(value).text);
	end(trace);
	free(units);
	free(label);
}

static void on_level(void *self, const struct counter_span *level)
{
	add_value(self, level, level->start, (double)level->value);
}

/*
 * A value holds until the track's next, so a rate is brought to zero if there is a gap before that.
 */
static void add_rate(struct trace *trace, const struct rate_track *rate, int64_t next)
{
	const struct counter_span *stretch = &rate->stretch;

	add_value(trace, stretch, stretch->start,
		  rate->amount * NS_PER_SEC / (double)(stretch->end - stretch->start));
	if (stretch->end < next)
		add_value(trace, stretch, stretch->end, 0);
}

static void on_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	struct trace *trace = self;
	struct counter_span stretch = *amount;

	if (trace->view->facts->counters.items[amount->counter].style.class == CLASS_INCIDENT) {
		add_value(trace, amount, amount->end, in_view.exact);
		return;
	}
	stretch.start = MAX(amount->start, trace->view->from);
	stretch.end = MIN(amount->end, trace->view->to);
	if (stretch.start >= stretch.end)
		return;

	struct idmap_slot *slot =
		idmap_put(&trace->rate_by_key,
			  track_key(amount->counter, amount->core, thread_of_track(amount)));

	if (!slot->index) {
		vec_push(&trace->rates, (struct rate_track){ .stretch = stretch });
		slot->index = trace->rates.count;
	}
	struct rate_track *rate = &trace->rates.items[slot->index - 1];

	if (rate->stretch.end != stretch.end) {
		add_rate(trace, rate, stretch.start);
		*rate = (struct rate_track){ .stretch = stretch };
	}
	rate->amount += in_view.exact;
}

static void on_annotation(void *self, const struct thread *thread, const struct event *event)
{
	struct trace *trace = self;

	introduce(trace, thread);
	begin(trace, 'i', event->annotation.text, thread->pid, thread->tid);
	add_time(trace, "ts", event->time);
	buffer_printf(&trace->event,
		      ",\"s\":\"%c\",\"cat\":", event->annotation.channel ? 't' : 'g');
	text_add_json(&trace->event,
		      event->annotation.channel ? event->annotation.channel : "marker");
	end(trace);
}

int export_trace_json(struct dump *dump)
{
	struct trace trace = { .view = &dump->view };

	puts("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
	name_track(&trace, "process_name", CORES_PID, CORES_PID, "Cores");
	name_track(&trace, "process_name", COUNTERS_PID, COUNTERS_PID, "Counters");
	replay_for(&dump->view, (struct observer){ .self = &trace,
						   .span = on_span,
						   .gap = on_gap,
						   .amount = on_amount,
						   .level = on_level,
						   .annotation = on_annotation });

	/* After a counter's last reading nothing is known, but a chosen thread's part does end. */
	vec_foreach(rate, &trace.rates)
		add_rate(&trace, rate,
			 rate->stretch.thread && filter_chooses_threads(dump->view.filter)
				 ? dump->view.to
				 : 0);
	puts("\n]}");
	vec_free(&trace.rates);
	idmap_free(&trace.rate_by_key);
	buffer_free(&trace.event);
	idmap_free(&trace.named_threads);
	idmap_free(&trace.named_processes);
	idmap_free(&trace.named_cores);
	return EXIT_SUCCESS;
}
