#include "gator-dump/symbols/locate.h"

#include "machine/cpus.h"
#include "util/debug.h"
#include "util/text.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

void locator_init(struct locator *locator, const struct event_source *source,
		  const struct symbol_search *search, struct doubts *doubts, bool debug_info)
{
	const char *uname = facts_attribute(&source->capture->facts, "uname");

	*locator = (struct locator){
		.source = source, .search = search, .doubts = doubts, .debug_info = debug_info
	};
	locator->same_machine = uname && text_equal(uname, machine_uname(&locator->pool));
	vec_foreach(path, &search->images) {
		struct elf_file *file = elf_file_open(*path);

		if (file)
			vec_push(&locator->given, file);
		else if (!text_ends_with(*path, ".map"))
			doubts_add(doubts, DOUBT_SYMBOLS, "%s is not an ELF file that can be read",
				   *path);
	}
}

void locator_free(struct locator *locator)
{
	vec_foreach(file, &locator->given)
		elf_file_close(*file);
	vec_free(&locator->given);
	pool_free(&locator->pool);
}

static void list_debug_candidates(struct locator *locator, const struct elf_file *code,
				  const char *target_path, const char *link, string_list *paths)
{
	struct pool *pool = &locator->pool;
	int here = (int)(path_base(code->path) - code->path),
	    there = (int)(path_base(target_path) - target_path);
	const char *id = code->build_id;

	vec_foreach(file, &locator->given)
		if (*id ? text_equal((*file)->build_id, id)
			: link && text_equal(path_base((*file)->path), link))
			vec_push(paths, (*file)->path);
	if (link) {
		vec_push(paths, pool_printf(pool, "%.*s%s", here, code->path, link));
		vec_push(paths, pool_printf(pool, "%.*s.debug/%s", here, code->path, link));
		vec_push(paths, pool_printf(pool, "%s/%s", locator->source->path, link));
	}
	for (size_t i = 0; i <= locator->search->sysroots.count; i++) {
		const char *root = i < locator->search->sysroots.count
					   ? locator->search->sysroots.items[i]
					   : "";
		char *by_id = elf_file_debug_path(code, root);

		if (by_id)
			vec_push(paths, pool_strdup(pool, by_id));
		free(by_id);
		if (link)
			vec_push(paths, pool_printf(pool, "%s" ELF_DEBUG_ROOT "%.*s%s", root, there,
						    target_path, link));
	}
}

static bool belongs_to(const struct elf_file *debug, const struct elf_file *code, uint32_t checksum)
{
	size_t size = 0;

	if (text_equal(debug->path, code->path))
		return false;
	if (*code->build_id)
		return text_equal(debug->build_id, code->build_id);
	const char *bytes = elf_rawfile(debug->elf, &size);

	return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

static struct elf_file *find_debug_file(struct locator *locator, const struct elf_file *code,
					const char *target_path)
{
	GElf_Word checksum = 0;
	const char *link = dwelf_elf_gnu_debuglink(code->elf, &checksum);
	struct elf_file *file = NULL;
	string_list paths = { 0 };

	debug_trace("searching for the debug file of %s", code->path);
	list_debug_candidates(locator, code, target_path, link ? path_base(link) : NULL, &paths);
	for (size_t i = 0; !file && i < paths.count; i++) {
		file = elf_file_open(paths.items[i]);
		if (file && !belongs_to(file, code, checksum)) {
			debug_trace("refused %s: it is not that file", file->path);
			elf_file_close(file);
			file = NULL;
		}
	}
	vec_free(&paths);
	return file;
}

struct elf_image *locator_find_elf(struct locator *locator, const char *target_path)
{
	struct elf_file *code = locator_find_code(locator, target_path);

	if (!code)
		return NULL;
	return elf_image_new(
		code,
		elf_file_has_debug_info(code) ? NULL : find_debug_file(locator, code, target_path),
		locator->debug_info);
}
