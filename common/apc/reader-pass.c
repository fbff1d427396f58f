/* One pass: merges a capture's streams of frames by time, and turns their messages into events. */
#include "apc/protocol.h"
#include "apc/reader-internal.h"
#include "util/heap.h"

/* The stacks that are remembered in their packed form are forgotten when they outgrow this. */
#define PACKED_STACKS_MAX (8 * MIB)

/* How far the pass has come in one stream. */
struct stream_cursor {
	const struct frame_stream *stream;
	size_t next_frame;
	int64_t last_time; /* it ends after the first message at or past this */
	struct decoder decoder;
	struct message message; /* the next to deliver */
	int64_t time;
};

struct pass {
	struct apc_reader *reader;
	const struct event_query *query;
	struct delivery delivery;
	size_t next_annotation;

	/* Callers as the capture packs them, and the number of each in the query's stacks. */
	struct intern packed_stacks;
	VEC(uint32_t) stack_numbers;
	size_t packed_size;
};

void deliver_counter(const struct delivery *delivery, const struct message *value)
{
	const struct idmap_slot *slot =
		idmap_find(&delivery->reader->counter_by_key, (uint32_t)value->key);
	struct event event = { .kind = EVENT_COUNTER,
			       .core = value->core,
			       .tid = value->tid,
			       .time = MAX(value->time, 0) };

	if (!slot)
		return;
	event.counter.index = slot->index;
	event.counter.value = value->value;
	event_emit(&delivery->sink, &event);
}

static uint32_t image_of(const struct apc_reader *reader, uint32_t cookie)
{
	const struct idmap_slot *slot = idmap_find(&reader->image_by_cookie, cookie);

	return slot ? slot->index : IMAGE_UNKNOWN;
}

static void replace_cookies(const struct apc_reader *reader, struct location *frames, size_t count)
{
	for (size_t i = 0; i < count; i++)
		frames[i].image = image_of(reader, frames[i].image);
}

static void forget_packed_stacks(struct pass *pass)
{
	intern_free(&pass->packed_stacks);
	vec_free(&pass->stack_numbers);
	pass->packed_size = 0;
}

/* Decodes only those callers whose bytes have not been seen before. False for damage. */
static bool number_callers(struct pass *pass, struct stream_cursor *cursor, uint32_t *callers)
{
	struct message *message = &cursor->message;
	struct slice packed = message->bytes;
	uint32_t known = intern_find(&pass->packed_stacks, packed.data, packed.size);
	size_t top = message->depth;

	if (known != INTERN_NONE) {
		*callers = pass->stack_numbers.items[known];
		return true;
	}
	if (!decoder_unpack_callers(&cursor->decoder, message))
		return false;
	replace_cookies(pass->reader, message->stack + top, message->depth - top);
	*callers =
		stacks_add_callers(pass->query->stacks, message->stack + top, message->depth - top);
	message->depth = top;

	if (pass->packed_size > PACKED_STACKS_MAX)
		forget_packed_stacks(pass);
	intern_bytes(&pass->packed_stacks, packed.data, packed.size);
	vec_push(&pass->stack_numbers, *callers);
	pass->packed_size += packed.size;
	return true;
}

/* Gives the sample as much of its stack as the query asks for. False for damage. */
static bool add_callers(struct pass *pass, struct stream_cursor *cursor, struct event *sample)
{
	const struct event_query *query = pass->query;

	if (!(query->wanted & WHOLE_STACKS) || sample->time < query->from ||
	    sample->time >= query->to)
		return true;
	if (query->stacks)
		return number_callers(pass, cursor, &sample->sample.callers);
	return decoder_unpack_callers(&cursor->decoder, &cursor->message);
}

