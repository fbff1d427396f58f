#include "perf/maps.h"

#include "util/text.h"

#include <stdio.h>
#include <sys/sysmacros.h>

/* A process passes on so many of its own mappings by copying them. More are shared. */
#define COPIED_MAX 32

/* It never changes once it has a second user. */
struct shared_maps {
	size_t users;
	mapping_list all;
};

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = { "//anon",
						"[anon",
						"[heap]",
						"[stack",
						"/dev/zero",
						"/anon_hugepage",
						"/memfd:doublemapper" };

	array_foreach(prefix, prefixes)
		if (text_starts_with(path, *prefix))
			return true;
	return !*path;
}

/* The index of the first mapping that ends after `address`. */
static size_t first_after(const mapping_list *list, uint64_t address)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The first mapping that has an address from `first` to `last`, or NULL. */
static const struct mapping *find_in(const mapping_list *list, uint64_t first, uint64_t last)
{
	size_t i = first_after(list, first);

	return i < list->count && list->items[i].start <= last ? &list->items[i] : NULL;
}

const struct mapping *maps_find(const struct maps *maps, uint64_t address)
{
	const struct mapping *found = find_in(&maps->own, address, address);

	return found || !maps->shared ? found : find_in(&maps->shared->all, address, address);
}

const struct mapping *maps_next(const struct maps *maps, const struct mapping *previous)
{
	uint64_t from = previous ? previous->end : 0;
	const struct mapping *own = find_in(&maps->own, from, UINT64_MAX);
	const struct mapping *shared =
		maps->shared ? find_in(&maps->shared->all, from, UINT64_MAX) : NULL;

	return !own || (shared && shared->start < own->start) ? shared : own;
}

/* Takes a range out of the list, and puts the range itself there if `keeps_range`. */
static void replace(mapping_list *list, struct mapping range, bool keeps_range)
{
	size_t first = first_after(list, range.start), last = first, count = 0;
	struct mapping pieces[3];

	vec_reserve(list, list->count + 2);
	struct mapping *all = list->items;

	while (last < list->count && all[last].start < range.end)
		last++;
	if (first < last && all[first].start < range.start) {
		pieces[count] = all[first];
		pieces[count++].end = range.start;
	}
	if (keeps_range)
		pieces[count++] = range;
	if (first < last && all[last - 1].end > range.end) {
		pieces[count] = all[last - 1];
		pieces[count].file_offset += range.end - pieces[count].start;
		pieces[count++].start = range.end;
	}
	memmove(all + first + count, all + last, (list->count - last) * sizeof(*all));
	memcpy(all + first, pieces, count * sizeof(*all));
	list->count += count - (last - first);
}

static uint64_t end_of(const mapping_list *list)
{
	return list->count ? list->items[list->count - 1].end : 0;
}

uint64_t maps_end(const struct maps *maps)
{
	uint64_t own = end_of(&maps->own), shared = maps->shared ? end_of(&maps->shared->all) : 0;

	return MAX(own, shared);
}

static void copy_list(mapping_list *to, const mapping_list *from)
{
	vec_foreach(mapping, from)
		vec_push(to, *mapping);
}

static void leave_shared(struct maps *maps)
{
	if (maps->shared && --maps->shared->users == 0) {
		vec_free(&maps->shared->all);
		free(maps->shared);
	}
	maps->shared = NULL;
}

/* Makes the set the only user of its shared mappings, so that it may change them. */
static mapping_list *take_over_shared(struct maps *maps)
{
	if (maps->shared && maps->shared->users == 1)
		return &maps->shared->all;
	struct shared_maps *copy = xzalloc(1, sizeof(*copy));

	copy->users = 1;
	if (maps->shared)
		copy_list(&copy->all, &maps->shared->all);
	leave_shared(maps);
	maps->shared = copy;
	return &copy->all;
}

static void insert(struct maps *maps, struct mapping added)
{
	if (maps->shared && find_in(&maps->shared->all, added.start, added.end - 1))
		replace(take_over_shared(maps), added, false);
	replace(&maps->own, added, true);
}

uint32_t maps_add(struct maps *maps, const struct image_namer *namer, struct mapping_report report)
{
	struct mapping *mapping = &report.mapping;
	char jit_map[32];

	if (is_anonymous(report.path)) {
		snprintf(jit_map, sizeof(jit_map), JIT_MAP_PREFIX "%" PRId32 ".map", report.pid);
		report.path = jit_map;
		mapping->file_offset = mapping->start;
	} else if (*report.path == '[') {
		/* Old kernels give the vDSO's address as its offset. */
		mapping->file_offset = 0;
	}
	mapping->image = namer->identify ? namer->identify(namer->context, &report)
					 : intern_text(namer->images, report.path);
	if (mapping->start < mapping->end)
		insert(maps, *mapping);
	return mapping->image;
}

/* A line reads "start-end r-xp offset major:minor inode path". False unless it is executable. */
static bool parse_line(char *line, struct mapping_report *report)
{
	report->mapping.start = strtoull(line, &line, 16);
	if (*line != '-')
		return false;
	report->mapping.end = strtoull(line + 1, &line, 16);
	if (strnlen(line, 5) < 5 || line[3] != 'x')
		return false;
	report->mapping.file_offset = strtoull(line + 5, &line, 16);

	unsigned major = strtoul(line, &line, 16);
	unsigned minor = strtoul(line + (*line == ':'), &line, 16);

	report->device = makedev(major, minor);
	report->inode = strtoull(line, &line, 10);
	report->path = line + strspn(line, " ");
	return true;
}

uint32_t maps_add_listing(struct maps *maps, const struct image_namer *namer, int32_t pid,
			  int32_t tid, const char *listing)
{
	char *copy = xstrdup(listing), *rest = copy, *line;
	uint32_t first = IMAGE_UNKNOWN;

	while ((line = strsep(&rest, "\n"))) {
		struct mapping_report report = { .pid = pid, .tid = tid, .time = STILL_MAPPED };

		if (!parse_line(line, &report))
			continue;
		uint32_t image = maps_add(maps, namer, report);

		if (first == IMAGE_UNKNOWN && *report.path == '/')
			first = image;
	}
	free(copy);
	return first;
}

void maps_inherit(struct maps *child, struct maps *parent)
{
	if (parent->own.count > COPIED_MAX) {
		mapping_list *shared = take_over_shared(parent);

		vec_foreach(mapping, &parent->own)
			replace(shared, *mapping, true);
		vec_free(&parent->own);
	}
	child->shared = parent->shared;
	if (child->shared)
		child->shared->users++;
	copy_list(&child->own, &parent->own);
}

void maps_free(struct maps *maps)
{
	leave_shared(maps);
	vec_free(&maps->own);
}
