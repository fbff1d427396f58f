#include "gator-dump/bytes.h"

#include <zlib.h>

#define VARINT_SIZE_MAX  10
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

/* The default level takes several times as long, to save a few percent. */
#define GZIP_LEVEL 4

void bytes_add_varint(struct buffer *out, uint64_t value)
{
	char *next = buffer_reserve(out, VARINT_SIZE_MAX);

	for (; value >= 0x80; value >>= 7)
		*next++ = (char)(value | 0x80);
	*next++ = (char)value;
	out->size = next - out->data;
}

void bytes_add_signed(struct buffer *out, int64_t value)
{
	bytes_add_varint(out, value < 0 ? -(uint64_t)value << 1 | 1 : (uint64_t)value << 1);
}

uint64_t bytes_take_varint(const char **at)
{
	uint64_t value = 0;

	for (int shift = 0;; shift += 7) {
		uint8_t byte = *(*at)++;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
}

int64_t bytes_take_signed(const char **at)
{
	uint64_t doubled = bytes_take_varint(at);

	return doubled & 1 ? -(int64_t)(doubled >> 1) : (int64_t)(doubled >> 1);
}

void bytes_add_gzip(struct buffer *out, const struct buffer *data)
{
	z_stream stream = { .next_in = (Bytef *)data->data, .avail_in = data->size };

	if (deflateInit2(&stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		xallocated(NULL);
	stream.avail_out = deflateBound(&stream, data->size);
	stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
	deflate(&stream, Z_FINISH);
	out->size += stream.total_out;
	deflateEnd(&stream);
}
