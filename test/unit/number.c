/* Numbers from text and to text. */
#include "util/number.h"
#include "check.h"

static bool integer_is(const char *text, int64_t wanted)
{
	int64_t value;

	return parse_integer(text, INT64_MIN, INT64_MAX, &value) && value == wanted;
}

static void integers(void)
{
	static const char *const bad[] = { "",   "-",   "x",   "0x",  "1 ",
					   "1k", "1.0", "1e3", "--1", "9223372036854775808" };
	int64_t value = 7;

	CHECK(integer_is("0", 0));
	CHECK(integer_is("010", 10));
	CHECK(integer_is("+5", 5));
	CHECK(integer_is("0XfF", 255));
	CHECK(integer_is("-0x10", -16));
	CHECK(integer_is("9223372036854775807", INT64_MAX));
	CHECK(integer_is("-9223372036854775808", INT64_MIN));
	array_foreach(text, bad)
		CHECK(!parse_integer(*text, INT64_MIN, INT64_MAX, &value));
	CHECK(!parse_integer("0", 1, 9, &value) && !parse_integer("10", 1, 9, &value));
	CHECK(value == 7);
	CHECK(parse_integer("9", 1, 9, &value) && value == 9);
}

static void booleans(void)
{
	static const char *const yes[] = { "yes", "Yes", "TRUE", "on", "1" };
	static const char *const no[] = { "no", "NO", "False", "off", "0" };
	bool value;

	for (size_t i = 0; i < ARRAY_SIZE(yes); i++) {
		CHECK(parse_boolean(yes[i], &value) && value);
		CHECK(parse_boolean(no[i], &value) && !value);
	}
	CHECK(!parse_boolean("", &value) && !parse_boolean("maybe", &value));
}

static bool duration_is(const char *text, int64_t wanted)
{
	int64_t ns;

	return parse_duration(text, &ns) && ns == wanted;
}

static void durations(void)
{
	static const char *const bad[] = { "",        ".",          "-1",    "1:",
					   ":30",     "1:60",       "1,5",   "1:05ms",
					   "1:2:3:4", "9999999999", "1.2.3", "6x" };
	int64_t ns;

	CHECK(duration_is("0", 0));
	CHECK(duration_is("6", 6 * NS_PER_SEC));
	CHECK(duration_is("0.5", 500 * NS_PER_MS));
	CHECK(duration_is(".25", 250 * NS_PER_MS));
	CHECK(duration_is("1:05", 65 * NS_PER_SEC));
	CHECK(duration_is("1:00:01.5", 3601500 * NS_PER_MS));
	CHECK(duration_is("250ms", 250 * NS_PER_MS));
	CHECK(duration_is("1.5 us", 1500));
	CHECK(duration_is("1.5min", 90 * NS_PER_SEC));

	/* More digits than a double holds. */
	CHECK(duration_is("1000000000.000000001", INT64_C(1000000000000000001)));
	array_foreach(text, bad)
		CHECK(!parse_duration(*text, &ns));
}

static void sizes(void)
{
	static const struct {
		const char *text;
		int64_t bytes;
	} good[] = { { "65536", 65536 },    { "64k", 64000 },    { "16MB", 16000000 },
		     { "16 mb", 16000000 }, { "16M", 16000000 }, { "1.5MiB", 1572864 },
		     { "2gib", 1LL << 31 }, { "100B", 100 } };
	static const char *const bad[] = { "",      "MB",       "-1M",  "1,5M",
					   "16MBs", "16 bytes", "1e99", "nan" };
	int64_t bytes;

	array_foreach(size, good)
		CHECK(parse_size(size->text, &bytes) && bytes == size->bytes);
	array_foreach(text, bad)
		CHECK(!parse_size(*text, &bytes));

	const char *units;
	double value;

	CHECK(parse_scaled("-250 mW", SCALE_ANY, &value, &units) && value == -0.25 &&
	      text_equal(units, "W"));
	CHECK(parse_scaled("1.5GHz", SCALE_ANY, &value, &units) && value == 1.5e9 &&
	      text_equal(units, "Hz"));
}

static void formats(void)
{
	CHECK_TEXT(format_duration(0).text, "0");
	CHECK_TEXT(format_duration(1500).text, "1.500 us");
	CHECK_TEXT(format_duration(40 * NS_PER_MS).text, "40.000 ms");
	CHECK_TEXT(format_duration(1250 * NS_PER_MS).text, "1.250 s");
	CHECK_TEXT(format_seconds(0).text, "0");
	CHECK_TEXT(format_seconds(60 * NS_PER_SEC).text, "60");
	CHECK_TEXT(format_seconds(-500 * NS_PER_MS).text, "-0.5");
	CHECK_TEXT(format_seconds(1).text, "0.000000001");
	CHECK_TEXT(format_size(999).text, "999 B");
	CHECK_TEXT(format_size(1400000).text, "1.4 MB");
	CHECK_TEXT(format_size(UINT64_MAX).text, "18.4 EB");
	CHECK_TEXT(format_real(1e15).text, "1000000000000000");
	CHECK_TEXT(format_real(-0.125).text, "-0.125");
}

int main(void)
{
	integers();
	booleans();
	durations();
	sizes();
	formats();
	return check_status();
}
