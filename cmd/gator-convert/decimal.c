#include "gator-convert/decimal.h"

#include <time.h>

#define DIGITS_MAX   48
#define EXPONENT_MAX 30

/* A number's digits, and the separators among them, each after so many digits. */
struct spelling {
	char digits[DIGITS_MAX];
	int count;
	char marks[DIGITS_MAX];
	int places[DIGITS_MAX];
	int mark_count;
};

static bool parse_hexadecimal(struct slice text, struct decimal *number)
{
	size_t i = 2;

	for (; i < text.size && is_one_of(text.data[i], "0123456789abcdefABCDEF"); i++) {
		char digit = text.data[i];

		if (number->whole >> 60)
			return false;
		number->whole = number->whole << 4 |
				(is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10);
	}
	number->suffix = slice_trim(slice_from(text, i));
	return i > 2;
}

/* Among them are the two kinds of no-break space, with which spreadsheets group digits. */
static size_t separator_length(struct slice text)
{
	static const char *const separators[] = { ".", ",",        " ",           "'",
						  "_", "\xc2\xa0", "\xe2\x80\xaf" };

	array_foreach(separator, separators) {
		size_t length = strlen(*separator);

		if (slice_starts_with(text, *separator) && text.size > length &&
		    is_digit(text.data[length]))
			return length;
	}
	return 0;
}

static bool take_spelling(struct slice *rest, struct spelling *spelling)
{
	spelling->count = spelling->mark_count = 0;
	for (size_t length; rest->size && spelling->count < DIGITS_MAX;
	     *rest = slice_from(*rest, length)) {
		length = is_digit(*rest->data) ? 1 : separator_length(*rest);
		if (!length)
			return spelling->count;
		if (is_digit(*rest->data)) {
			spelling->digits[spelling->count++] = *rest->data;
		} else {
			spelling->marks[spelling->mark_count] = *rest->data;
			spelling->places[spelling->mark_count++] = spelling->count;
		}
	}
	return spelling->count && !rest->size;
}

/* Whether the first `marks` separators cut the first `digits` digits into thousands. */
static bool is_grouping(const struct spelling *spelling, int marks, int digits)
{
	for (int i = 0; i < marks; i++)
		if (spelling->marks[i] != spelling->marks[0] ||
		    spelling->places[i] != digits - 3 * (marks - i))
			return false;
	return !marks ||
	       (spelling->places[0] >= 1 && spelling->places[0] <= 3 && spelling->digits[0] != '0');
}

/* The number of digits before the decimal mark, or -1 if the separators make no sense. */
static int find_point(const struct spelling *spelling, char mark, struct decimal *number)
{
	int marks = spelling->mark_count;

	if (!marks)
		return spelling->count;
	char last = spelling->marks[marks - 1];
	int place = spelling->places[marks - 1];
	bool can_group = is_grouping(spelling, marks, spelling->count);
	bool can_split = is_one_of(last, ".,") && is_grouping(spelling, marks - 1, place) &&
			 (marks == 1 || spelling->marks[0] != last);

	if (can_group && can_split) {
		number->doubtful_mark = last;
		number->ends_in_zero = spelling->digits[spelling->count - 1] == '0';
		number->is_ambiguous = !mark && last == ',';
		can_split = !mark || mark == last;
	} else if (is_one_of(last, ".,")) {
		number->proven_mark = can_split == (last == '.') ? '.' : ',';
	}
	number->has_point = can_split;
	return can_split ? place : can_group ? spelling->count : -1;
}

static bool take_exponent(struct slice *rest, int *exponent)
{
	size_t sign = rest->size > 1 && is_one_of(rest->data[1], "+-"), i = 1 + sign;

	if (rest->size <= i || (*rest->data | 0x20) != 'e' || !is_digit(rest->data[i]))
		return false;
	for (; i < rest->size && is_digit(rest->data[i]) && *exponent <= EXPONENT_MAX; i++)
		*exponent = *exponent * 10 + (rest->data[i] - '0');
	if (rest->data[1] == '-')
		*exponent = -*exponent;
	*rest = slice_from(*rest, i);
	return true;
}