static void deliver_sample(struct pass *pass, struct stream_cursor *cursor, struct event *event)
{
	const struct message *message = &cursor->message;

	if (!add_callers(pass, cursor, event)) {
		doubt_damage(pass->delivery.doubts, message->offset);
		return;
	}
	replace_cookies(pass->reader, message->stack, message->depth);
	event->kind = EVENT_SAMPLE;
	event->sample.pid = message->pid;
	event->sample.executable = image_of(pass->reader, message->cookie);
	event->sample.stack = message->stack;
	event->sample.depth = message->depth;
	event_emit(&pass->delivery.sink, event);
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
		event->thread.image = image_of(pass->reader, message->cookie);
	else if (change == THREAD_EXISTED && path.size)
		event->thread.image = intern_bytes(&pass->reader->images, path.data,
						   strnlen(path.data, path.size));
	event_emit(&pass->delivery.sink, event);
	free(name);
}

static void deliver(struct pass *pass, struct stream_cursor *cursor, int64_t time)
{
	const struct message *message = &cursor->message;
	struct event event = { .core = message->core, .tid = message->tid, .time = MAX(time, 0) };

	switch (message->type) {
	case MESSAGE_BACKTRACE:
		deliver_sample(pass, cursor, &event);
		break;
	case MESSAGE_SWITCH:
		event.kind = EVENT_SWITCH;
		event.outgoing = message->state;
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
		deliver_thread(pass, message, THREAD_EXITED, &event);
		break;
	default:
		if (pass->reader->perf)
			perf_frames_deliver(pass->reader->perf, message, event.time);
		else if (message->type == MESSAGE_PROC)
			deliver_thread(pass, message, THREAD_EXISTED, &event);
	}
}

/* Decodes the stream's next message. Returns false at its end. */
static bool advance(struct pass *pass, struct stream_cursor *cursor)
{
	const struct frame_stream *stream = cursor->stream;
	struct message *message = &cursor->message;
	enum decoded decoded;

	if (cursor->time >= cursor->last_time)
		return false;
	while ((decoded = decoder_next(&cursor->decoder, message)) != DECODED_MESSAGE) {
		if (decoded == DECODED_DAMAGE)
			doubt_damage(pass->delivery.doubts, message->offset);
		if (cursor->next_frame == stream->frames.count)
			return false;
		decoder_start(&cursor->decoder, &pass->reader->data,
			      &stream->frames.items[cursor->next_frame++]);
	}
	int64_t time = message->type == MESSAGE_PERF_RECORD
			       ? perf_frames_time(pass->reader->perf, message)
			       : message->time;

	if (time != NO_TIME)
		cursor->time = time;
	return true;
}

static bool is_wanted(const struct frame_stream *stream, unsigned wanted)
{
	switch (stream->type) {
	case FRAME_BACKTRACE:
		return wanted & EVENT_BIT(EVENT_SAMPLE);
	case FRAME_SCHEDULER:
		return wanted & EVENT_BIT(EVENT_SWITCH);
	case FRAME_COUNTER:
	case FRAME_BLOCK_COUNTER:
		return wanted & EVENT_BIT(EVENT_COUNTER);
	case FRAME_IDLE:
		return wanted & EVENT_BIT(EVENT_IDLE);
	default:
		return true;
	}
}

/* A frame of backtraces begins with the time of the first. */
static bool begins_before(const struct apc_data *data, struct frame frame, int64_t time)
{
	struct buffer bytes = { 0 };

	frame.size = MIN(frame.size, PACKED_MAX);
	apc_data_load(data, &frame, &bytes);

	struct cursor in = cursor_over(bytes.data, bytes.size);
	bool is_before = unpack_time(&in) < time && !in.failed;

	buffer_free(&bytes);
	return is_before;
}

