#include "gator-record/history/history.h"

#include "util/slice.h"

/* A chunk is the least that can be dropped, and a longer one repeats fewer stacks. */
#define CHUNKS_LEAST   32
#define CHUNK_SIZE_MAX (256 * KIB)
#define CHUNK_NS       NS_PER_SEC

#define SWEEP_NS NS_PER_SEC

void history_init(struct history *history, const struct capture_facts *facts, size_t size_limit)
{
	*history = (struct history){
		.facts = facts,
		.size_limit = size_limit,
		.journal.chunk_size = MIN(size_limit / CHUNKS_LEAST, CHUNK_SIZE_MAX),
		.threads.facts = facts,
		.counters.threads = &history->threads,
		.annotations.threads = &history->threads,
	};
}

void history_free(struct history *history)
{
	journal_free(&history->journal);
	vec_free(&history->reader.stacks);
	past_threads_free(&history->threads);
	past_counters_free(&history->counters);
	past_annotations_free(&history->annotations);
}

void history_keep(struct history *history, const struct journal_entry *entry)
{
	if (entry->kind == JOURNAL_ANNOTATION)
		past_annotations_take(&history->annotations, entry);
	else if (entry->kind != JOURNAL_EVENT)
		return;
	else if (entry->event.kind == EVENT_COUNTER || entry->event.kind == EVENT_IDLE)
		past_counters_take(&history->counters, &entry->event);
	else
		past_threads_take(&history->threads, entry);
}

void history_sweep(struct history *history, int64_t time)
{
	history->swept_at = time;
	past_threads_sweep(&history->threads, time);
	past_counters_sweep(&history->counters);
	past_annotations_sweep(&history->annotations);
}

static void forget_oldest(struct history *history)
{
	const struct chunk *chunk = history->journal.oldest;
	struct journal_entry entry;

	for (journal_reader_start(&history->reader, chunk);
	     journal_reader_next(&history->reader, &entry);)
		history_keep(history, &entry);
	history->whole_from = MAX(history->whole_from, chunk->latest + 1);
	journal_drop_oldest(&history->journal);
	if (history->whole_from - history->swept_at >= SWEEP_NS)
		history_sweep(history, history->whole_from);
}

static void keep_within_limit(struct history *history)
{
	while (journal_size(&history->journal) > history->size_limit && history->journal.oldest)
		forget_oldest(history);
}

void history_add(struct history *history, const struct event *event)
{
	journal_add_event(&history->journal, event);
	keep_within_limit(history);
}

static void add_other(struct history *history, enum journal_kind kind, int64_t time, int64_t number,
		      struct slice bytes)
{
	journal_add_other(&history->journal, kind, time, number, bytes);
	keep_within_limit(history);
}

void history_add_tick(struct history *history, int64_t now, int64_t needed_from)
{
	struct journal *journal = &history->journal;

	add_other(history, JOURNAL_TICK, now, 0, (struct slice){ 0 });
	history->ticked_at = now;
	if (now - history->closed_at >= CHUNK_NS) {
		journal_close_chunk(journal);
		history->closed_at = now;
	}
	while (journal->oldest && journal->oldest->latest < needed_from)
		forget_oldest(history);
}

void history_add_cut(struct history *history, int64_t time, struct walk_end end)
{
	add_other(history, JOURNAL_CUT, time, (int64_t)id_pair(end.cause, end.image),
		  (struct slice){ 0 });
}

/* A time that has not come would keep its chunk, and all that follow, from being dropped. */
void history_add_annotations(struct history *history, int32_t client, struct slice stream,
			     int64_t now)
{
	if (!stream.size)
		add_other(history, JOURNAL_ANNOTATION, now, client, stream);
	while (stream.size) {
		struct slice message = annotation_take(&stream);
		struct annotation_head head = annotation_parse_head(message);
		int64_t time = head.has_clock ? head.clock - history->facts->monotonic : now;

		add_other(history, JOURNAL_ANNOTATION, MAX(MIN(time, now), 0), client, message);
	}
}

void history_add_energy(struct history *history, int64_t start, int64_t end, struct slice rows)
{
	add_other(history, JOURNAL_ENERGY, end, start, rows);
}
