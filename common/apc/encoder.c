#include "apc/encoder.h"

#include "apc/annotation.h"
#include "apc/backtrace.h"
#include "apc/extras.h"
#include "apc/pack.h"
#include "apc/protocol.h"
#include "apc/wait-encoder.h"
#include "util/idmap.h"

/* The messages of the frame that is being filled. */
struct stream {
	struct buffer bytes;
	int64_t latest;
};

struct core_streams {
	struct stream scheduler, backtraces;
	int32_t running;
};

struct thread_exit {
	int32_t tid;
	int64_t time;
};

struct apc_encoder {
	const struct capture_facts *facts;
	const struct intern *images;
	size_t pending;

	struct stream names, procs, links, counters, idle, charges;
	struct wait_encoder waits;
	VEC(struct core_streams) cores;
	struct buffer external; /* whole frames */

	VEC(struct thread_exit) exits; /* that no scheduler frame has told of yet */
	struct cookies cookies;
	int32_t next_source;
	int32_t block_core, block_tid;
	struct idmap marker_sources; /* by tid */
};

struct apc_encoder *apc_encoder_new(const struct capture_facts *facts, const struct intern *images)
{
	struct apc_encoder *encoder = xzalloc(1, sizeof(*encoder));

	encoder->facts = facts;
	encoder->images = images;
	encoder->cookies =
		(struct cookies){ .facts = facts, .images = images, .pending = &encoder->pending };

	/* The idle thread's link also makes an otherwise empty capture a valid one. */
	pack(&encoder->links.bytes, CODE_LINK, 0, COOKIE_KERNEL, IDLE_TID, IDLE_TID);
	return encoder;
}

void apc_encoder_free(struct apc_encoder *encoder)
{
	if (!encoder)
		return;
	vec_foreach(core, &encoder->cores) {
		buffer_free(&core->scheduler.bytes);
		buffer_free(&core->backtraces.bytes);
	}
	buffer_free(&encoder->names.bytes);
	buffer_free(&encoder->procs.bytes);
	buffer_free(&encoder->links.bytes);
	buffer_free(&encoder->counters.bytes);
	buffer_free(&encoder->idle.bytes);
	buffer_free(&encoder->charges.bytes);
	wait_encoder_free(&encoder->waits);
	buffer_free(&encoder->external);
	vec_free(&encoder->cores);
	vec_free(&encoder->exits);
	cookies_free(&encoder->cookies);
	idmap_free(&encoder->marker_sources);
	free(encoder);
}

static int64_t advance(struct stream *stream, int64_t time)
{
	stream->latest = MAX(stream->latest, time);
	return stream->latest;
}

static void encode_backtrace(struct apc_encoder *encoder, struct stream *stream,
			     const struct event *event)
{
	pack(&stream->bytes, cookie_of_image(&encoder->cookies, event->sample.executable),
	     event->sample.pid, event->tid);
	backtrace_pack_stack(&stream->bytes, &encoder->cookies, event->sample.stack,
			     event->sample.depth);
}

static void encode_thread(struct apc_encoder *encoder, struct stream *stream,
			  const struct event *event)
{
	struct buffer *out = &stream->bytes;
	int64_t time = advance(stream, event->time);
	uint32_t image = event->thread.image;

	switch (event->thread.change) {
	case THREAD_EXISTED:
		pack(out, event->thread.pid, event->tid);
		pack_string(out, image == IMAGE_KERNEL ? "" : intern_get(encoder->images, image));
		pack_string(out, event->thread.name);
		break;
	case THREAD_LINKED:
		pack(out, CODE_LINK, time, cookie_of_link(&encoder->cookies, event),
		     event->thread.pid, event->tid);
		break;
	case THREAD_NAMED:
		cookies_note_name(&encoder->cookies, event);
		pack(out, CODE_THREAD_NAME, time, event->tid);
		pack_string(out, event->thread.name);
		break;
	case THREAD_EXITED:
		pack(out, CODE_ACTIVITY_EXIT, time, event->tid);
		vec_push(&encoder->exits, (struct thread_exit){ .tid = event->tid, .time = time });
		break;
	}
}

static bool is_running(const struct apc_encoder *encoder, int32_t tid)
{
	vec_foreach(core, &encoder->cores)
		if (core->running == tid)
			return true;
	return false;
}

