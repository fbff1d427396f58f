/* One pass: merges a capture's streams of frames by time, and turns their messages into events. */
#include "apc/charge-reader.h"
#include "apc/protocol.h"
#include "apc/reader-samples.h"
#include "apc/wait-reader.h"
#include "util/debug.h"
#include "util/heap.h"

/* A recorder that is alive writes far more often, so a time that leaps by this much is damage. */
#define LEAP_NS (24 * 3600 * NS_PER_SEC)

/* How far the pass has come in one stream. */
struct stream_cursor {
	const struct frame_stream *stream;
	size_t next_frame;
	int64_t last_time; /* what lies in later frames than this is not needed */
	struct decoder decoder;
	struct message message;     /* the next to deliver */
	struct sample_batch *batch; /* in its place, for backtraces; otherwise NULL */
	int64_t time;
	bool has_next;
};

struct pass {
	struct apc_reader *reader;
	const struct event_query *query;
	struct delivery delivery;
	VEC(struct stream_cursor) cursors; /* by stream */
	VEC(void *) heap;                  /* of those that have a message, the earliest first */
	int64_t reached;                   /* by the stages so far */
	size_t next_annotation, next_loss;
	int64_t rare_time; /* of the next annotation, loss or charge */
	uint64_t bytes_loaded;

	struct sample_reader samples;
	struct charge_reader charges;
	struct wait_reader waits;
};

void deliver_counter(const struct delivery *delivery, const struct message *value)
{
	const struct apc_reader *reader = delivery->reader;
	const struct idmap_slot *slot = idmap_find(&reader->counter_by_key, (uint32_t)value->key);
	const struct idmap_slot *part =
		idmap_find(&reader->process_part_by_key, (uint32_t)value->key);
	struct event event = { .kind = EVENT_COUNTER,
			       .core = value->core,
			       .tid = value->tid,
			       .time = MAX(value->time, 0) };

	if (!slot)
		return;
	event.counter.index = part && value->tid > 0 ? part->index : slot->index;
	event.counter.value = value->value;
	event_emit(&delivery->sink, &event);
}

static void deliver_thread(struct pass *pass, const struct message *message,
			   enum thread_change change, struct event *event)
{
	bool named = change == THREAD_EXISTED || change == THREAD_NAMED;
	char *name = named ? xstrndup(message->text.data, message->text.size) : NULL;
	struct slice path = message->bytes;

	event->kind = EVENT_THREAD;
	event->core = NO_CORE;
	event->thread.change = change;
	event->thread.pid = message->pid;
	event->thread.name = name;
	if (change == THREAD_LINKED)
		event->thread.image = reader_image(pass->reader, message->cookie);
	else if (change == THREAD_EXISTED && path.size)
		event->thread.image = intern_bytes(&pass->reader->images, path.data,
						   strnlen(path.data, path.size));
	event_emit(&pass->delivery.sink, event);
	free(name);
}

/* gatord has them only there. Ours repeat the activity frames' exits, which have the exact times.
 */
static bool has_exits_in_scheduler(const struct apc_reader *reader)
{
	return !reader->layout.is_ours;
}

static void deliver_message(struct pass *pass, const struct message *message, int64_t time)
{
	struct event event = { .core = message->core, .tid = message->tid, .time = MAX(time, 0) };

	switch (message->type) {
	case MESSAGE_SWITCH:
		event.kind = EVENT_SWITCH;
		event.outgoing = message->state;
		if (pass->query->wanted & EVENT_BIT(EVENT_SWITCH))
			event_emit(&pass->delivery.sink, &event);
		break;
	case MESSAGE_IDLE:
		event.kind = EVENT_IDLE;
		event.idle_state = message->state;
		event_emit(&pass->delivery.sink, &event);
		break;
	case MESSAGE_COUNTER:
		deliver_counter(&pass->delivery, message);
		break;
	case MESSAGE_THREAD_NAME:
		deliver_thread(pass, message, THREAD_NAMED, &event);
		break;
	case MESSAGE_LINK:
		deliver_thread(pass, message, THREAD_LINKED, &event);
		break;
	case MESSAGE_EXIT:
		if (message->core == NO_CORE || has_exits_in_scheduler(pass->reader))
			deliver_thread(pass, message, THREAD_EXITED, &event);
		break;
	default:
		if (pass->reader->perf)
			perf_frames_deliver(pass->reader->perf, message, event.time);
		else if (message->type == MESSAGE_PROC)
			deliver_thread(pass, message, THREAD_EXISTED, &event);
	}
}

