#include "gator-dump/analysis/recent.h"

#include <string.h>

/* Thinning waits for the events to double and grow by this, so that its cost is spread. */
#define TIDY_SLACK 16384

static bool is_kept_whole(enum event_kind kind)
{
	return kind == EVENT_SAMPLE || kind == EVENT_THREAD || kind == EVENT_LOSS;
}

/* The copy is one allocation, with the stack or the name after the event. */
static struct event *copy_whole(const struct event *event)
{
	const char *name = event->kind == EVENT_THREAD ? event->thread.name : NULL;
	size_t depth = event->kind == EVENT_SAMPLE ? event->sample.depth : 0;
	size_t extra = name ? strlen(name) + 1 : depth * sizeof(struct location);
	struct event *copy = xzalloc(1, sizeof(*copy) + extra);

	*copy = *event;
	if (name)
		copy->thread.name = memcpy(copy + 1, name, extra);
	else if (depth)
		copy->sample.stack = memcpy(copy + 1, event->sample.stack, extra);
	return copy;
}

static struct kept_event shrink(const struct event *event)
{
	struct kept_event kept = { .time = event->time,
				   .tid = event->tid,
				   .core = (int16_t)event->core,
				   .kind = event->kind };

	if (is_kept_whole(event->kind)) {
		kept.whole = copy_whole(event);
	} else if (event->kind == EVENT_COUNTER) {
		kept.counter = event->counter.index;
		kept.value = event->counter.value;
	} else if (event->kind == EVENT_IDLE) {
		kept.value = event->idle_state;
	} else if (event->kind == EVENT_SWITCH) {
		kept.reason = event->outgoing;
	} else if (event->kind == EVENT_WAIT) {
		kept.reason = event->sample.reason;
	}
	return kept;
}

static struct event restore(const struct kept_event *kept)
{
	struct event event = { .kind = kept->kind,
			       .core = kept->core,
			       .tid = kept->tid,
			       .time = kept->time,
			       .sample = { 0 } };

	if (is_kept_whole(event.kind))
		return *kept->whole;
	if (event.kind == EVENT_COUNTER) {
		event.counter.index = kept->counter;
		event.counter.value = kept->value;
	} else if (event.kind == EVENT_IDLE) {
		event.idle_state = (int32_t)kept->value;
	} else if (event.kind == EVENT_SWITCH) {
		event.outgoing = kept->reason;
	} else if (event.kind == EVENT_WAIT) {
		event.sample.reason = kept->reason;
	}
	return event;
}

static void release(const struct kept_event *kept)
{
	if (is_kept_whole(kept->kind))
		free(kept->whole);
}

static int compare_late(const void *first, const void *second)
{
	const struct kept_event *a = first, *b = second;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->arrival, b->arrival);
}

/* From the back, so that only the events after the earliest late one move. */
static void merge_late(struct recent *recent)
{
	kept_events *events = &recent->events, *late = &recent->late;
	size_t unmoved = events->count;

	vec_sort(late, compare_late);
	vec_reserve(events, events->count + late->count);
	events->count += late->count;
	for (size_t place = events->count; late->count;) {
		if (unmoved && events->items[unmoved - 1].time > late->items[late->count - 1].time)
			events->items[--place] = events->items[--unmoved];
		else
			events->items[--place] = late->items[--late->count];
	}
}

static void forget_before(struct recent *recent, int64_t time)
{
	kept_events *events = &recent->events;
	size_t old = 0, kept = 0;

	merge_late(recent);
	while (old < events->count && events->items[old].time < time)
		old++;

	uint8_t *relevance = xzalloc(old, sizeof(*relevance));

	recent_judge(events->items, old, time, relevance);
	for (size_t i = 0; i < old; i++) {
		if (relevance[i] == RELEVANT_AS_END)
			events->items[i].tid = IDLE_TID;
		if (relevance[i] == IRRELEVANT)
			release(&events->items[i]);
		else
			events->items[kept++] = events->items[i];
	}
	memmove(events->items + kept, events->items + old,
		(events->count - old) * sizeof(*events->items));
	events->count -= old - kept;
	recent->tidied_count = events->count;
	free(relevance);
}

static void take(void *self, const struct event *event)
{
	struct recent *recent = self;
	kept_events *events = &recent->events;

	if (event->kind == EVENT_STRANGER || event->kind == EVENT_ANNOTATION ||
	    event->kind == EVENT_CHARGE)
		return;
	if (events->count && event->time < events->items[events->count - 1].time) {
		struct kept_event *late = vec_push(&recent->late, shrink(event));

		late->arrival = recent->late.count;
		return;
	}
	vec_push(events, shrink(event));
	if (events->count > 2 * recent->tidied_count + TIDY_SLACK)
		forget_before(recent, event->time - recent->depth);
}

struct event_sink recent_sink(struct recent *recent)
{
	return (struct event_sink){ .take = take, .context = recent };
}

static void read_events(void *self, const struct event_query *query, struct event_sink sink,
			struct doubts *doubts)
{
	const struct recent *recent = self;

	(void)doubts;
	vec_foreach(kept, &recent->events) {
		if (!((query->wanted | EVENT_BIT(EVENT_LOSS)) & EVENT_BIT(kept->kind)))
			continue;
		struct event event = restore(kept);

		event_emit(&sink, &event);
	}
}

static void list_losses(const struct recent *recent, const struct losses *untimed,
			struct losses *losses)
{
	*losses = (struct losses){ .is_uncounted = untimed->is_uncounted,
				   .lacks_gaps = untimed->lacks_gaps };
	vec_foreach(core, &untimed->cores)
		vec_push(&losses->cores, *core);
	vec_foreach(kept, &recent->events) {
		if (kept->kind != EVENT_LOSS)
			continue;
		losses_add(losses, kept->whole);
		vec_push(&losses->timed, *kept->whole);
	}
}

const struct event_source *recent_source(struct recent *recent, const struct event_source *origin,
					 int64_t from, int64_t now)
{
	struct capture *capture = &recent->capture;

	forget_before(recent, from);
	losses_free(&capture->losses);
	*capture = *origin->capture;
	capture->facts.duration_ns = now;

	/* The whole capture's coverage says nothing of a part of it. */
	capture->coverage = (struct coverage){ .is_known = true };
	list_losses(recent, &origin->capture->losses, &capture->losses);
	recent->source = *origin;
	recent->source.capture = capture;
	recent->source.read = read_events;
	recent->source.self = recent;
	return &recent->source;
}

void recent_free(struct recent *recent)
{
	merge_late(recent);
	vec_foreach(kept, &recent->events)
		release(kept);
	vec_free(&recent->events);
	vec_free(&recent->late);
	losses_free(&recent->capture.losses);
}