/*
 * The scheduler's frames tell of an exit once the thread has left its core. The message goes beside
 * a switch that is no earlier, since a later time in that stream would delay the switch.
 */
static void encode_exits(struct apc_encoder *encoder, struct stream *stream, int64_t until)
{
	size_t kept = 0;

	vec_foreach(exit, &encoder->exits) {
		if (exit->time > until || (until < INT64_MAX && is_running(encoder, exit->tid)))
			encoder->exits.items[kept++] = *exit;
		else
			pack(&stream->bytes, CODE_SCHEDULER_EXIT, advance(stream, exit->time),
			     exit->tid);
	}
	encoder->exits.count = kept;
}

static void encode_switch(struct apc_encoder *encoder, const struct event *event, int32_t tid,
			  enum wait_reason outgoing)
{
	struct core_streams *core = &encoder->cores.items[event->core];
	struct stream *stream = &core->scheduler;

	encode_exits(encoder, stream, event->time);
	pack(&stream->bytes, CODE_SWITCH, advance(stream, event->time), tid, outgoing);
	core->running = tid;
	encode_exits(encoder, stream, event->time);
}

void apc_encoder_end(struct apc_encoder *encoder)
{
	encode_exits(encoder, &vec_at(&encoder->cores, 0)->scheduler, INT64_MAX);
}

static void encode_counter(struct apc_encoder *encoder, struct stream *stream,
			   const struct event *event)
{
	int32_t core = MAX(event->core, 0);

	if (!stream->bytes.size || event->time > stream->latest) {
		pack(&stream->bytes, KEY_TIME, advance(stream, event->time));
		encoder->block_core = encoder->block_tid = 0;
	}
	if (core != encoder->block_core)
		pack(&stream->bytes, KEY_CORE, core);
	if (event->tid != encoder->block_tid)
		pack(&stream->bytes, KEY_THREAD, event->tid);
	encoder->block_core = core;
	encoder->block_tid = event->tid;
	pack(&stream->bytes, apc_counter_key(event->counter.index), event->counter.value);
}

/* `core` is the frame's core, or an external frame's source; NO_CORE leaves it out. */
static void add_frame(struct buffer *out, enum frame_type type, int32_t core, struct slice body)
{
	char header[2 * PACKED_MAX], *end = pack_at(header, type);

	if (core != NO_CORE)
		end = pack_at(end, core);
	pack_le32(out, (end - header) + body.size);
	buffer_add(out, header, end - header);
	buffer_add(out, body.data, body.size);
}

int32_t apc_encoder_new_client(struct apc_encoder *encoder)
{
	return encoder->next_source++;
}

void apc_encode_external(struct apc_encoder *encoder, int32_t source, struct slice bytes)
{
	size_t before = encoder->external.size;
	char farewell[2 * PACKED_MAX];

	if (!bytes.size) {
		char *end = pack_at(pack_at(farewell, SOURCE_DISCONNECTED), source);

		bytes = (struct slice){ .data = farewell, .size = end - farewell };
		source = NO_CORE;
	}
	add_frame(&encoder->external, FRAME_EXTERNAL, source, bytes);
	encoder->pending += encoder->external.size - before;
}

/* A marker is stored as though its thread were a client of the annotation protocol. */
static void encode_marker(struct apc_encoder *encoder, const struct event *event)
{
	struct idmap_slot *source = idmap_find(&encoder->marker_sources, event->tid);
	struct buffer stream = { 0 };

	if (!source) {
		source = idmap_put(&encoder->marker_sources, event->tid);
		source->index = apc_encoder_new_client(encoder);
		annotation_add_greeting(&stream, (struct annotation_client){ .tid = event->tid,
									     .pid = event->tid });
	}
	annotation_add_marker(&stream, encoder->facts->monotonic + event->time,
			      event->annotation.text);
	apc_encode_external(encoder, (int32_t)source->index,
			    (struct slice){ .data = stream.data, .size = stream.size });
	buffer_free(&stream);
}