static bool next_frame(struct pass *pass, struct stream_cursor *cursor)
{
	if (cursor->next_frame == cursor->stream->frames.count)
		return false;
	decoder_start(&cursor->decoder, &pass->reader->data,
		      &cursor->stream->frames.items[cursor->next_frame++]);
	pass->bytes_loaded += cursor->decoder.frame.size;
	return true;
}

static bool next_sample(struct pass *pass, struct stream_cursor *cursor)
{
	struct sample_batch *batch = cursor->batch;

	while (batch->next == batch->count &&
	       !sample_batch_fill(batch, &pass->samples, &cursor->decoder))
		if (!next_frame(pass, cursor))
			return false;
	cursor->time = batch->samples[batch->next].time;
	return true;
}

static bool next_message(struct pass *pass, struct stream_cursor *cursor)
{
	struct message *message = &cursor->message;
	enum decoded decoded;

	while ((decoded = decoder_next(&cursor->decoder, message)) != DECODED_MESSAGE) {
		if (decoded == DECODED_DAMAGE)
			doubt_damage(pass->delivery.doubts, message->offset);
		if (!next_frame(pass, cursor))
			return false;
	}
	int64_t time = message->type == MESSAGE_PERF_RECORD
			       ? perf_frames_time(pass->reader->perf, message)
			       : message->time;

	if (time != NO_TIME)
		cursor->time = time;
	return true;
}

/*
 * Returns false at the end of the stream. One damaged time must not end it, so the last of one
 * frame and the first of the next must both be past the range.
 */
static bool advance(struct pass *pass, struct stream_cursor *cursor)
{
	bool was_past = cursor->time >= cursor->last_time;
	size_t frame = cursor->next_frame;

	if (!(cursor->batch ? next_sample(pass, cursor) : next_message(pass, cursor)))
		return false;
	return !was_past || cursor->next_frame == frame || cursor->time < cursor->last_time;
}

static bool is_wanted(const struct pass *pass, const struct frame_stream *stream)
{
	unsigned wanted = pass->query->wanted;

	switch (stream->type) {
	case FRAME_BACKTRACE:
		return wanted & EVENT_BIT(EVENT_SAMPLE);
	case FRAME_SCHEDULER:
		return (wanted & EVENT_BIT(EVENT_SWITCH)) ||
		       ((wanted & EVENT_BIT(EVENT_THREAD)) && has_exits_in_scheduler(pass->reader));
	case FRAME_COUNTER:
	case FRAME_BLOCK_COUNTER:
		return wanted & EVENT_BIT(EVENT_COUNTER);
	case FRAME_NAME:
	case FRAME_ACTIVITY:
		return wanted & EVENT_BIT(EVENT_THREAD);
	case FRAME_IDLE:
		return wanted & EVENT_BIT(EVENT_IDLE);
	default:
		return true;
	}
}

static bool is_preexisting(const struct stream_cursor *cursor)
{
	return cursor->stream->type == FRAME_PROC && cursor->message.time == NO_TIME;
}

/* gatord scatters what existed at the start among timed messages, so that goes first. */
static void deliver_preexisting(struct pass *pass, struct stream_cursor *cursor)
{
	while (advance(pass, cursor))
		if (is_preexisting(cursor))
			deliver_message(pass, &cursor->message, 0);
	cursor->next_frame = 0;
	cursor->time = NO_TIME;
}

/* The cursor is zeroed or has run out. Returns whether the stream has a message for this pass. */
static bool start_stream(struct pass *pass, struct stream_cursor *cursor)
{
	const struct frame_stream *stream = cursor->stream;

	cursor->last_time = INT64_MAX;
	cursor->time = NO_TIME;
	cursor->decoder.layout = &pass->reader->layout;
	cursor->decoder.leaves_backtraces_packed = true;
	if (!is_wanted(pass, stream))
		return false;
	if (stream->type == FRAME_PROC)
		deliver_preexisting(pass, cursor);
	if (stream->type == FRAME_BACKTRACE ||
	    (stream->type == FRAME_SCHEDULER && !(pass->query->wanted & LATER_SWITCHES) &&
	     !has_exits_in_scheduler(pass->reader)))
		cursor->last_time = pass->query->to;
	if (stream->type == FRAME_BACKTRACE) {
		if (!cursor->batch)
			cursor->batch = xzalloc(1, sizeof(*cursor->batch));
		cursor->next_frame = sample_reader_first_frame(&pass->samples, stream);
	}
	if (stream->type == FRAME_SCHEDULER && !has_exits_in_scheduler(pass->reader))
		cursor->next_frame = frames_find_time(&pass->reader->data, &stream->frames, 1,
						      pass->query->recall);
	return advance(pass, cursor);
}

