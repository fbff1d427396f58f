#include "gator-convert/readers/cells.h"

static char closer_of(char opener)
{
	static const char openers[] = "([{<", closers[] = ")]}>";

	return is_one_of(opener, openers) ? closers[strchr(openers, opener) - openers] : '\0';
}

static struct slice skip_any(struct slice text, const char *set)
{
	while (text.size && is_one_of(*text.data, set))
		text = slice_from(text, 1);
	return text;
}

struct slice cells_take_tuple(struct slice *line, char separator)
{
	struct slice whole = *line, rest = whole;

	line->size = 0;
	if (rest.size > 1 && *rest.data == '[' && closer_of(rest.data[1]))
		rest = slice_from(rest, 1);

	char opener = *rest.data, closer = closer_of(opener);
	const char *close = closer ? memchr(rest.data, closer, rest.size) : NULL;

	if (!close || !memchr(rest.data, separator, close - rest.data))
		return whole;
	rest = slice_between(rest.data, close + 1);

	struct slice next = skip_any(slice_between(close + 1, slice_end(whole)), ",; \t");

	if (next.size && *next.data == opener)
		*line = next;
	else if (skip_any(next, "],; \t").size)
		return whole;
	return rest;
}

/* A spreadsheet keeps the brackets of "(101, 0)" in the cells, and may quote them there. */
static void drop_split_brackets(struct cells *cells)
{
	struct slice *first = &cells->items[0], *last = &cells->items[cells->count - 1];
	char closer = first->size ? closer_of(*first->data) : '\0';

	if (!closer || memchr(first->data, closer, first->size) ||
	    last->data[last->size - 1] != closer)
		return;
	*first = slice_trim(slice_from(*first, 1));
	*last = slice_trim((struct slice){ .data = last->data, .size = last->size - 1 });
}

static struct slice without_brackets(struct slice line)
{
	struct slice inner = line;

	if (*line.data != '(' && *line.data != '[' && *line.data != '{')
		return line;
	inner.size -= is_one_of(line.data[line.size - 1], ",;");
	if (inner.size < 2 || !is_one_of(inner.data[inner.size - 1], ")]}") ||
	    memchr(inner.data + 1, inner.data[inner.size - 1], inner.size - 2))
		return line;
	return (struct slice){ .data = inner.data + 1, .size = inner.size - 2 };
}

/* Returns what follows the closing quote, or NULL if there is none. */
static const char *take_quoted(struct cells *cells, const char *at, const char *end,
			       struct slice *cell)
{
	const char quote = *at++, *first = at;
	char *copy = cells->unquoted.data + cells->unquoted.size, *out = copy;

	for (; at < end && (*at != quote || (at + 1 < end && at[1] == quote)); at++) {
		at += *at == quote;
		*out++ = *at;
	}
	if (at == end)
		return NULL;
	cells->unquoted.size += out - copy;
	*cell = slice_trim(out - copy == at - first ? slice_between(first, at)
						    : slice_between(copy, out));
	return at + 1;
}

static bool is_blank(char c, char separator)
{
	return c == ' ' || (c == '\t' && separator != '\t');
}

static const char *cell_end(const char *at, const char *end, char separator)
{
	if (separator == ' ')
		while (at < end && *at != ' ' && *at != '\t')
			at++;
	else
		while (at < end && *at != separator)
			at++;
	return at;
}

void cells_split(struct cells *cells, struct slice line, char separator)
{
	line = without_brackets(line);

	const char *at = line.data, *end = slice_end(line);
	size_t count = 0;

	cells->count = cells->unquoted.size = 0;
	cells->open_quote = NULL;
	buffer_reserve(&cells->unquoted, line.size);
	for (; at < end && count < CELLS_MAX; at += at < end) {
		struct slice *cell = &cells->items[count++];

		while (at < end && is_blank(*at, separator))
			at++;
		const char *start = at;
		const char *closed = at < end && (*at == '"' || *at == '\'')
					     ? take_quoted(cells, at, end, cell)
					     : NULL;

		if (!closed && at < end && *at == '"')
			cells->open_quote = at;
		at = cell_end(closed ? closed : at, end, separator);
		if (!closed || slice_trim(slice_between(closed, at)).size)
			*cell = slice_trim(slice_between(start, at));
		if (cell->size)
			cells->count = count;
	}
	if (cells->count > 1)
		drop_split_brackets(cells);
}

void cells_merge(struct cells *cells, size_t first, size_t extra)
{
	struct slice *items = cells->items + first;
	const char *copies = cells->unquoted.data;
	bool has_copy = false;

	for (size_t i = 0; i <= extra; i++)
		has_copy |= (uintptr_t)items[i].data - (uintptr_t)copies < cells->unquoted.capacity;
	if (!has_copy)
		items[0] = slice_between(items[0].data, slice_end(items[extra]));
	cells->count -= extra;
	memmove(items + 1, items + 1 + extra, (cells->count - first - 1) * sizeof(*items));
}
