#include "gator-dump/symbols/labels.h"

#include "gator-dump/symbols/short-name.h"
#include "util/text.h"

struct entry {
	const struct function *function;
	const char *stem; /* the label, less any place */
	size_t position;  /* in the list that was given */
};

/* Entries that are next to each other, and would be alike. */
struct group {
	struct entry *items;
	size_t count;
};

/* Appends one way to tell an entry from the rest of its group. Later ways are longer and surer. */
typedef void spelling(struct buffer *out, const struct group *group, const struct entry *entry,
		      int way);

/* The ways before this one are what a short name keeps. */
#define WHOLE_NAME ((KEEP_PARAMETERS | KEEP_ALL_ARGUMENTS) + 1)

static void spell_name(struct buffer *out, const struct group *group, const struct entry *entry,
		       int way)
{
	(void)group;
	if (way < WHOLE_NAME && entry->function->linkage_name)
		short_name_add(out, entry->function->linkage_name, way);
	else
		buffer_add_text(out, entry->function->name);
}

enum { BY_FILE, BY_LINE, BY_DIRECTORY, BY_IMAGE, BY_NUMBER };

static void spell_place(struct buffer *out, const struct group *group, const struct entry *entry,
			int way)
{
	const struct function *function = entry->function;

	if (way == BY_IMAGE)
		buffer_add_text(out, function->path);
	else if (function->file)
		buffer_add_text(out, function_file_end(function, way == BY_DIRECTORY ? 2 : 1));
	else if (function->entry)
		buffer_printf(out, "0x%" PRIx64, function->entry);
	if (function->line && way != BY_FILE && way != BY_IMAGE)
		buffer_printf(out, ":%d", function->line);
	if (way == BY_NUMBER || !out->size)
		buffer_printf(out, "%s#%td", out->size ? " " : "", entry - group->items + 1);
}

static size_t count_spellings(const struct group *group, spelling *spell, int way)
{
	struct intern seen = { 0 };
	struct buffer text = { 0 };

	vec_foreach(entry, group) {
		text.size = 0;
		spell(&text, group, entry, way);
		intern_text(&seen, buffer_text(&text));
	}
	size_t count = intern_count(&seen);

	intern_free(&seen);
	buffer_free(&text);
	return count;
}

/* The first way that tells as many apart as the last does. */
static int choose_way(const struct group *group, spelling *spell, int last)
{
	size_t most = count_spellings(group, spell, last);
	int way = 0;

	while (way < last && count_spellings(group, spell, way) < most)
		way++;
	return way;
}

static void set_stems(struct labels *labels, const struct group *group, int way)
{
	struct buffer text = { 0 };

	vec_foreach(entry, group) {
		if (!entry->function->linkage_name)
			continue;
		text.size = 0;
		spell_name(&text, group, entry, way);
		entry->stem = pool_strdup(&labels->pool, buffer_text(&text));
	}
	buffer_free(&text);
}

static void lengthen_stems(struct labels *labels, const struct group *group)
{
	set_stems(labels, group, choose_way(group, spell_name, WHOLE_NAME));
}

static void add_places(struct labels *labels, const struct group *group)
{
	int way = choose_way(group, spell_place, BY_NUMBER);
	struct buffer place = { 0 };

	vec_foreach(entry, group) {
		place.size = 0;
		spell_place(&place, group, entry, way);
		labels->texts[entry->position] =
			pool_printf(&labels->pool, "%s (%s)", entry->stem, buffer_text(&place));
	}
	buffer_free(&place);
}

static int compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;
	int order = strcmp(a->stem, b->stem);

	return order ? order : function_compare_places(a->function, b->function);
}

/* Calls `resolve` for each group of entries that have one stem and, if that counts, one image. */
static void resolve_clashes(struct labels *labels, const struct group *all, bool by_image,
			    void (*resolve)(struct labels *labels, const struct group *group))
{
	struct group group = { .items = all->items };

	vec_sort(all, compare_entries);
	vec_foreach(entry, all) {
		const struct entry *next = entry + 1;

		group.count++;
		if (next < all->items + all->count && text_equal(entry->stem, next->stem) &&
		    (!by_image || text_equal(entry->function->image, next->function->image)))
			continue;
		if (group.count > 1)
			resolve(labels, &group);
		group = (struct group){ .items = entry + 1 };
	}
}

void labels_make(struct labels *labels, const function_list *functions, enum label_style style)
{
	struct group all = { .items = xzalloc(functions->count + 1, sizeof(*all.items)),
			     .count = functions->count };

	*labels = (struct labels){ .texts = xzalloc(all.count + 1, sizeof(*labels->texts)) };
	for (size_t i = 0; i < all.count; i++)
		all.items[i] = (struct entry){ .function = functions->items[i],
					       .stem = functions->items[i]->name,
					       .position = i };
	if (style == LABEL_SHORT) {
		set_stems(labels, &all, 0);
		resolve_clashes(labels, &all, false, lengthen_stems);
	}
	vec_foreach(entry, &all)
		labels->texts[entry->position] = entry->stem;
	resolve_clashes(labels, &all, true, add_places);
	free(all.items);
}

void labels_free(struct labels *labels)
{
	free(labels->texts);
	pool_free(&labels->pool);
}
