#include "gator-dump/symbols/locate.h"

#include "machine/cpus.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/text.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#define JIT_MAP_MAX (512 * MIB)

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

static struct capture_image recorded_image(const struct locator *locator, const char *path)
{
	struct buffer stored = { 0 };
	struct capture_image found = { .path = path };

	text_add_printable(&stored, path);
	vec_foreach(image, &locator->source->capture->facts.images)
		if (text_equal(image->path, buffer_text(&stored)))
			found = *image;
	buffer_free(&stored);
	return found;
}

/* The places where an image may be, the most deliberate first. */
static void list_candidates(struct locator *locator, const char *path,
			    const struct capture_image *recorded, string_list *paths)
{
	struct pool *pool = &locator->pool;
	const char *name = path_base(path);

	vec_foreach(file, &locator->given)
		if (recorded->build_id && text_equal((*file)->build_id, recorded->build_id))
			vec_push(paths, (*file)->path);
	vec_foreach(given, &locator->search->images)
		if (text_equal(path_base(*given), name))
			vec_push(paths, *given);
	vec_push(paths, pool_printf(pool, "%s/%s", locator->source->path,
				    recorded->copy ? recorded->copy : name));
	vec_foreach(root, &locator->search->sysroots) {
		vec_push(paths, pool_printf(pool, "%s/%s", *root, path + (*path == '/')));

		/*
		 * Where /lib is a link to /usr/lib the target names one, and a toolchain has the
		 * other.
		 */
		if (text_starts_with(path, "/usr/"))
			vec_push(paths, pool_printf(pool, "%s%s", *root, path + strlen("/usr")));
		vec_push(paths, pool_printf(pool, "%s/lib/%s", *root, name));
	}

	/* With no build id to go by, another machine's libc must not be taken for ours. */
	if (*path != '/' || image_is_jit_map(path))
		return;
	if (recorded->build_id || locator->same_machine)
		vec_push(paths, path);
	else
		debug_trace("refused %s: nothing shows that this machine's is the target's", path);
}

/* Another machine's file that merely has the same path is no cause for doubt. */
static bool is_the_code(struct locator *locator, const struct elf_file *file, const char *wanted_id,
			bool is_expected)
{
	const char *id = *file->build_id ? file->build_id : "missing";

	if (wanted_id && !text_equal(file->build_id, wanted_id)) {
		debug_trace("refused %s: its build id is %s, not %s", file->path, id, wanted_id);
		if (is_expected)
			doubts_add(
				locator->doubts, DOUBT_SYMBOLS,
				"%s is not used: its build id is %.12s, and the recorded one is %.12s",
				file->path, id, wanted_id);
		return false;
	}
	if (!elf_file_has_code(file)) {
		debug_trace("refused %s: it holds no code", file->path);
		return false;
	}
	return true;
}

static struct elf_file *find_code(struct locator *locator, const char *path)
{
	struct capture_image recorded = recorded_image(locator, path);
	struct elf_file *file = NULL;
	string_list paths = { 0 };

	debug_trace("searching for the image %s, with build id %s", path,
		    recorded.build_id ? recorded.build_id : "unknown");
	list_candidates(locator, path, &recorded, &paths);
	for (size_t i = 0; !file && i < paths.count; i++) {
		bool is_expected = paths.items[i] != path || locator->same_machine;

		file = elf_file_open(paths.items[i]);
		if (file && !is_the_code(locator, file, recorded.build_id, is_expected)) {
			elf_file_close(file);
			file = NULL;
		}
	}
	vec_free(&paths);
	return file;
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
	struct elf_file *code = find_code(locator, target_path);

	if (!code)
		return NULL;
	return elf_image_new(
		code,
		elf_file_has_debug_info(code) ? NULL : find_debug_file(locator, code, target_path),
		locator->debug_info);
}

bool locator_read_jit_map(struct locator *locator, const char *target_path, struct buffer *text)
{
	string_list paths = { 0 };
	bool found = false;

	list_candidates(locator, target_path, &(struct capture_image){ .path = target_path },
			&paths);
	vec_foreach(path, &paths)
		found = found || file_read(AT_FDCWD, *path, JIT_MAP_MAX, text) == 0;
	vec_free(&paths);
	return found;
}