static int digit_at(const struct spelling *spelling, int place)
{
	return place >= 0 && place < spelling->count ? spelling->digits[place] - '0' : 0;
}

bool decimal_parse_any(struct slice text, char mark, struct decimal *number)
{
	struct spelling spelling;
	int exponent = 0;

	*number = (struct decimal){ .negative = text.size && *text.data == '-' };
	if (text.size && is_one_of(*text.data, "+-"))
		text = slice_from(text, 1);
	if (slice_starts_with(text, "0x"))
		return parse_hexadecimal(text, number);
	int point = take_spelling(&text, &spelling) ? find_point(&spelling, mark, number) : -1;

	if (point < 0)
		return false;
	if (take_exponent(&text, &exponent)) {
		point += exponent;
		number->is_rounded = point > spelling.count;
		number->has_point = point < spelling.count;
	}
	for (int i = 0; i < point; i++)
		if (__builtin_mul_overflow(number->whole, 10, &number->whole) ||
		    __builtin_add_overflow(number->whole, digit_at(&spelling, i), &number->whole))
			return false;
	for (int i = point; i < point + 9; i++)
		number->billionths = number->billionths * 10 + digit_at(&spelling, i);
	number->suffix = slice_trim(text);
	return true;
}

static int64_t take_date(struct slice *text)
{
	char date[11] = "";
	struct tm day = { 0 };

	if (text->size < sizeof(date) || !is_one_of(text->data[sizeof(date) - 1], "Tt "))
		return 0;
	memcpy(date, text->data, sizeof(date) - 1);
	if (!strptime(date, "%Y-%m-%d", &day) || day.tm_year < 70)
		return 0;
	*text = slice_from(*text, sizeof(date));
	return timegm(&day);
}

/* Takes "Z", "+01:00" or "-0800" off the end, and returns the seconds east of Greenwich. */
static int64_t take_zone(struct slice *text)
{
	const char *sign = slice_find(*text, "+") ? slice_find(*text, "+") : slice_find(*text, "-");
	char zone[sizeof("+00:00")] = "";
	struct tm parsed = { 0 };

	text->size -= text->size && is_one_of(text->data[text->size - 1], "Zz");
	if (!sign || (size_t)(slice_end(*text) - sign) >= sizeof(zone))
		return 0;
	memcpy(zone, sign, slice_end(*text) - sign);

	const char *rest = strptime(zone, "%z", &parsed);

	if (!rest || *rest)
		return 0;
	*text = slice_between(text->data, sign);
	return parsed.tm_gmtoff;
}

/* Zephyr writes "03.250,125" for 3.250125 seconds. */
static bool parse_seconds(struct slice text, struct decimal *seconds)
{
	struct slice rest = text, first = slice_take(&rest, ',');
	uint64_t microseconds = 0;

	if (slice_find(first, ".") && rest.size == 3 &&
	    decimal_parse_whole(rest, '.', &microseconds))
		text = first;
	if (!decimal_parse(text, slice_find(text, ",") ? ',' : '.', seconds))
		return false;
	seconds->billionths += microseconds * 1000;
	seconds->doubtful_mark = 0;
	return !seconds->negative && seconds->whole <= 60 && !seconds->suffix.size;
}

bool decimal_parse_clock(struct slice text, struct decimal *seconds)
{
	int64_t midnight = take_date(&text), zone = take_zone(&text);
	uint64_t minutes = 0, part;
	int parts = 0;

	for (; slice_find(text, ":"); parts++) {
		if (parts == 2 || !decimal_parse_whole(slice_take(&text, ':'), '.', &part) ||
		    part > (parts ? 59 : UINT32_MAX))
			return false;
		minutes = minutes * 60 + part;
	}
	if (!parts || (zone && !midnight) || !parse_seconds(text, seconds))
		return false;
	seconds->whole += midnight - zone + minutes * 60;
	return true;
}
