#include "util/number.h"

#include "util/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

/* The greatest double that an int64_t holds. */
#define WHOLE_MAX (0x1p63 - 1024)

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
	const char *digits = text + (*text == '-' || *text == '+');
	char *end;

	if (!is_digit(*digits))
		return false;
	errno = 0;
	long long number = strtoll(text, &end, (digits[1] | 0x20) == 'x' ? 16 : 10);

	if (errno || *end || number < least || number > most)
		return false;
	*value = number;
	return true;
}

bool parse_boolean(const char *text, bool *value)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };
	int found = text_choose(text, words, ARRAY_SIZE(words));

	if (found >= 0)
		*value = found % 2;
	return found >= 0;
}

static int64_t unit_size(const char *unit)
{
	static const char *const names[] = { "", "s", "ms", "us", "\xc2\xb5s", "ns", "min", "h" };
	static const int64_t sizes[] = {
		NS_PER_SEC, NS_PER_SEC, NS_PER_MS,       NS_PER_US,
		NS_PER_US,  1,          60 * NS_PER_SEC, 3600 * NS_PER_SEC
	};
	int found = text_choose(unit + strspn(unit, " "), names, ARRAY_SIZE(names));

	return found < 0 ? 0 : sizes[found];
}

/* Reads "N", "M:SS" or "H:MM:SS". Returns what follows, or NULL. */
static const char *parse_whole_part(const char *text, int64_t *whole)
{
	*whole = 0;
	for (int part = 0; part < 3; part++) {
		size_t digits = strspn(text, "0123456789");
		int64_t number = digits ? strtoll(text, NULL, 10) : 0;

		if (digits > 18 || (part && (!digits || number > 59 || *whole > INT32_MAX)))
			return NULL;
		*whole = *whole * 60 + number;
		text += digits;
		if (*text != ':')
			return text;
		text++;
	}
	return NULL;
}

bool parse_duration(const char *text, int64_t *ns)
{
	int64_t whole;

	if (!is_digit(text[*text == '.']))
		return false;
	const char *rest = parse_whole_part(text, &whole);

	if (!rest)
		return false;
	const char *fraction = rest + (*rest == '.');
	size_t places = strspn(fraction, "0123456789");
	int64_t unit = unit_size(fraction + places);

	if (!unit || (unit != NS_PER_SEC && strchr(text, ':')) || whole > INT64_MAX / 4 / unit)
		return false;
	*ns = whole * unit;
	for (size_t i = 0; i < places; i++) {
		unit /= 10;
		*ns += (fraction[i] - '0') * unit;
	}
	return true;
}

bool parse_scaled(const char *text, enum scaling scale, double *value, const char **rest)
{
	static const char prefixes[] = "uMmKkGgTt";
	static const int powers[] = { -2, 2, -1, 1, 1, 3, 3, 4, 4 };
	const char *digits = text + (*text == '-');
	char *end;

	if (!is_digit(digits[*digits == '.']))
		return false;
	*value = strtod(text, &end);
	end += strspn(end, " ");

	bool is_mega = *end == 'm' && scale == SCALE_WHOLE;
	const char *prefix = *end ? strchr(prefixes, is_mega ? 'M' : *end) : NULL;
	bool is_binary = prefix && (end[1] | 0x20) == 'i';

	if (prefix)
		*value *= pow(is_binary ? 1024 : 1000, powers[prefix - prefixes]);
	*rest = end + (prefix != NULL) + is_binary;
	return isfinite(*value);
}

bool parse_size(const char *text, int64_t *bytes)
{
	const char *unit;
	double value;

	if (!parse_scaled(text, SCALE_WHOLE, &value, &unit) ||
	    (*unit && !text_equal_nocase(unit, "B")) || value < 0 || value > WHOLE_MAX)
		return false;
	*bytes = llround(value);
	return true;
}

int64_t part_before(int64_t amount, int64_t start, int64_t end, int64_t time)
{
	if (time <= start)
		return 0;
	if (time >= end)
		return amount;

	double exact = (double)amount * (double)(time - start) / (double)(end - start);

	return (int64_t)floor(fmin(fmax(exact, -WHOLE_MAX), WHOLE_MAX) + 0.5);
}

PRINTF_LIKE(1, 2) static struct formatted format(const char *pattern, ...)
{
	struct formatted result;
	va_list arguments;

	va_start(arguments, pattern);
	vsnprintf(result.text, sizeof(result.text), pattern, arguments);
	va_end(arguments);
	return result;
}

long release_number(const char *text)
{
	long numbers[3] = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(numbers) && is_digit(*text); i++) {
		char *end;
		long number = strtol(text, &end, 10);

		numbers[i] = MIN(number, 999);
		text = *end == '.' ? end + 1 : end;
	}
	return RELEASE(numbers[0], numbers[1], numbers[2]);
}

struct formatted format_duration(int64_t ns)
{
	if (ns >= NS_PER_SEC)
		return format("%.3f s", (double)ns / NS_PER_SEC);
	if (ns >= NS_PER_MS)
		return format("%.3f ms", (double)ns / NS_PER_MS);
	return ns ? format("%.3f us", (double)ns / NS_PER_US) : format("0");
}

struct formatted format_seconds(int64_t ns)
{
	struct formatted result = format("%s%lld.%09lld", ns < 0 ? "-" : "", llabs(ns / NS_PER_SEC),
					 llabs(ns % NS_PER_SEC));
	char *last = strchr(result.text, '\0') - 1;

	while (*last == '0')
		*last-- = '\0';
	if (*last == '.')
		*last = '\0';
	return result;
}

struct formatted format_size(uint64_t bytes)
{
	static const char prefixes[] = "kMGTPE";
	double scaled = (double)bytes / 1000;
	size_t i = 0;

	if (bytes < 1000)
		return format("%" PRIu64 " B", bytes);
	for (; scaled >= 1000; i++)
		scaled /= 1000;
	return format("%.1f %cB", scaled, prefixes[i]);
}

struct formatted format_real(double value)
{
	bool whole = value > -9e18 && value < 9e18 && value == (double)(int64_t)value;

	return whole ? format("%" PRId64, (int64_t)value) : format("%.12g", value);
}
