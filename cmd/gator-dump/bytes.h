/* The encodings that the pprof export and the HTML page share. */
#pragma once

#include "util/buffer.h"

/* Seven bits to a byte, the lowest first. */
void bytes_add_varint(struct buffer *out, uint64_t value);

/* A varint of the magnitude, doubled, with the sign in its lowest bit. */
void bytes_add_signed(struct buffer *out, int64_t value);

/* These read back what those two wrote, and move `at` past it. They check nothing. */
uint64_t bytes_take_varint(const char **at);
int64_t bytes_take_signed(const char **at);

/* Appends `data` in the gzip format. */
void bytes_add_gzip(struct buffer *out, const struct buffer *data);
