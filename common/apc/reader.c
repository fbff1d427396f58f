/* Merges a capture's streams of frames by time, and turns their messages into events. */
#include "apc/protocol.h"
#include "apc/reader-internal.h"
#include "util/heap.h"

struct apc_reader *apc_reader_open(const char *path, struct error *error)
{
	struct apc_reader *reader = xzalloc(1, sizeof(*reader));
	size_t length = strlen(path);

	while (length > 1 && path[length - 1] == '/')
		length--;
	reader->path = xstrndup(path, length);
	meta_init(&reader->meta);
	images_init(&reader->images);
	idmap_put(&reader->image_by_cookie, COOKIE_KERNEL)->index = IMAGE_KERNEL;
	if (reader_load_xml(reader, error) < 0 ||
	    apc_data_open(&reader->data, reader->path, error) < 0) {
		apc_reader_close(reader);
		return NULL;
	}
	if (reader->meta.perf_frames)
		reader->perf = perf_frames_new(reader);
	reader->annotations = annotations_new(&reader->meta);
	reader_index(reader);
	reader->energy = energy_reader_open(reader->path, &reader->meta);
	return reader;
}

void apc_reader_close(struct apc_reader *reader)
{
	if (!reader)
		return;
	vec_foreach(stream, &reader->streams) {
		vec_free(&stream->frames);
		decoder_free(&stream->decoder);
	}
	vec_free(&reader->streams);
	perf_frames_free(reader->perf);
	annotations_free(reader->annotations);
	energy_reader_close(reader->energy);
	idmap_free(&reader->image_by_cookie);
	idmap_free(&reader->counter_by_key);
	idmap_free(&reader->damaged);
	buffer_free(&reader->kallsyms);
	intern_free(&reader->images);
	apc_data_close(&reader->data);
	meta_free(&reader->meta);
	free(reader->path);
	free(reader);
}

struct capture_meta *apc_reader_meta(struct apc_reader *reader)
{
	return &reader->meta;
}

const struct intern *apc_reader_images(const struct apc_reader *reader)
{
	return &reader->images;
}

const struct apc_data *apc_reader_data(const struct apc_reader *reader)
{
	return &reader->data;
}

const char *apc_reader_path(const struct apc_reader *reader)
{
	return reader->path;
}

const char *apc_reader_kallsyms(struct apc_reader *reader)
{
	return buffer_text(&reader->kallsyms);
}

void reader_emit(void *context, const struct event *event)
{
	struct apc_reader *reader = context;

	if (event->kind == EVENT_LOSS && reader->passes == 0)
		meta_count_loss(&reader->meta, event);
	reader->latest = MAX(reader->latest, event->time);
	reader->meta.cores = MAX(reader->meta.cores, event->core + 1);
	event_emit(&reader->sink, event);
}

void reader_emit_counter(struct apc_reader *reader, const struct message *value)
{
	const struct idmap_slot *slot = idmap_find(&reader->counter_by_key, (uint32_t)value->key);

	if (slot)
		reader_emit(reader, &(struct event){ .kind = EVENT_COUNTER,
						     .core = value->core,
						     .tid = value->tid,
						     .time = MAX(value->time, 0),
						     .counter = { .index = slot->index,
								  .value = value->value } });
}

static uint32_t image_of(const struct apc_reader *reader, uint32_t cookie)
{
	const struct idmap_slot *slot = idmap_find(&reader->image_by_cookie, cookie);

	return slot ? slot->index : IMAGE_UNKNOWN;
}

static void deliver_sample(struct apc_reader *reader, const struct message *message,
			   struct event *event)
{
	uint64_t cookie = COOKIE_KERNEL, image = IMAGE_KERNEL;

	for (size_t i = 0; i < message->depth; i++) {
		if (message->stack[i].image != cookie) {
			cookie = message->stack[i].image;
			image = image_of(reader, cookie);
		}
		message->stack[i].image = image;
	}
	event->kind = EVENT_SAMPLE;
	event->sample.pid = message->pid;
	event->sample.executable = image_of(reader, message->cookie);
	event->sample.stack = message->stack;
	event->sample.depth = message->depth;
	reader_emit(reader, event);
}

static void deliver_thread(struct apc_reader *reader, const struct message *message,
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
		event->thread.image = image_of(reader, message->cookie);
	else if (change == THREAD_EXISTED && path.size)
		event->thread.image =
			intern_bytes(&reader->images, path.data, strnlen(path.data, path.size));
	reader_emit(reader, event);
	free(name);
}