static int64_t next_annotation_time(const struct pass *pass)
{
	const struct apc_reader *reader = pass->reader;

	return pass->next_annotation < reader->annotation_count
		       ? reader->annotation_events[pass->next_annotation].time
		       : INT64_MAX;
}

static int64_t next_loss_time(const struct pass *pass)
{
	const struct losses *losses = &pass->reader->capture.losses;

	return pass->next_loss < losses->timed.count ? losses->timed.items[pass->next_loss].time
						     : INT64_MAX;
}

static void find_rare_time(struct pass *pass)
{
	pass->rare_time =
		MIN(MIN(next_annotation_time(pass), next_loss_time(pass)), pass->charges.time);
}

static void deliver_rare(struct pass *pass)
{
	const struct apc_reader *reader = pass->reader;

	if (pass->rare_time == next_annotation_time(pass))
		event_emit(&pass->delivery.sink,
			   &reader->annotation_events[pass->next_annotation++]);
	else if (pass->rare_time == next_loss_time(pass))
		event_emit(&pass->delivery.sink,
			   &reader->capture.losses.timed.items[pass->next_loss++]);
	else
		charge_reader_deliver(&pass->charges);
	find_rare_time(pass);
}

/*
 * Annotations and the extras are not in the streams, and follow the messages of their time. But a
 * wake-up may have the time of the switch that it causes, so waits have a limit of their own.
 */
static inline void deliver_others(struct pass *pass, int64_t before, int64_t waits_before)
{
	for (;;) {
		if (pass->rare_time < before && pass->rare_time <= pass->waits.time)
			deliver_rare(pass);
		else if (pass->waits.time < waits_before)
			wait_reader_deliver(&pass->waits);
		else
			return;
	}
}

static bool comes_before(const void *first, const void *second)
{
	const struct stream_cursor *a = first, *b = second;

	return a->time != b->time ? a->time < b->time : a->stream->rank < b->stream->rank;
}

/* Streams and frames may have been added since an earlier stage. */
static void start_streams(struct pass *pass)
{
	const struct apc_reader *reader = pass->reader;

	for (size_t i = 0; i < reader->streams.count; i++) {
		struct stream_cursor *cursor = vec_at(&pass->cursors, i);

		cursor->stream = &reader->streams.items[i];
		if (!cursor->has_next && cursor->stream->frames.count)
			cursor->has_next = start_stream(pass, cursor);
	}
	pass->heap.count = 0;
	vec_foreach(cursor, &pass->cursors)
		if (cursor->has_next)
			vec_push(&pass->heap, cursor);
	heap_make(pass->heap.items, pass->heap.count, comes_before);
	find_rare_time(pass);
}

static inline void pass_over_first(struct pass *pass)
{
	struct stream_cursor *cursor = pass->heap.items[0];

	if (!advance(pass, cursor)) {
		cursor->has_next = false;
		pass->heap.items[0] = pass->heap.items[--pass->heap.count];
	}
	heap_sift(pass->heap.items, pass->heap.count, 0, comes_before);
}

static inline void deliver_first(struct pass *pass)
{
	struct stream_cursor *cursor = pass->heap.items[0];

	deliver_others(pass, cursor->time,
		       MIN(cursor->time, TIME_MAX) + (cursor->stream->rank >= RANK_OF_SWITCHES));
	if (cursor->batch)
		sample_batch_deliver(cursor->batch, &pass->samples, &cursor->decoder);
	else if (!is_preexisting(cursor))
		deliver_message(pass, &cursor->message, cursor->time);
	pass_over_first(pass);
}

struct pass *pass_new(struct apc_reader *reader, const struct event_query *query,
		      struct event_sink sink, struct doubts *doubts)
{
	struct pass *pass = xzalloc(1, sizeof(*pass));

