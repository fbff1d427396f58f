/* Arm's annotation protocol: the byte stream that one thread of a program sends. */
#pragma once

#include "util/buffer.h"

#define ANNOTATION_MAGIC "ANNOTATE "

/* A code, and the length of the body. */
#define ANNOTATION_HEADER_SIZE 5

/* Of one message's body. A longer one, such as an image, is passed over. */
#define ANNOTATION_SIZE_MAX (2 * MIB)

enum annotation_code {
	ANNOTATION_TEXT = 1,
	ANNOTATION_COLOURED_TEXT = 2,
	ANNOTATION_CHANNEL_NAME = 3,
	ANNOTATION_GROUP_NAME = 4,
	ANNOTATION_MARKER = 6,
	ANNOTATION_COLOURED_MARKER = 7,
	ANNOTATION_COUNTER = 8,
	ANNOTATION_COUNTER_VALUE = 9,
};

struct annotation_client {
	int32_t tid, pid;
	bool shares_counter_ids; /* with other processes */
};

void annotation_add_greeting(struct buffer *stream, int32_t tid, int32_t pid);

/* `clock` is an absolute reading of the capture's clock. */
void annotation_add_marker(struct buffer *stream, int64_t clock, const char *text);

/* The greeting's length if `stream` starts with a whole one, 0 if it may yet, else -1. */
int annotation_parse_greeting(struct slice stream, struct annotation_client *client);