static void deliver(struct apc_reader *reader, const struct message *message, int64_t time)
{
	struct event event = { .core = message->core, .tid = message->tid, .time = MAX(time, 0) };

	switch (message->type) {
	case MESSAGE_BACKTRACE:
		deliver_sample(reader, message, &event);
		break;
	case MESSAGE_SWITCH:
		event.kind = EVENT_SWITCH;
		event.outgoing = message->state;
		reader_emit(reader, &event);
		break;
	case MESSAGE_IDLE:
		event.kind = EVENT_IDLE;
		event.idle_state = message->state;
		reader_emit(reader, &event);
		break;
	case MESSAGE_COUNTER:
		reader_emit_counter(reader, message);
		break;
	case MESSAGE_THREAD_NAME:
		deliver_thread(reader, message, THREAD_NAMED, &event);
		break;
	case MESSAGE_LINK:
		deliver_thread(reader, message, THREAD_LINKED, &event);
		break;
	case MESSAGE_EXIT:
		deliver_thread(reader, message, THREAD_EXITED, &event);
		break;
	default:
		if (reader->perf)
			perf_frames_deliver(reader->perf, message, event.time);
		else if (message->type == MESSAGE_PROC)
			deliver_thread(reader, message, THREAD_EXISTED, &event);
	}
}

/* Decodes the stream's next message. Returns false at its end. */
static bool advance(struct apc_reader *reader, struct frame_stream *stream)
{
	struct message *message = &stream->message;
	enum decoded decoded;

	while ((decoded = decoder_next(&stream->decoder, message)) != DECODED_MESSAGE) {
		if (decoded == DECODED_DAMAGE)
			reader_note_damage(reader, message->offset);
		if (stream->next_frame == stream->frames.count)
			return false;
		decoder_start(&stream->decoder, &reader->data,
			      &stream->frames.items[stream->next_frame++]);
	}
	int64_t time = message->type == MESSAGE_PERF_RECORD
			       ? perf_frames_time(reader->perf, message)
			       : message->time;

	if (time != NO_TIME)
		stream->time = time;
	return true;
}

static bool comes_before(const void *first, const void *second)
{
	const struct frame_stream *a = first, *b = second;
	return a->time != b->time ? a->time < b->time : a->rank < b->rank;
}

static bool is_wanted(const struct frame_stream *stream, unsigned kinds)
{
	switch (stream->frames.items[0].type) {
	case FRAME_BACKTRACE:
		return kinds & EVENT_BIT(EVENT_SAMPLE);
	case FRAME_SCHEDULER:
		return kinds & EVENT_BIT(EVENT_SWITCH);
	case FRAME_COUNTER:
	case FRAME_BLOCK_COUNTER:
		return kinds & EVENT_BIT(EVENT_COUNTER);
	case FRAME_IDLE:
		return kinds & EVENT_BIT(EVENT_IDLE);
	default:
		return true;
	}
}

static void rewind_stream(struct frame_stream *stream)
{
	stream->next_frame = 0;
	stream->time = NO_TIME;
}

/* gatord scatters what existed at the start among timed messages, so that goes first. */
static void deliver_preexisting(struct apc_reader *reader, struct frame_stream *stream)
{
	while (advance(reader, stream))
		if (stream->message.time == NO_TIME)
			deliver(reader, &stream->message, 0);
	rewind_stream(stream);
}

static void deliver_annotations(struct apc_reader *reader, size_t *next, int64_t before)
{
	for (; *next < reader->annotation_count && reader->annotation_events[*next].time < before;
	     ++*next)
		reader_emit(reader, &reader->annotation_events[*next]);
}

static void merge(struct apc_reader *reader, void **heap, size_t count)
{
	size_t next_annotation = 0;

	heap_make(heap, count, comes_before);
	while (count) {
		struct frame_stream *stream = heap[0];

		deliver_annotations(reader, &next_annotation, stream->time);

		if (stream->decoder.frame.type != FRAME_PROC || stream->message.time != NO_TIME)
			deliver(reader, &stream->message, stream->time);
		if (!advance(reader, stream))
			heap[0] = heap[--count];
		heap_sift(heap, count, 0, comes_before);
	}
	deliver_annotations(reader, &next_annotation, INT64_MAX);
}

void apc_reader_run(struct apc_reader *reader, unsigned kinds, struct event_sink sink)
{
	void **heap = xzalloc(reader->streams.count, sizeof(*heap));
	size_t count = 0;

	reader->sink = sink;
	if (reader->perf)
		perf_frames_begin(reader->perf);
	vec_foreach(stream, &reader->streams) {
		rewind_stream(stream);
		if (stream->frames.items[0].type == FRAME_PROC)
			deliver_preexisting(reader, stream);
		if (is_wanted(stream, kinds) && advance(reader, stream))
			heap[count++] = stream;
	}
	merge(reader, heap, count);
	free(heap);
	if (reader->perf)
		perf_frames_end(reader->perf);
	if (reader->energy && (kinds & ENERGY_EVENTS) && reader->meta.duration_ns > 0)
		energy_reader_run(reader->energy, reader->meta.duration_ns, sink);
	if (kinds == ALL_EVENTS && reader->meta.duration_ns < 0)
		reader->meta.duration_ns = reader->latest;
	reader->passes++;
}
