/* The protocol's encodings. */
#include "apc/pack.h"
#include "check.h"

#define BYTES(literal) ((struct slice){ .data = literal, .size = sizeof(literal) - 1 })

static struct cursor over(struct slice bytes)
{
	return cursor_over(bytes.data, bytes.size);
}

static void known_encodings(void)
{
	const struct {
		int64_t value;
		struct slice bytes;
	} cases[] = {
		{ 0, BYTES("\x00") },
		{ -1, BYTES("\x7f") },
		{ 63, BYTES("\x3f") },
		{ 64, BYTES("\xc0\x00") },
		{ -64, BYTES("\x40") },
		{ -65, BYTES("\xbf\x7f") },
		{ 624485, BYTES("\xe5\x8e\x26") },
		{ -123456, BYTES("\xc0\xbb\x78") },
		{ INT64_MAX, BYTES("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x00") },
		{ INT64_MIN, BYTES("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f") },
	};

	array_foreach(known, cases) {
		char out[PACKED_MAX];
		size_t size = pack_at(out, known->value) - out;
		struct cursor in = over(known->bytes);

		CHECK(size == known->bytes.size && memcmp(out, known->bytes.data, size) == 0);
		CHECK(unpack(&in) == known->value && !in.failed && !cursor_left(&in));
	}
}

static void every_width(int64_t (*take)(struct cursor *))
{
	struct buffer out = { 0 };

	for (int bits = 0; bits < 63; bits++) {
		int64_t power = INT64_C(1) << bits;

		out.size = 0;
		pack(&out, power - 1, power, -power, -power - 1);
		struct cursor in = cursor_over(out.data, out.size);

		CHECK(take(&in) == power - 1);
		CHECK(take(&in) == power);
		CHECK(take(&in) == -power);
		CHECK(take(&in) == -power - 1);
		CHECK(!in.failed && !cursor_left(&in));
	}
	buffer_free(&out);
}

static void strings_and_words(void)
{
	struct buffer out = { 0 };

	pack_string(&out, "core");
	pack_le32(&out, 0x04030201);
	buffer_add(&out, "end", 4);
	CHECK(out.size == 13 && memcmp(out.data, "\004core\1\2\3\4end", 13) == 0);

	struct cursor in = cursor_over(out.data, out.size);
	struct slice counted = unpack_string(&in);

	CHECK(counted.size == 4 && counted.data == out.data + 1);
	CHECK(unpack_le32(&in) == 0x04030201);
	CHECK(unpack_c_string(&in).size == 3 && !in.failed && !cursor_left(&in));
	buffer_free(&out);
}

static void bad_bytes(void)
{
	struct cursor unfinished = over(BYTES("\x80\x80"));
	struct cursor overlong = over(BYTES("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"));
	struct cursor too_wide = over(BYTES("\x80\x80\x80\x80\x08\x05"));
	struct cursor too_late = over(BYTES("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x00"));
	struct cursor short_string = over(BYTES("\005abc"));
	struct cursor negative_length = over(BYTES("\177abc"));
	struct cursor unterminated = over(BYTES("abc"));
	struct cursor short_word = over(BYTES("abc"));

	CHECK(unpack(&unfinished) == 0 && unfinished.failed);
	CHECK(unpack(&overlong) == 0 && overlong.failed);
	CHECK(unpack32(&too_wide) == 0 && too_wide.failed);
	CHECK(unpack(&too_wide) == 0 && too_wide.failed);
	CHECK(unpack_time(&too_late) == 0 && too_late.failed);
	CHECK(unpack_string(&short_string).size == 0 && short_string.failed);
	CHECK(unpack_string(&negative_length).size == 0 && negative_length.failed);
	CHECK(unpack_c_string(&unterminated).size == 0 && unterminated.failed);
	CHECK(unpack_le32(&short_word) == 0 && short_word.failed);
}

int main(void)
{
	known_encodings();
	every_width(unpack);
	every_width(unpack_long);
	strings_and_words();
	bad_bytes();
	return check_status();
}
