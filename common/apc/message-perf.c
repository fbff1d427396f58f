/* The messages of gatord's perf frames. */
#include "apc/message.h"

enum perf_code {
	PERF_CODE_ATTR = 1,
	PERF_CODE_IDS,
	PERF_CODE_FORMAT,
	PERF_CODE_MAPS,
	PERF_CODE_COMM,
	PERF_CODE_OLD_IDS,
	PERF_CODE_ONLINE,
	PERF_CODE_OFFLINE,
	PERF_CODE_KALLSYMS,
	PERF_CODE_COUNTERS,
	PERF_CODE_PAGE_HEADER,
	PERF_CODE_EVENT_HEADER,
};

static void decode_attr(struct cursor *in, struct message *message)
{
	/* struct perf_event_attr gives its own size, after its type. */
	uint32_t size = cursor_left(in) >= 8 ? load_le32(in->at + 4) : 0;

	message->type = MESSAGE_PERF_ATTR;
	message->bytes = unpack_bytes(in, size >= 8 ? size : UINT32_MAX);
	message->key = unpack32(in);
}

static void decode_ids(struct cursor *in, struct message *message)
{
	int64_t pairs = unpack_within(in, 0, INT32_MAX);

	message->type = MESSAGE_PERF_IDS;
	message->bytes.data = in->at;
	for (int64_t i = 0; i < 2 * pairs && !in->failed; i++)
		unpack(in);
	message->bytes.size = in->at - message->bytes.data;
}

static void decode_process(struct cursor *in, enum perf_code code, struct message *message)
{
	message->type = code == PERF_CODE_MAPS ? MESSAGE_PERF_MAPS : MESSAGE_PROC;
	message->pid = unpack32(in);
	message->tid = unpack32(in);
	if (code == PERF_CODE_COMM)
		message->bytes = unpack_c_string(in);
	message->text = unpack_c_string(in);
}

static bool decode_listed_counter(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	message->core = (int32_t)unpack_within(in, NO_CORE, CORES_MAX - 1);
	decoder->in_perf_counters = message->core != NO_CORE;
	if (!decoder->in_perf_counters)
		return false;
	message->type = MESSAGE_COUNTER;
	message->time = decoder->block_time;
	message->key = unpack32(in);
	message->value = unpack(in);
	return true;
}

bool decode_perf_attribute(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	if (decoder->in_perf_counters)
		return decode_listed_counter(decoder, message);

	enum perf_code code = unpack_within(in, PERF_CODE_ATTR, 63);

	switch (code) {
	case PERF_CODE_ATTR:
		decode_attr(in, message);
		return true;
	case PERF_CODE_IDS:
		decode_ids(in, message);
		return true;
	case PERF_CODE_MAPS:
	case PERF_CODE_COMM:
		decode_process(in, code, message);
		return true;
	case PERF_CODE_ONLINE:
	case PERF_CODE_OFFLINE:
		message->type = MESSAGE_PERF_HOTPLUG;
		message->time = unpack_time(in);
		message->core = unpack_core_number(in);
		message->state = code == PERF_CODE_ONLINE;
		return true;
	case PERF_CODE_FORMAT:
	case PERF_CODE_KALLSYMS:
		message->type =
			code == PERF_CODE_FORMAT ? MESSAGE_PERF_FORMAT : MESSAGE_PERF_SYMBOLS;
		message->text = unpack_c_string(in);
		return true;
	case PERF_CODE_COUNTERS:
		decoder->block_time = unpack_time(in);
		decoder->in_perf_counters = true;
		return false;
	case PERF_CODE_PAGE_HEADER:
	case PERF_CODE_EVENT_HEADER:
		message->type = MESSAGE_UNUSED;
		message->bytes = unpack_c_string(in);
		return true;
	default:
		/* Metric keys and build ids are each alone in their frame. */
		return decode_rest(decoder, message, MESSAGE_UNUSED);
	}
}

bool decode_perf_record(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;
	uint64_t header = unpack(in);
	size_t size = header >> 48, count = size / sizeof(uint64_t);

	/* What follows trusts the record's own size, so that must be exactly what is unpacked. */
	if (!count || size % sizeof(uint64_t) || !decoder->layout->perf_frames)
		return cursor_fail(in);
	vec_reserve(&decoder->words, count);
	decoder->words.items[0] = htole64(header);
	for (size_t i = 1; i < count; i++)
		decoder->words.items[i] = htole64(unpack(in));
	message->type = MESSAGE_PERF_RECORD;
	message->bytes = (struct slice){ .data = (char *)decoder->words.items, .size = size };
	return true;
}
