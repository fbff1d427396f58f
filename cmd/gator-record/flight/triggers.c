#include "gator-record/flight/triggers.h"

#include "cli/cli.h"
#include "gator-record/flight/counter-watch.h"
#include "gator-record/flight/stall-watch.h"
#include "util/slice.h"

#include <stdio.h>

/* A hang must not wait long for its snapshot, since a watchdog may be about to reset the board. */
#define PATIENCE_NS NS_PER_SEC

/* Time enough for most programs to start their threads, and for someone to be watching still. */
#define REPORT_NS (5 * NS_PER_SEC)

struct triggers {
	struct recorder *recorder;
	struct occasion_sink sink;
	VEC(struct stall_watch) stalls;
	VEC(struct counter_watch) counters;
	bool has_reported;
};

static int add_watch(struct triggers *triggers, const struct trigger_spec *spec,
		     struct error *error)
{
	const struct recorder *recorder = triggers->recorder;

	if (spec->kind == TRIGGER_COUNTER)
		return counter_watch_bind(
			vec_push(&triggers->counters,
				 (struct counter_watch){ .spec = spec, .sink = triggers->sink }),
			recorder, error);
	if (spec->kind == TRIGGER_MARKER && !recorder->takes_annotations) {
		error_set(error, "%s could never fire, because annotations are not recorded",
			  spec->text);
		return fail_remedy(error, "only one recorder at a time can take them");
	}
	if (spec->kind == TRIGGER_STALL && recorder->capture.facts.no_switches)
		return fail(error, "%s could never fire, because switches are not recorded",
			    spec->text);
	if (spec->kind == TRIGGER_STALL)
		vec_push(&triggers->stalls,
			 (struct stall_watch){
				 .spec = spec,
				 .sink = triggers->sink,
				 .patience_ns =
					 MIN(PATIENCE_NS, recorder->options.flight.keep_ns / 2) });
	return 0;
}

struct triggers *triggers_new(struct recorder *recorder, struct occasion_sink sink,
			      struct error *error)
{
	struct triggers *triggers = xzalloc(1, sizeof(*triggers));

	*triggers = (struct triggers){ .recorder = recorder, .sink = sink };
	vec_foreach(spec, &recorder->options.flight.triggers) {
		if (add_watch(triggers, spec, error) < 0) {
			triggers_free(triggers);
			return NULL;
		}
	}
	return triggers;
}

void triggers_free(struct triggers *triggers)
{
	if (!triggers)
		return;
	vec_foreach(watch, &triggers->stalls)
		stall_watch_free(watch);
	vec_foreach(watch, &triggers->counters)
		counter_watch_free(watch);
	vec_free(&triggers->stalls);
	vec_free(&triggers->counters);
	free(triggers);
}

void triggers_see(struct triggers *triggers, const struct event *event)
{
	vec_foreach(watch, &triggers->stalls)
		stall_watch_see(watch, event);
	vec_foreach(watch, &triggers->counters)
		counter_watch_see(watch, event);
}

void triggers_tick(struct triggers *triggers, int64_t now)
{
	vec_foreach(watch, &triggers->stalls)
		stall_watch_tick(watch, now);
	vec_foreach(watch, &triggers->counters)
		counter_watch_tick(watch, now);
	if (now >= REPORT_NS)
		triggers_report(triggers);
}

static bool contains(struct slice text, const char *part)
{
	for (; text.size; text = slice_from(text, 1))
		if (slice_starts_with(text, part))
			return true;
	return false;
}

const struct trigger_spec *triggers_find_marker(const struct triggers *triggers, struct slice text)
{
	vec_foreach(spec, &triggers->recorder->options.flight.triggers)
		if (spec->kind == TRIGGER_MARKER && contains(text, spec->subject))
			return spec;
	return NULL;
}

void triggers_fire_marker(struct triggers *triggers, const struct trigger_spec *spec,
			  const struct annotation_head *head, int32_t tid)
{
	const struct recorder *recorder = triggers->recorder;
	int64_t now = recorder_now(recorder), earliest = recorder->last_tick - MARKER_DELAY_NS;
	int64_t time = MAX(head->clock - recorder->capture.facts.monotonic, MAX(earliest, 0));
	struct occasion occasion = { .trigger = spec->text,
				     .time = MIN(time, now),
				     .tid = MAX(tid, 0),
				     .client = -1,
				     .is_automatic = true };

	snprintf(occasion.cause, sizeof(occasion.cause), "tid %" PRId32 " sent \"%.*s\"", tid,
		 SLICE_SHOWN(head->text));
	triggers->sink.take(triggers->sink.context, &occasion);
}

void triggers_report(struct triggers *triggers)
{
	vec_foreach(watch, &triggers->stalls)
		if (!watch->has_matched && !triggers->has_reported)
			cli_warn("%s has had nothing to watch: no recorded thread was called %s",
				 watch->spec->text, watch->spec->subject);
	triggers->has_reported = true;
}
