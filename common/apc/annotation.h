/* Arm's annotation protocol: the byte stream that one thread of a program sends. */
#pragma once

#include "util/buffer.h"

#define ANNOTATION_MAGIC "ANNOTATE "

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

void annotation_add_greeting(struct buffer *stream, int32_t tid, int32_t pid);

/* `clock` is an absolute reading of the capture's clock. */
void annotation_add_marker(struct buffer *stream, int64_t clock, const char *text);