static struct stream *stream_for(struct apc_encoder *encoder, const struct event *event)
{
	switch (event->kind) {
	case EVENT_SAMPLE:
		return &vec_at(&encoder->cores, event->core)->backtraces;
	case EVENT_SWITCH:
	case EVENT_LOSS:
		return &vec_at(&encoder->cores, event->core)->scheduler;
	case EVENT_THREAD:
		if (event->thread.change == THREAD_EXISTED)
			return &encoder->procs;
		return event->thread.change == THREAD_NAMED ? &encoder->names : &encoder->links;
	case EVENT_COUNTER:
		return &encoder->counters;
	case EVENT_CHARGE:
		return &encoder->charges;
	default:
		return &encoder->idle;
	}
}

void apc_encode(struct apc_encoder *encoder, const struct event *event)
{
	struct stream *stream = stream_for(encoder, event);
	size_t before = stream->bytes.size;

	switch (event->kind) {
	case EVENT_SAMPLE:
		pack(&stream->bytes, advance(stream, event->time));
		encode_backtrace(encoder, stream, event);
		break;
	case EVENT_CHARGE:
		pack(&stream->bytes, advance(stream, event->time), event->core,
		     apc_counter_key(event->sample.counter), event->sample.amount);
		encode_backtrace(encoder, stream, event);
		break;
	case EVENT_SWITCH:
		encode_switch(encoder, event, event->tid, event->outgoing);
		break;
	case EVENT_THREAD:
		encode_thread(encoder, stream, event);
		break;
	case EVENT_COUNTER:
		encode_counter(encoder, stream, event);
		break;
	case EVENT_IDLE:
		pack(&stream->bytes, event->idle_state, advance(stream, event->time), event->core);
		break;
	case EVENT_ANNOTATION:
		encode_marker(encoder, event);
		break;
	case EVENT_LOSS:
		if (event->loss.length)
			encode_switch(encoder, event, IDLE_TID, WAIT_OTHER);
		break;
	case EVENT_WAIT:
	case EVENT_WAKEUP:
	case EVENT_STRANGER:
		encoder->pending += wait_encode(&encoder->waits, &encoder->cookies, event);
		break;
	}
	encoder->pending += stream->bytes.size - before;
}

const size_t *apc_encoder_pending(const struct apc_encoder *encoder)
{
	return &encoder->pending;
}

static void drain_stream(struct stream *stream, enum frame_type type, int32_t core,
			 struct buffer *out)
{
	if (stream->bytes.size)
		add_frame(out, type, core,
			  (struct slice){ .data = stream->bytes.data, .size = stream->bytes.size });
	stream->bytes.size = 0;
}

void apc_encoder_drain(struct apc_encoder *encoder, struct buffer *out, struct buffer *extras)
{
	extras_add_charges(extras, &encoder->charges.bytes);
	wait_encoder_drain(&encoder->waits, extras);
	if (encoder->facts->no_switches)
		apc_encoder_end(encoder);
	cookies_drain(&encoder->cookies, &encoder->names.bytes);
	drain_stream(&encoder->names, FRAME_NAME, 0, out);
	drain_stream(&encoder->procs, FRAME_PROC, 0, out);
	drain_stream(&encoder->links, FRAME_ACTIVITY, NO_CORE, out);
	for (int32_t core = 0; core < (int32_t)encoder->cores.count; core++) {
		drain_stream(&encoder->cores.items[core].scheduler, FRAME_SCHEDULER, core, out);
		drain_stream(&encoder->cores.items[core].backtraces, FRAME_BACKTRACE, core, out);
	}
	drain_stream(&encoder->counters, FRAME_BLOCK_COUNTER, 0, out);
	drain_stream(&encoder->idle, FRAME_IDLE, NO_CORE, out);
	buffer_add(out, encoder->external.data, encoder->external.size);
	encoder->external.size = encoder->pending = 0;
}

void apc_encode_summary(const struct capture_facts *facts, struct buffer *out)
{
	struct stream summary = { 0 };
	struct buffer *body = &summary.bytes;

	pack(body, CODE_SUMMARY);
	pack_string(body, APC_CANARY);
	pack(body, facts->wall_clock, facts->uptime, facts->monotonic);
	vec_foreach(attribute, &facts->attributes) {
		pack_string(body, attribute->key);
		pack_string(body, attribute->value);
	}
	pack_string(body, "");
	vec_foreach(core, &facts->core_names) {
		pack(body, CODE_CORE_NAME, core->core, core->cpuid);
		pack_string(body, core->name);
	}
	drain_stream(&summary, FRAME_SUMMARY, NO_CORE, out);
	buffer_free(body);
}
