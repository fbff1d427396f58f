/* Arm's annotation protocol: the byte stream that one thread of a program sends. */
#pragma once

#include "util/buffer.h"
#include "util/idmap.h"

#define ANNOTATION_MAGIC "ANNOTATE "

/* A code, and the length of the body. */
#define ANNOTATION_HEADER_SIZE 5

/* Of one message's body. A longer one, such as an image, is passed over. */
#define ANNOTATION_SIZE_MAX (2 * MIB)

#define ANNOTATION_COLOUR_SIZE 4

enum annotation_class { ANNOTATION_DELTA = 1, ANNOTATION_ABSOLUTE, ANNOTATION_ACTIVITY };

enum annotation_code {
	ANNOTATION_TEXT = 1,
	ANNOTATION_COLOURED_TEXT = 2,
	ANNOTATION_CHANNEL_NAME = 3,
	ANNOTATION_GROUP_NAME = 4,
	ANNOTATION_MARKER = 6,
	ANNOTATION_COLOURED_MARKER = 7,
	ANNOTATION_COUNTER = 8,
	ANNOTATION_COUNTER_VALUE = 9,
	ANNOTATION_GREETING = 'A', /* as its magic begins */
};

struct annotation_client {
	int32_t tid, pid;
	bool shares_counter_ids; /* with other processes */
};

/* A counter's id is its process's own, unless ids are shared. */
static inline uint64_t annotation_counter_key(const struct annotation_client *client, uint32_t id)
{
	return id_pair(client->shares_counter_ids ? 0 : client->pid, id);
}

/* How a message begins. A field that its code does not have is 0. */
struct annotation_head {
	int code;
	bool has_clock;
	int64_t clock;
	uint32_t number;                  /* of a channel, a group or a counter */
	bool per_cpu, is_delta, is_level; /* of a counter */
	int32_t core;                     /* of a counter's value */
	int64_t value;
	struct slice text; /* of a marker, or on a channel; it is part of the message */
};

void annotation_add_greeting(struct buffer *stream, struct annotation_client client);

/* `clock` is an absolute reading of the capture's clock. */
void annotation_add_marker(struct buffer *stream, int64_t clock, const char *text);
void annotation_add_value(struct buffer *stream, const struct annotation_head *value);

/* The greeting's length if `stream` starts with a whole one, 0 if it may yet, else -1. */
int annotation_parse_greeting(struct slice stream, struct annotation_client *client);

/* Takes the greeting, or else one message, off a stream that has only whole ones. */
struct slice annotation_take(struct slice *stream);

/* Takes a sound message. A greeting has a code that no message has. */
struct annotation_head annotation_parse_head(struct slice message);
