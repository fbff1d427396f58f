/* Decodes the messages of one frame, as they stand. Giving them meaning is the reader's job. */
#pragma once

#include "apc/description.h"
#include "apc/frames.h"
#include "apc/pack.h"

#define NO_TIME INT64_MIN

/* Each comment lists the fields that are set. */
enum message_type {
	MESSAGE_SUMMARY,      /* text: the canary; clocks; bytes: key and value strings */
	MESSAGE_CORE_NAME,    /* core, value: the cpuid, text */
	MESSAGE_BACKTRACE,    /* time, core, bytes: the body; cookie, pid, tid, stack */
	MESSAGE_COOKIE,       /* cookie, text */
	MESSAGE_THREAD_NAME,  /* time, tid, text */
	MESSAGE_COUNTER,      /* time, core, tid, key, value */
	MESSAGE_SWITCH,       /* time, core, tid, state */
	MESSAGE_EXIT,         /* time, tid */
	MESSAGE_IDLE,         /* time, core, state */
	MESSAGE_EXTERNAL,     /* key: the source, bytes */
	MESSAGE_DISCONNECT,   /* key: the source */
	MESSAGE_PROC,         /* pid, tid, bytes: the image, text: the name */
	MESSAGE_LINK,         /* time, cookie, pid, tid */
	MESSAGE_ACTIVITY,     /* time, core, key, value: the activity, tid, state */
	MESSAGE_PERF_ATTR,    /* key, bytes */
	MESSAGE_PERF_IDS,     /* bytes: packed pairs of id and key */
	MESSAGE_PERF_FORMAT,  /* text */
	MESSAGE_PERF_MAPS,    /* pid, tid, text */
	MESSAGE_PERF_HOTPLUG, /* time, core, state: 1 for online */
	MESSAGE_PERF_SYMBOLS, /* text */
	MESSAGE_PERF_RECORD,  /* core, bytes: one record, aligned */
	MESSAGE_UNUSED,       /* bytes: something valid that no report shows */
	MESSAGE_UNKNOWN,      /* bytes: a whole frame of an unknown type */
	MESSAGE_TYPE_COUNT,
};

/* What a message points to belongs to the decoder, and lasts until the next is decoded. */
struct message {
	enum message_type type;
	uint64_t offset;
	int64_t time; /* or NO_TIME */
	int32_t core, pid, tid, cookie, key, state;
	int64_t value;
	int64_t clocks[3];
	struct slice text, bytes;
	struct location *stack;
	size_t depth;
};

/* A decoder owns a copy of the frame that it is on, and borrows the layout. */
struct decoder {
	const struct apc_layout *layout;

	bool leaves_backtraces_packed; /* so that one has only its time, core and bytes */

	struct frame frame;
	struct buffer bytes;
	struct cursor in;

	/* Block counters take these from the messages before them. */
	int64_t block_time;
	int32_t block_core, block_tid;
	bool in_perf_counters;

	location_list stack;
	VEC(uint64_t) words;
};

/* Loads a frame into a decoder that is zeroed but for its first two fields, or was used before. */
void decoder_start(struct decoder *decoder, const struct apc_data *data, const struct frame *frame);
void decoder_free(struct decoder *decoder);

enum decoded { DECODED_DAMAGE = -1, DECODED_ALL, DECODED_MESSAGE };

/* After damage, `message->offset` is where, and the rest of the frame is given up. */
enum decoded decoder_next(struct decoder *decoder, struct message *message);

/* The parts in message-perf.c. They return whether they filled in a message. */
bool decode_perf_attribute(struct decoder *decoder, struct message *message);
bool decode_perf_record(struct decoder *decoder, struct message *message);

static inline int32_t unpack_core_number(struct cursor *in)
{
	return (int32_t)unpack_within(in, 0, CORES_MAX - 1);
}

static inline bool decode_rest(struct decoder *decoder, struct message *message,
			       enum message_type type)
{
	message->type = type;
	message->bytes = unpack_bytes(&decoder->in, cursor_left(&decoder->in));
	return true;
}
