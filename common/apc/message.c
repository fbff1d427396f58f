#include "apc/message.h"

#include "apc/backtrace.h"
#include "apc/protocol.h"

static void decode_summary_fields(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	message->type = MESSAGE_SUMMARY;
	message->text = unpack_string(in);
	message->clocks[0] = unpack(in);
	message->clocks[1] = unpack(in);
	message->clocks[2] = unpack_time(in);
	if (decoder->layout->four_clocks)
		unpack(in);
	message->bytes.data = in->at;
	while (unpack_string(in).size)
		unpack_string(in);
	message->bytes.size = in->at - message->bytes.data;
}

static bool decode_summary(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;
	int64_t code = unpack(in);

	if (code == CODE_SUMMARY) {
		decode_summary_fields(decoder, message);
		return true;
	}
	message->type = MESSAGE_CORE_NAME;
	message->core = unpack_core_number(in);
	message->value = unpack(in);
	message->text = unpack_string(in);
	return code == CODE_CORE_NAME || cursor_fail(in);
}

static bool unpack_backtrace(struct decoder *decoder, struct message *message)
{
	struct backtrace backtrace;

	if (!backtrace_unpack_top(message->bytes, NULL, &backtrace, &decoder->stack) ||
	    !backtrace_unpack_callers(&backtrace, &decoder->stack))
		return cursor_fail(&decoder->in);
	message->cookie = backtrace.cookie;
	message->pid = backtrace.pid;
	message->tid = backtrace.tid;
	message->stack = decoder->stack.items;
	message->depth = decoder->stack.count;
	return true;
}

static bool decode_backtrace(struct decoder *decoder, struct message *message)
{
	message->type = MESSAGE_BACKTRACE;
	message->time = unpack_time(&decoder->in);
	message->bytes = backtrace_skip(&decoder->in);
	if (message->core < 0)
		return cursor_fail(&decoder->in);
	return decoder->leaves_backtraces_packed || unpack_backtrace(decoder, message);
}

static bool decode_name(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	if (unpack_within(in, CODE_COOKIE, CODE_THREAD_NAME) == CODE_COOKIE) {
		message->type = MESSAGE_COOKIE;
		message->cookie = unpack32(in);
	} else {
		message->type = MESSAGE_THREAD_NAME;
		message->time = unpack_time(in);
		message->tid = unpack32(in);
	}
	message->text = unpack_string(in);
	return true;
}

static bool decode_counter(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	message->type = MESSAGE_COUNTER;
	message->time = unpack_time(in);
	message->core = unpack_core_number(in);
	message->key = unpack32(in);
	message->value = unpack(in);
	return true;
}

static bool decode_block_counter(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	message->key = unpack32(in);
	switch (message->key) {
	case KEY_TIME:
		decoder->block_time = unpack_time(in);
		decoder->block_core = decoder->frame.core;
		decoder->block_tid = 0;
		return false;
	case KEY_THREAD:
		decoder->block_tid = unpack32(in);
		return false;
	case KEY_CORE:
		decoder->block_core = (int32_t)unpack_within(in, NO_CORE, CORES_MAX - 1);
		return false;
	}
	message->type = MESSAGE_COUNTER;
	message->time = decoder->block_time;
	message->core = MAX(decoder->block_core, 0);
	message->tid = decoder->block_tid;
	message->value = unpack(in);
	return true;
}

static bool decode_scheduler(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;
	int64_t code = unpack_within(in, CODE_SWITCH, CODE_SCHEDULER_EXIT);

	message->type = code == CODE_SWITCH ? MESSAGE_SWITCH : MESSAGE_EXIT;
	message->time = unpack_time(in);
	message->tid = (int32_t)unpack_within(in, 0, INT32_MAX);
	if (code == CODE_SWITCH)
		message->state = (int32_t)unpack_within(in, WAIT_OTHER, WAIT_IO);
	return message->core >= 0 || cursor_fail(in);
}

static bool decode_idle(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	message->type = MESSAGE_IDLE;
	message->state = unpack32(in);
	message->time = unpack_time(in);
	message->core = unpack_core_number(in);
	return true;
}