/* Samples are most of a capture, so the frames that hold none of the range are never loaded. */
static void keep_to_range(const struct pass *pass, struct stream_cursor *cursor)
{
	const struct event_query *query = pass->query;
	const struct frame_stream *stream = cursor->stream;

	if (stream->type == FRAME_BACKTRACE || stream->type == FRAME_SCHEDULER)
		cursor->last_time = query->to;
	if (stream->type != FRAME_BACKTRACE || !query->from || (query->wanted & EARLIER_SAMPLES))
		return;
	while (cursor->next_frame + 1 < stream->frames.count &&
	       begins_before(&pass->reader->data, stream->frames.items[cursor->next_frame + 1],
			     query->from))
		cursor->next_frame++;
}

/* gatord scatters what existed at the start among timed messages, so that goes first. */
static void deliver_preexisting(struct pass *pass, struct stream_cursor *cursor)
{
	while (advance(pass, cursor))
		if (cursor->message.time == NO_TIME)
			deliver(pass, cursor, 0);
	cursor->next_frame = 0;
	cursor->time = NO_TIME;
}

/* Returns whether the stream has a message for this pass. */
static bool start_stream(struct pass *pass, struct stream_cursor *cursor,
			 const struct frame_stream *stream)
{
	*cursor = (struct stream_cursor){ .stream = stream,
					  .last_time = INT64_MAX,
					  .time = NO_TIME,
					  .decoder = { .layout = &pass->reader->layout,
						       .leaves_callers_packed = true } };
	if (!is_wanted(stream, pass->query->wanted))
		return false;
	if (stream->type == FRAME_PROC)
		deliver_preexisting(pass, cursor);
	keep_to_range(pass, cursor);
	return advance(pass, cursor);
}

static void deliver_annotations(struct pass *pass, int64_t before)
{
	const struct apc_reader *reader = pass->reader;

	while (pass->next_annotation < reader->annotation_count &&
	       reader->annotation_events[pass->next_annotation].time < before)
		event_emit(&pass->delivery.sink,
			   &reader->annotation_events[pass->next_annotation++]);
}

static bool comes_before(const void *first, const void *second)
{
	const struct stream_cursor *a = first, *b = second;

	return a->time != b->time ? a->time < b->time : a->stream->rank < b->stream->rank;
}

static void merge(struct pass *pass, void **heap, size_t count)
{
	heap_make(heap, count, comes_before);
	while (count) {
		struct stream_cursor *cursor = heap[0];
		bool went_first =
			cursor->stream->type == FRAME_PROC && cursor->message.time == NO_TIME;

		deliver_annotations(pass, cursor->time);
		if (!went_first)
			deliver(pass, cursor, cursor->time);
		if (!advance(pass, cursor))
			heap[0] = heap[--count];
		heap_sift(heap, count, 0, comes_before);
	}
	deliver_annotations(pass, INT64_MAX);
}

void reader_pass(struct apc_reader *reader, const struct event_query *query, struct event_sink sink,
		 struct doubts *doubts)
{
	struct pass pass = { .reader = reader,
			     .query = query,
			     .delivery = { .reader = reader, .sink = sink, .doubts = doubts } };
	struct stream_cursor *cursors = xzalloc(reader->streams.count, sizeof(*cursors));
	void **heap = xzalloc(reader->streams.count, sizeof(*heap));
	int64_t duration = reader->capture.facts.duration_ns;
	size_t count = 0;

	if (reader->perf)
		perf_frames_begin(reader->perf, &pass.delivery);
	for (size_t i = 0; i < reader->streams.count; i++)
		if (start_stream(&pass, &cursors[i], &reader->streams.items[i]))
			heap[count++] = &cursors[i];
	merge(&pass, heap, count);
	if (reader->perf)
		perf_frames_end(reader->perf);
	if (reader->energy && (query->wanted & PROBE_READINGS))
		energy_reader_run(reader->energy, MIN(query->from, duration),
				  MIN(query->to, duration), sink);

	for (size_t i = 0; i < reader->streams.count; i++)
		decoder_free(&cursors[i].decoder);
	forget_packed_stacks(&pass);
	free(cursors);
	free(heap);
}