	*pass = (struct pass){ .reader = reader,
			       .query = query,
			       .delivery = { .reader = reader,
					     .sink = sink,
					     .doubts = doubts,
					     .is_first = !reader->passes++ },
			       .samples = { .delivery = &pass->delivery, .query = query },
			       .charges = { .delivery = &pass->delivery } };
	if (query->wanted & EVENT_BIT(EVENT_CHARGE))
		charge_reader_advance(&pass->charges);
	else
		pass->charges.time = INT64_MAX;
	wait_reader_begin(&pass->waits, &pass->delivery, query);
	if (reader->perf)
		perf_frames_begin(reader->perf, &pass->delivery);
	return pass;
}

void pass_free(struct pass *pass)
{
	const struct apc_reader *reader = pass->reader;

	if (reader->perf)
		perf_frames_end(reader->perf);
	debug_trace("pass %u over %s read %" PRIu64 " of %" PRIu64 " bytes", reader->passes,
		    reader->path, pass->bytes_loaded, reader->data.size);
	vec_foreach(cursor, &pass->cursors) {
		decoder_free(&cursor->decoder);
		free(cursor->batch);
	}
	sample_reader_free(&pass->samples);
	charge_reader_free(&pass->charges);
	wait_reader_free(&pass->waits);
	vec_free(&pass->cursors);
	vec_free(&pass->heap);
	free(pass);
}

void reader_pass(struct apc_reader *reader, const struct event_query *query, struct event_sink sink,
		 struct doubts *doubts)
{
	struct pass *pass = pass_new(reader, query, sink, doubts);
	int64_t duration = reader->capture.facts.duration_ns;

	start_streams(pass);
	while (pass->heap.count)
		deliver_first(pass);
	deliver_others(pass, INT64_MAX, INT64_MAX);
	if (query->bytes_read)
		*query->bytes_read += pass->bytes_loaded;
	pass_free(pass);
	if (reader->energy && (query->wanted & PROBE_READINGS))
		energy_reader_run(reader->energy, MIN(query->from, duration),
				  MIN(query->to, duration), sink);
}

/*
 * A writer appends a batch at a time, with at most one frame of each stream. So if some stream has
 * a frame after the one that it is on, the batch with that one has arrived whole.
 */
static bool is_within_whole_batch(const struct pass *pass)
{
	vec_foreach(cursor, &pass->cursors)
		if (cursor->next_frame < cursor->stream->frames.count)
			return true;
	return false;
}

static void skip_first(struct pass *pass)
{
	struct stream_cursor *cursor = pass->heap.items[0];

	doubt_damage(pass->delivery.doubts, cursor->decoder.frame.offset);
	cursor->decoder.in.at = cursor->decoder.in.end;
	cursor->time = pass->reached;
	if (cursor->batch)
		cursor->batch->next = cursor->batch->count;
	pass_over_first(pass);
}

static void drop_what_was_used(struct pass *pass)
{
	struct apc_reader *reader = pass->reader;

	for (size_t i = 0; i < pass->cursors.count; i++) {
		vec_drop_front(&reader->streams.items[i].frames, pass->cursors.items[i].next_frame);
		pass->cursors.items[i].next_frame = 0;
	}
	vec_drop_front(&reader->extras.waits, pass->waits.next_frame);
	vec_drop_front(&reader->capture.losses.timed, pass->next_loss);
	annotations_drop(reader->annotations, pass->next_annotation);
	pass->waits.next_frame = pass->next_loss = pass->next_annotation = 0;
}

int64_t pass_resume(struct pass *pass, int64_t until, bool is_whole)
{
	int64_t duration = pass->reader->capture.facts.duration_ns;
	bool has_more = false;

	wait_reader_resume(&pass->waits);
	start_streams(pass);
	while (!has_more && pass->heap.count && (is_whole || is_within_whole_batch(pass))) {
		int64_t time = ((const struct stream_cursor *)pass->heap.items[0])->time;

		if (time > MAX(pass->reached, duration) + LEAP_NS) {
			skip_first(pass);
		} else if (time < until) {
			pass->reached = MAX(pass->reached, time);
			deliver_first(pass);
		} else {
			has_more = true;
		}
	}
	if (has_more || (is_whole && duration >= 0))
		pass->reached = MAX(pass->reached, until);

	bool is_at_end = is_whole && !has_more && duration < 0;
	int64_t limit = pass->reached + (is_at_end ? LEAP_NS : 0);

	deliver_others(pass, limit, limit);
	drop_what_was_used(pass);
	return is_at_end ? INT64_MAX : pass->reached;
}