static bool decode_external(struct decoder *decoder, struct message *message)
{
	message->key = unpack32(&decoder->in);
	if (message->key != SOURCE_DISCONNECTED)
		return decode_rest(decoder, message, MESSAGE_EXTERNAL);
	message->type = MESSAGE_DISCONNECT;
	message->key = unpack32(&decoder->in);
	return true;
}

static bool decode_proc(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	if (decoder->layout->perf_frames)
		return decode_perf_attribute(decoder, message);
	message->type = MESSAGE_PROC;
	message->pid = unpack32(in);
	message->tid = unpack32(in);
	message->bytes = unpack_string(in);
	message->text = unpack_string(in);
	return true;
}

static bool decode_activity(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;
	int64_t code = unpack_within(in, CODE_LINK, CODE_ACTIVITY_EXIT);

	message->type = MESSAGE_EXIT;
	message->time = unpack_time(in);
	if (code == CODE_LINK) {
		message->type = MESSAGE_LINK;
		message->cookie = unpack32(in);
		message->pid = unpack32(in);
	} else if (code == CODE_ACTIVITY) {
		message->type = MESSAGE_ACTIVITY;
		message->core = unpack_core_number(in);
		message->key = unpack32(in);
		message->value = unpack32(in);
	}
	message->tid = unpack32(in);
	if (code == CODE_ACTIVITY)
		message->state = (int32_t)unpack_within(in, WAIT_OTHER, WAIT_IO);
	return true;
}

static bool decode_unused(struct decoder *decoder, struct message *message)
{
	return decode_rest(decoder, message, MESSAGE_UNUSED);
}

static bool (*const decoders[FRAME_TYPE_COUNT])(struct decoder *, struct message *) = {
	[FRAME_SUMMARY] = decode_summary,
	[FRAME_BACKTRACE] = decode_backtrace,
	[FRAME_NAME] = decode_name,
	[FRAME_COUNTER] = decode_counter,
	[FRAME_BLOCK_COUNTER] = decode_block_counter,
	[FRAME_OLD_ANNOTATE] = decode_unused,
	[FRAME_SCHEDULER] = decode_scheduler,
	[FRAME_IDLE] = decode_idle,
	[FRAME_EXTERNAL] = decode_external,
	[FRAME_PROC] = decode_proc,
	[FRAME_PERF_DATA] = decode_perf_record,
	[FRAME_ACTIVITY] = decode_activity,
	[FRAME_PERF_AUX] = decode_unused,
	[FRAME_PERF_SYNC] = decode_unused,
};

void decoder_start(struct decoder *decoder, const struct apc_data *data, const struct frame *frame)
{
	bool loaded = apc_data_load(data, frame, &decoder->bytes) == 0;

	decoder->frame = *frame;
	decoder->in = cursor_over(decoder->bytes.data, decoder->bytes.size);
	decoder->in.failed = !loaded || !frame->type;
	decoder->block_time = NO_TIME;
	decoder->block_core = frame->core;
	decoder->block_tid = 0;
	decoder->in_perf_counters = false;
}

void decoder_free(struct decoder *decoder)
{
	buffer_free(&decoder->bytes);
	vec_free(&decoder->stack);
	vec_free(&decoder->words);
}

enum decoded decoder_next(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;
	int type = decoder->frame.type;
	bool filled = false;

	message->offset = decoder->frame.offset;
	while (!filled && !in->failed) {
		if (!cursor_left(in))
			return DECODED_ALL;
		message->offset = decoder->frame.offset + (in->at - decoder->bytes.data);
		message->time = NO_TIME;
		message->core = decoder->frame.core;
		message->tid = 0;
		if (type < FRAME_TYPE_COUNT && decoders[type])
			filled = decoders[type](decoder, message);
		else
			filled = decode_rest(decoder, message, MESSAGE_UNKNOWN);
	}
	if (!in->failed)
		return DECODED_MESSAGE;
	*in = (struct cursor){ .at = in->end, .end = in->end, .failed = false };
	return DECODED_DAMAGE;
}
