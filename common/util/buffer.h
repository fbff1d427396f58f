/* A growable run of bytes. A zeroed one is empty. */
#pragma once

#include "util/xalloc.h"

struct buffer {
	char *data;
	size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` bytes and returns where they go. The caller adds to `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (!buffer->data || buffer->capacity - buffer->size < extra)
		buffer_grow(buffer, extra);
	return buffer->data + buffer->size;
}

void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends `text`, after `separator` unless the buffer is empty. */
void buffer_join(struct buffer *buffer, const char *separator, const char *text);

/* The contents with a NUL after them, valid until the next change. */
char *buffer_text(struct buffer *buffer);

void buffer_drop_front(struct buffer *buffer, size_t size);
void buffer_free(struct buffer *buffer);
