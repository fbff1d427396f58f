#include "gator-convert/perf/waits.h"

static bool find_waking_event(const struct recording *recording, const char *name,
			      struct waking_event *found)
{
	char *format = recording_trace_format(recording, name);

	if (format && wakeup_format_read(format, &found->format)) {
		found->event = recording_every_hit(recording, format);
		trace_format_field(format, "comm", &found->name);
		trace_format_field(format, "target_cpu", &found->target);
	}
	free(format);
	return found->event;
}

static bool has_every_departure(const struct waits *waits, const struct recorded_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	if (!(attr->sample_type & PERF_SAMPLE_CALLCHAIN))
		return false;
	return event == waits->switches->tracepoint ||
	       (attr->type == PERF_TYPE_SOFTWARE &&
		attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES && !attr->freq &&
		attr->sample_period == 1 && !attr->exclude_kernel);
}

void waits_plan(struct waits *waits, const struct recording *recording,
		const struct switches *switches)
{
	*waits = (struct waits){ .recording = recording, .switches = switches };
	waits->is_late = !find_waking_event(recording, "sched_waking", &waits->wakeups) &&
			 find_waking_event(recording, "sched_wakeup", &waits->wakeups);
	find_waking_event(recording, "sched_wakeup_new", &waits->births);
	vec_foreach(event, &recording->events)
		if (!waits->departures && has_every_departure(waits, event))
			waits->departures = event;
}

/* One core may leave it to another to finish a wake-up, and interrupt it to say so. */
static bool may_be_relayed(const struct waits *waits, struct moment at,
			   const struct perf_sample *sample)
{
	return waits->is_late && waits->recording->cores != 1 &&
	       trace_field_value(&waits->wakeups.target, sample->raw) == at.core;
}

static void take_wakeup(struct waits *waits, struct moment at, const struct waking_event *waking,
			const struct perf_sample *sample)
{
	const struct switches *switches = waits->switches;
	struct tasks *tasks = tracker_tasks(switches->tracker);
	struct wakeup wakeup = wakeup_decode(&waking->format, sample);
	struct perf_sample wakers = *sample;

	/* Switches that are traced have the tracepoints' ids too. */
	if (switches->source == SWITCHES_RECORDED && sample->tid > 0)
		waits->is_contained |=
			sample->tid != trace_field_value(&waking->format.current, sample->raw);
	if (waits->is_contained || wakeup.tid <= IDLE_TID)
		return;
	if (switches->source == SWITCHES_TRACED)
		switches_name_thread(switches, at.time, wakeup.tid, &waking->name, sample->raw);
	if (!tasks_find(tasks, wakeup.tid))
		return;
	if (wakeup.waker.kind == WAKER_INTERRUPT && may_be_relayed(waits, at, sample)) {
		wakeup.waker.kind = WAKER_UNKNOWN;
		wakers.chain_size = 0;
	}
	tracker_wakeup(switches->tracker, at, &wakers, &wakeup);
	waits->wakeup_count++;
}

void waits_take_sample(struct waits *waits, struct moment at, const struct recorded_event *event,
		       const struct perf_sample *sample)
{
	if (waits->switches->source == SWITCHES_NONE)
		return;

	/* At time zero the event would tell of a wait that had already begun. */
	if (event == waits->departures && at.time)
		tracker_wait(waits->switches->tracker, at, sample);
	else if (event == waits->wakeups.event)
		take_wakeup(waits, at, &waits->wakeups, sample);
	else if (event == waits->births.event)
		take_wakeup(waits, at, &waits->births, sample);
}

static struct doubt lack(const char *text, const char *remedy)
{
	return (struct doubt){ .code = DOUBT_WAITS, .text = text, .remedy = remedy };
}

/* The text is NULL if the file can hold every wake-up of its threads. */
static struct doubt find_lack(const struct waits *waits, int cores)
{
	const struct switches *switches = waits->switches;
	const char *command = waits->recording->command_line;
	const char *whole = "record with 'perf sched record -g'";

	if (switches->source == SWITCHES_NONE)
		return lack(
			"perf did not record when threads started running, so their waits cannot be timed",
			"record with 'perf sched record -g', or add --switch-events");
	if (!waits->wakeups.event)
		return lack(
			"perf did not record every wake-up, so the wait for a core after one is not known",
			"record with 'perf sched record -g', or add -a -e sched:sched_waking");
	if (waits->is_contained)
		return lack("perf ran in a container, whose ids the wake-ups do not have",
			    "record on the host");
	if (!switches->is_system_wide)
		return lack(
			"perf followed only some threads, so it may have missed the wake-ups that came while none was running",
			"record with 'perf sched record -g', or add -a");
	for (int core = 0; core < cores; core++)
		if (!switches_watch_core(switches, core))
			return lack(
				"wake-ups that came from the cores that perf did not record are missing",
				whole);

	/* The file keeps no other trace of a filter. */
	if (command && (strstr(command, " --filter") || strstr(command, " --exclude-perf")))
		return lack("perf was given a filter, so wake-ups may be missing", whole);
	return lack(NULL, NULL);
}

void waits_judge(const struct waits *waits, struct capture *capture)
{
	const struct switches *switches = waits->switches;
	struct doubt found = find_lack(waits, capture->facts.cores);

	capture->facts.has_wakeups = !found.text;
	capture->facts.has_wait_stacks = waits->departures && switches->source != SWITCHES_NONE;
	if (!found.text && waits->is_late)
		found = lack(
			"sched_wakeup may be recorded on the woken thread's core, so some wakers are unknown",
			"record sched:sched_waking instead");
	if (found.text && (waits->wakeups.event || waits->departures))
		doubts_add_copy(&capture->doubts, &found);
}
