#include "util/text.h"

#define NOT_UTF8 UINT32_MAX

bool text_ends_with(const char *text, const char *suffix)
{
	size_t size = strlen(text), suffix_size = strlen(suffix);

	return size >= suffix_size && text_equal(text + size - suffix_size, suffix);
}

char *text_trim(char *text)
{
	while (is_space(*text))
		text++;
	for (size_t size = strlen(text); size && is_space(text[size - 1]); size--)
		text[size - 1] = '\0';
	return text;
}

int text_choose(const char *word, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (words[i] && text_equal_nocase(word, words[i]))
			return (int)i;
	return -1;
}

bool text_has_word(const char *list, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = list; length && (at = strstr(at, word)); at++)
		if ((at == list || at[-1] == ' ') && strchr(" ", at[length]))
			return true;
	return false;
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Decodes one character. A byte that does not start one gives NOT_UTF8 and a size of 1. */
static uint32_t next_character(const char *text, size_t *size)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t code = bytes[0] & (0xff >> (length + 1));

	*size = 1;
	if (bytes[0] < 0x80)
		return bytes[0];
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return NOT_UTF8;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return NOT_UTF8;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return NOT_UTF8;
	*size = length;
	return code;
}

/* Controls, the characters that reorder or break a line, and those that XML forbids. */
static bool is_unprintable(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff ||
	       code == NOT_UTF8;
}

void text_add_printable(struct buffer *out, const char *text)
{
	for (size_t size; *text; text += size) {
		if (!is_unprintable(next_character(text, &size))) {
			buffer_add(out, text, size);
			continue;
		}
		for (size_t i = 0; i < size; i++)
			buffer_printf(out, "\\x%02x", (uint8_t)text[i]);
	}
}

void text_add_json(struct buffer *out, const char *text)
{
	buffer_add_text(out, "\"");
	for (size_t size; *text; text += size) {
		uint32_t code = next_character(text, &size);

		if (code == '"' || code == '\\')
			buffer_printf(out, "\\%c", (char)code);
		else if (is_unprintable(code) || code == '<')
			buffer_printf(out, "\\u%04" PRIx32, code == NOT_UTF8 ? 0xfffd : code);
		else
			buffer_add(out, text, size);
	}
	buffer_add_text(out, "\"");
}

void text_add_csv(struct buffer *out, const char *text)
{
	struct buffer field = { 0 };
	char first = text[strspn(text, " ")];

	if (first && strchr("=+-@", first))
		buffer_add_text(&field, "'");
	text_add_printable(&field, text);

	/* Where the list separator is a semicolon, one would start a new cell. */
	bool quoted = strpbrk(buffer_text(&field), ",;\"");

	buffer_add(out, "\"", quoted);
	for (const char *c = field.data; *c; c++)
		buffer_add(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
	buffer_add(out, "\"", quoted);
	buffer_free(&field);
}

void text_add_hex(struct buffer *out, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		buffer_printf(out, "%02x", ((const uint8_t *)bytes)[i]);
}

const char *text_hex(const void *bytes, size_t size, struct pool *pool)
{
	struct buffer digits = { 0 };

	text_add_hex(&digits, bytes, size);

	const char *text = pool_strdup(pool, buffer_text(&digits));

	buffer_free(&digits);
	return text;
}

size_t text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}
