#include "perf/maps.h"

#include "util/text.h"

#include <stdio.h>
#include <sys/sysmacros.h>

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
static size_t first_after(const struct maps *maps, uint64_t address)
{
	size_t low = 0, high = maps->sorted.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (maps->sorted.items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct mapping *maps_find(const struct maps *maps, uint64_t address)
{
	size_t i = first_after(maps, address);

	if (i == maps->sorted.count || maps->sorted.items[i].start > address)
		return NULL;
	return &maps->sorted.items[i];
}

static void insert(struct maps *maps, struct mapping added)
{
	size_t first = first_after(maps, added.start), last = first, count = 0;
	struct mapping pieces[3];

	vec_reserve(&maps->sorted, maps->sorted.count + 2);
	struct mapping *all = maps->sorted.items;

	while (last < maps->sorted.count && all[last].start < added.end)
		last++;
	if (first < last && all[first].start < added.start) {
		pieces[count] = all[first];
		pieces[count++].end = added.start;
	}
	pieces[count++] = added;
	if (first < last && all[last - 1].end > added.end) {
		pieces[count] = all[last - 1];
		pieces[count].file_offset += added.end - pieces[count].start;
		pieces[count++].start = added.end;
	}
	memmove(all + first + count, all + last, (maps->sorted.count - last) * sizeof(*all));
	memcpy(all + first, pieces, count * sizeof(*all));
	maps->sorted.count += count - (last - first);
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

void maps_copy(struct maps *to, const struct maps *from)
{
	to->sorted.count = 0;
	vec_foreach(mapping, &from->sorted)
		vec_push(&to->sorted, *mapping);
}

void maps_free(struct maps *maps)
{
	vec_free(&maps->sorted);
}
