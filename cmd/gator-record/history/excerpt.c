#include "gator-record/history/excerpt.h"

#include "capture/losses.h"

struct excerpt {
	struct history *history;
	const struct excerpt_sink *sink;
	int64_t start;
	struct idmap newcomers; /* the pids of threads that have come since */
	location_list frames;
};

typedef void entry_taker(void *context, const struct journal_entry *entry);

static void read_history(struct history *history, entry_taker *take, void *context)
{
	struct journal_entry entry;

	journal_close_chunk(&history->journal);
	for (const struct chunk *chunk = history->journal.oldest; chunk; chunk = chunk->next)
		for (journal_reader_start(&history->reader, chunk);
		     journal_reader_next(&history->reader, &entry);)
			take(context, &entry);
}

/* The last tick that is no later than a time, and the first after it. */
struct tick_search {
	int64_t time, earliest;
	int64_t before, after;
};

static void consider_tick(void *context, const struct journal_entry *entry)
{
	struct tick_search *search = context;
	int64_t time = entry->event.time;

	if (entry->kind != JOURNAL_TICK || time < search->earliest)
		return;
	if (time <= search->time)
		search->before = time;
	else
		search->after = MIN(search->after, time);
}

int64_t excerpt_choose_start(struct history *history, int64_t wanted)
{
	struct tick_search search = { .time = MAX(wanted, history->whole_from),
				      .earliest = history->whole_from,
				      .before = INT64_MIN,
				      .after = INT64_MAX };

	read_history(history, consider_tick, &search);
	if (search.before >= search.time - TICK_REACH_NS)
		return search.before;

	/* The last tick is where the excerpt ends. */
	if (search.time > wanted &&
	    search.after < MIN(search.time + TICK_REACH_NS, history->ticked_at))
		return search.after;
	return search.time;
}

/* What is read at the start built up before it, or takes the place of an earlier level. */
static bool is_past(const struct excerpt *excerpt, const struct journal_entry *entry)
{
	const struct event *event = &entry->event;

	if (entry->kind == JOURNAL_ANNOTATION && annotation_is_timeless(*entry->bytes.data))
		return true;
	if (event->time != excerpt->start || entry->kind != JOURNAL_EVENT ||
	    event->kind != EVENT_COUNTER)
		return event->time < excerpt->start;
	return excerpt->start &&
	       excerpt->history->facts->counters.items[event->counter.index].style.class !=
		       CLASS_INCIDENT;
}

/* A client that has gone is still needed for what it said before that. */
static bool is_farewell(const struct journal_entry *entry)
{
	return entry->kind == JOURNAL_ANNOTATION && !entry->bytes.size;
}

static void keep_if_past(void *context, const struct journal_entry *entry)
{
	struct excerpt *excerpt = context;

	if (!is_farewell(entry) && is_past(excerpt, entry))
		history_keep(excerpt->history, entry);
}

static void tell_end_of_gap(const struct excerpt *excerpt, const struct event *gap)
{
	struct event rest = *gap;

	rest.time = 0;
	rest.loss.length = gap->time + gap->loss.length - excerpt->start;
	rest.loss.lost -= loss_before(gap, excerpt->start);
	rest.loss.throttled = 0;
	if (rest.loss.length > 0)
		event_emit(&excerpt->sink->events, &rest);
}

/* A process's last figures are read some time after it has ended, but they belong to its life. */
static bool is_of_ended_process(const struct excerpt *excerpt, const struct event *reading)
{
	const struct history *history = excerpt->history;

	return excerpt->start && history->facts->counters.items[reading->counter.index].figure &&
	       reading->tid > 0 && !past_process_lives(&history->threads, reading->tid) &&
	       !idmap_find(&excerpt->newcomers, (uint32_t)reading->tid);
}

static void tell_event(struct excerpt *excerpt, const struct journal_entry *entry)
{
	struct event event = entry->event;

	if (event.kind == EVENT_THREAD && event.thread.change != THREAD_EXITED)
		idmap_put(&excerpt->newcomers, (uint32_t)event.thread.pid);
	if (event.kind == EVENT_COUNTER) {
		event.counter.value =
			past_counters_trim(&excerpt->history->counters, &event, excerpt->start);
		if (is_of_ended_process(excerpt, &event))
			return;
	}
	if (entry->bytes.size)
		journal_unpack_stack(entry->bytes, &excerpt->frames, &event);
	event.time -= excerpt->start;
	event_emit(&excerpt->sink->events, &event);
}

static void tell_unless_past(void *context, const struct journal_entry *entry)
{
	struct excerpt *excerpt = context;
	const struct excerpt_sink *sink = excerpt->sink;

	if (is_farewell(entry))
		return;
	if (is_past(excerpt, entry)) {
		if (entry->kind == JOURNAL_EVENT && entry->event.kind == EVENT_LOSS)
			tell_end_of_gap(excerpt, &entry->event);
		return;
	}
	switch (entry->kind) {
	case JOURNAL_EVENT:
		tell_event(excerpt, entry);
		break;
	case JOURNAL_CUT:
		sink->cut(sink->events.context,
			  (struct walk_end){ .cause = entry->number >> 32,
					     .image = (uint32_t)entry->number });
		break;
	case JOURNAL_ANNOTATION:
		past_annotations_pass_on(&excerpt->history->annotations, entry, excerpt->start,
					 sink->annotations);
		break;
	case JOURNAL_ENERGY:
		sink->energy(sink->events.context, entry->number - excerpt->start, entry->bytes);
		break;
	case JOURNAL_TICK:
		break;
	}
}

void excerpt_tell(struct history *history, int64_t start, const struct excerpt_sink *sink,
		  struct snapshot *snapshot)
{
	struct excerpt excerpt = { .history = history, .sink = sink, .start = start };

	snapshot->start_ns = start;
	read_history(history, keep_if_past, &excerpt);
	history_sweep(history, start);
	past_threads_tell(&history->threads, &sink->events, snapshot);
	past_counters_tell(&history->counters, &sink->events);
	past_annotations_tell(&history->annotations, sink->annotations);
	read_history(history, tell_unless_past, &excerpt);
	idmap_free(&excerpt.newcomers);
	vec_free(&excerpt.frames);
}
