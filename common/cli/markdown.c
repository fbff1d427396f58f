#include "cli/markdown.h"

#include "util/text.h"

static bool is_in_word(char c)
{
	return is_letter(c) || is_digit(c);
}

/* Names are full of punctuation that is harmless where it stands, and is easier to read bare. */
static bool is_markup(const char *start, const char *at)
{
	size_t place = at - start;

	switch (*at) {
	case '_':
		return !place || !is_in_word(at[-1]) || !is_in_word(at[1]);
	case ':': /* a link */
		return at[1] == '/';
	case '.': /* a link, or a numbered list */
		return (place >= 3 && strncasecmp(at - 3, "www", 3) == 0) ||
		       (at[1] == ' ' && strspn(start, "0123456789") == place);
	case '+':
	case '-': /* a list */
		return !place && at[1] == ' ';
	default:
		return strchr("\\`*[]|~$#", *at);
	}
}

void markdown_add_text(struct buffer *out, const char *text)
{
	struct buffer printable = { 0 };

	text_add_printable(&printable, text);

	const char *start = buffer_text(&printable);

	for (const char *at = start; *at; at++) {
		if (*at == '<')
			buffer_add_text(out, "&lt;");
		else if (*at == '>')
			buffer_add_text(out, "&gt;");
		else if (*at == '&')
			buffer_add_text(out, "&amp;");
		else
			buffer_printf(out, "%s%c", is_markup(start, at) ? "\\" : "", *at);
	}
	buffer_free(&printable);
}
