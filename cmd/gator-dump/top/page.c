#include "gator-dump/top/page.h"

#include <string.h>

#define MORE_MARK " (more)"

/* With fewer rows than this, a second doubt would crowd out the figures. */
#define ROOM_FOR_TWO_DOUBTS 16

/*
 * Nothing says what a serial console makes of bytes beyond ASCII, or how wide it draws them, so
 * they are spelt out like control characters.
 */
const char *page_fit(struct page *page, const char *text, size_t width)
{
	struct buffer plain = { 0 };

	for (const char *c = text; *c; c++) {
		if (*c >= ' ' && *c <= '~')
			buffer_add(&plain, c, 1);
		else
			buffer_printf(&plain, "\\x%02x", (uint8_t)*c);
	}
	if (plain.size > width) {
		plain.size = width;
		plain.data[width - 1] = '~';
	}

	const char *fitted = pool_strdup(&page->pool, buffer_text(&plain));

	buffer_free(&plain);
	return fitted;
}

void page_add_line(struct page *page, enum section_name name, const char *text)
{
	buffer_printf(&page->sections[name].text, "%s\n", page_fit(page, text, SIZE_MAX));
}

struct table *page_open_table(struct page *page, enum section_name name,
			      const struct table_column *columns, size_t count)
{
	struct section *section = &page->sections[name];

	section->overhead = 2;
	buffer_add_text(&section->text, "\n");
	return table_open_in(&section->text, columns, count);
}

static void count_rows(struct section *section)
{
	for (size_t i = 0; i < section->text.size; i++)
		section->rows += section->text.data[i] == '\n';
	section->rows -= section->overhead;
}

/* Gives the section up to `most` more rows, if they fit. Returns whether it got any. */
static bool grant(struct section *section, size_t most, size_t *room)
{
	size_t overhead = section->shown ? 0 : section->overhead;
	size_t rows = MIN(MIN(most, section->rows - section->shown), *room - MIN(overhead, *room));

	if (!rows)
		return false;
	section->shown += rows;
	*room -= overhead + rows;
	return true;
}

/* The tables take turns, so that a small screen has some of each. */
static void share_rows(struct section *sections, size_t room)
{
	bool has_granted = true;

	grant(&sections[HEADLINE], SIZE_MAX, &room);
	grant(&sections[DOUBTS], room >= ROOM_FOR_TWO_DOUBTS ? 2 : 1, &room);
	grant(&sections[CORES], MIN(room / 4 + 1, CORE_ROWS), &room);
	while (has_granted) {
		has_granted = grant(&sections[THREADS], 1, &room);
		has_granted |= grant(&sections[FUNCTIONS], 1, &room);
		has_granted |= grant(&sections[COUNTERS], 1, &room);
		has_granted |= grant(&sections[CORES], 1, &room);
	}
	grant(&sections[DOUBTS], SIZE_MAX, &room);
}

/* Where a list that is not in order of importance is cut, its last line says so. */
static void add_section(struct page *page, enum section_name name, struct buffer *out)
{
	struct section *section = &page->sections[name];
	size_t lines = section->shown ? section->overhead + section->shown : 0;
	bool is_marked = name != THREADS && name != FUNCTIONS && section->shown < section->rows &&
			 page->size.columns > strlen(MORE_MARK);
	char *rest = buffer_text(&section->text);

	while (lines--) {
		const char *mark = is_marked && !lines ? MORE_MARK : "";

		buffer_printf(
			out, "%s%s\n",
			page_fit(page, strsep(&rest, "\n"), page->size.columns - strlen(mark)),
			mark);
	}
}

void page_close(struct page *page, struct buffer *out)
{
	array_foreach(section, page->sections)
		count_rows(section);
	share_rows(page->sections, page->size.rows);
	for (enum section_name name = 0; name < SECTIONS; name++) {
		add_section(page, name, out);
		buffer_free(&page->sections[name].text);
	}
	pool_free(&page->pool);
}
