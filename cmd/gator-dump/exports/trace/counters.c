/* A track for each counter. */
#include "gator-dump/analysis/series.h"
#include "gator-dump/exports/trace/trace.h"
#include "util/number.h"
#include "util/text.h"

#include <math.h>

/* One counter's amounts on one track, over the latest stretch of time that they were read for. */
struct rate_track {
	struct counter_span stretch; /* cut to the range */
	double amount;
};

struct counter_tracks {
	struct trace *trace;
	VEC(struct rate_track) rates;
	struct idmap rate_by_key; /* a place in those, plus one */
	bool has_machine_wide;
};

/* A core's track has all that ran there, and only what has no core is split by thread. */
static const struct thread *thread_of_track(const struct counter_span *span)
{
	return span->core == NO_CORE ? span->thread : NULL;
}

static void add_value(struct counter_tracks *tracks, const struct counter_span *track, int64_t time,
		      double stored)
{
	struct trace *trace = tracks->trace;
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

	if (pid == MACHINE_PID && !tracks->has_machine_wide) {
		trace_name_track(trace, "process_name", pid, pid, "Counters (machine-wide)");
		tracks->has_machine_wide = true;
	}
	trace_begin(trace, 'C', label, pid, pid);
	trace_add_time(trace, "ts", time);
	buffer_add_text(&trace->event, ",\"args\":{");
	text_add_json(&trace->event, units);
	buffer_printf(&trace->event, ":%s}", format_real(value).text);
	trace_end(trace);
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
static void add_rate(struct counter_tracks *tracks, const struct rate_track *rate, int64_t next)
{
	const struct counter_span *stretch = &rate->stretch;

	add_value(tracks, stretch, stretch->start,
		  rate->amount * NS_PER_SEC / (double)(stretch->end - stretch->start));
	if (stretch->end < next)
		add_value(tracks, stretch, stretch->end, 0);
}

static void on_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	struct counter_tracks *tracks = self;
	const struct view *view = tracks->trace->view;
	struct counter_span stretch = *amount;

	if (view->facts->counters.items[amount->counter].style.class == CLASS_INCIDENT) {
		add_value(tracks, amount, amount->end, in_view.exact);
		return;
	}
	stretch.start = MAX(amount->start, view->from);
	stretch.end = MIN(amount->end, view->to);
	if (stretch.start >= stretch.end)
		return;

	struct idmap_slot *slot =
		idmap_put(&tracks->rate_by_key,
			  track_key(amount->counter, amount->core, thread_of_track(amount)));

	if (!slot->index) {
		vec_push(&tracks->rates, (struct rate_track){ .stretch = stretch });
		slot->index = tracks->rates.count;
	}
	struct rate_track *rate = &tracks->rates.items[slot->index - 1];

	if (rate->stretch.end != stretch.end) {
		add_rate(tracks, rate, stretch.start);
		*rate = (struct rate_track){ .stretch = stretch };
	}
	rate->amount += in_view.exact;
}

/* After a counter's last reading nothing is known, but a chosen thread's part does end. */
static void finish(void *self)
{
	struct counter_tracks *tracks = self;
	const struct view *view = tracks->trace->view;

	vec_foreach(rate, &tracks->rates)
		add_rate(tracks, rate,
			 rate->stretch.thread && filter_chooses_threads(view->filter) ? view->to
										      : 0);
	vec_free(&tracks->rates);
	idmap_free(&tracks->rate_by_key);
	free(tracks);
}

struct observer trace_counters_observer(struct trace *trace)
{
	struct counter_tracks *tracks = xzalloc(1, sizeof(*tracks));

	tracks->trace = trace;
	return (struct observer){
		.self = tracks, .amount = on_amount, .level = on_level, .end = finish
	};
}
