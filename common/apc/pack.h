/* The protocol's encodings: signed LEB128, little-endian int32, and counted strings. */
#pragma once

#include "util/buffer.h"
#include "util/hash.h"

#define PACKED_MAX ((size_t)10)

/* Returns the end of what it wrote, which is at most PACKED_MAX bytes. */
static inline char *pack_at(char *out, int64_t value)
{
	for (; value < -64 || value > 63; value >>= 7)
		*out++ = (char)(value | 0x80);
	*out++ = (char)(value & 0x7f);
	return out;
}

static inline void pack_all(struct buffer *out, const int64_t *values, size_t count)
{
	char *at = buffer_reserve(out, count * PACKED_MAX);

	for (size_t i = 0; i < count; i++)
		at = pack_at(at, values[i]);
	out->size = at - out->data;
}

/* Appends each of its numbers. */
#define pack(out, ...)                                  \
	pack_all(out, (const int64_t[]){ __VA_ARGS__ }, \
		 ARRAY_SIZE(((const int64_t[]){ __VA_ARGS__ })))

static inline void pack_string(struct buffer *out, const char *text)
{
	size_t size = strlen(text);

	pack(out, (int64_t)size);
	buffer_add(out, text, size);
}

static inline void pack_le32(struct buffer *out, uint32_t value)
{
	value = htole32(value);
	buffer_add(out, &value, sizeof(value));
}

static inline uint32_t load_le32(const void *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return le32toh(value);
}

/* Bad or missing bytes set `failed` and read as zero, so a message needs one check, at its end. */
struct cursor {
	const char *at, *end;
	bool failed;
};

static inline struct cursor cursor_over(const void *data, size_t size)
{
	return (struct cursor){ .at = data, .end = (const char *)data + size, .failed = false };
}

static inline size_t cursor_left(const struct cursor *in)
{
	return in->end - in->at;
}

static inline int cursor_fail(struct cursor *in)
{
	in->at = in->end;
	in->failed = true;
	return 0;
}

static inline int64_t unpack(struct cursor *in)
{
	const char *at = in->at;
	uint64_t value = 0;

	/* Most numbers are one byte. */
	if (at < in->end && (uint8_t)*at < 0x40)
		return *in->at++;
	for (unsigned shift = 0; at < in->end && shift < 64; shift += 7) {
		uint8_t byte = *at++;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		if ((byte & 0x40) && shift < 57)
			value |= UINT64_MAX << (shift + 7);
		in->at = at;
		return (int64_t)value;
	}
	return cursor_fail(in);
}

/* As unpack(), with no branch on the length: quicker for addresses and times, which are long. */
static inline int64_t unpack_long(struct cursor *in)
{
	uint64_t word = cursor_left(in) < sizeof(word) ? UINT64_MAX : load_word(in->at);
	uint64_t last_bytes = ~word & UINT64_C(0x8080808080808080);

	if (!last_bytes)
		return unpack(in);
	unsigned size = __builtin_ctzll(last_bytes) / 8 + 1, spare_bits = 64 - 7 * size;

	word = (word & UINT64_C(0x007f007f007f007f)) | (word & UINT64_C(0x7f007f007f007f00)) >> 1;
	word = (word & UINT64_C(0x00003fff00003fff)) | (word & UINT64_C(0x3fff00003fff0000)) >> 2;
	word = (word & UINT64_C(0x000000000fffffff)) | (word & UINT64_C(0x0fffffff00000000)) >> 4;
	in->at += size;
	return (int64_t)(word << spare_bits) >> spare_bits;
}

static inline int64_t unpack_within(struct cursor *in, int64_t least, int64_t most)
{
	int64_t value = unpack(in);

	return value >= least && value <= most ? value : cursor_fail(in);
}

static inline int32_t unpack32(struct cursor *in)
{
	return (int32_t)unpack_within(in, INT32_MIN, INT32_MAX);
}

/* About 73 years. Within it, differences of times cannot overflow. */
#define TIME_MAX (INT64_MAX / 4)

static inline int64_t unpack_time(struct cursor *in)
{
	int64_t time = unpack_long(in);

	return time >= -TIME_MAX && time <= TIME_MAX ? time : cursor_fail(in);
}

static inline struct slice unpack_bytes(struct cursor *in, uint64_t size)
{
	if (size > cursor_left(in))
		size = cursor_fail(in);
	in->at += size;
	return (struct slice){ .data = in->at - size, .size = size };
}

static inline struct slice unpack_string(struct cursor *in)
{
	return unpack_bytes(in, unpack(in));
}

/* Text that ends with a NUL, which is consumed and left out of the size. */
static inline struct slice unpack_c_string(struct cursor *in)
{
	struct slice text = unpack_bytes(in, strnlen(in->at, cursor_left(in)) + 1);

	return text.size ? (struct slice){ .data = text.data, .size = text.size - 1 }
			 : (struct slice){ .data = "", .size = 0 };
}

static inline uint32_t unpack_le32(struct cursor *in)
{
	struct slice bytes = unpack_bytes(in, sizeof(uint32_t));

	return bytes.size ? load_le32(bytes.data) : 0;
}
