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
	const char *recorded_boot = source->capture->facts.boot_id;

	*locator = (struct locator){
		.source = source, .search = search, .doubts = doubts, .debug_info = debug_info
	};
	locator->folder = search->folder ? search->folder : source->path;
	locator->same_machine = uname && text_equal(uname, machine_uname(&locator->pool));

	const char *boot = machine_boot_id(&locator->pool);

	locator->same_boot = boot && recorded_boot && text_equal(boot, recorded_boot);
	vec_foreach(path, &search->images) {
		struct elf_file *file = elf_file_open(*path);

		if (file)
			vec_push(&locator->given, file);
		else if (!text_ends_with(*path, ".map"))
			doubts_add_about(doubts,
					 (struct doubt){ .code = DOUBT_SYMBOLS, .image = *path },
					 "%s is not an ELF file that can be read", *path);
	}
}

void locator_free(struct locator *locator)
{
	vec_foreach(file, &locator->given)
		elf_file_close(*file);
	vec_free(&locator->given);
	vec_free(&locator->taken);
	debuginfod_free(&locator->debuginfod);
	pool_free(&locator->pool);
}

const char *locator_restate(struct locator *locator, const char *text)
{
	return folder_restate(text, locator->folder, locator->source->path, &locator->pool);
}

const char *locator_packed(struct locator *locator, enum file_kind kind, const char *key)
{
	return pool_printf(&locator->pool, "%s/%s", locator->folder,
			   packed_place(kind, key, &locator->pool));
}

/* Whether the file would be found where it is, in any copy of the capture and with no options. */
static bool is_carried(const struct locator *locator, const char *path)
{
	const char *name = folder_member(locator->folder, path);

	vec_foreach(given, &locator->search->images)
		if (text_equal(*given, path))
			return false;
	return name && !strpbrk(name, "/\\");
}

void locator_take(struct locator *locator, enum file_kind kind, const char *key, const char *path)
{
	struct needed_file file = { .kind = kind, .path = pool_strdup(&locator->pool, path) };

	file.place = is_carried(locator, path) ? path_base(file.path)
					       : packed_place(kind, key, &locator->pool);
	vec_push(&locator->taken, file);
}

needed_files locator_hand_over(struct locator *locator)
{
	needed_files files = locator->taken;

	locator->taken = (needed_files){ 0 };
	return files;
}

/* A debug file, as the file that needs it knows it. */
struct debug_link {
	const struct elf_file *from;
	const char *build_id; /* empty if it has none */
	const char *name;     /* a path, absolute or from the directory of `from`; or NULL */
	uint32_t checksum;    /* for want of a build id */
};

static const char *key_of(struct locator *locator, const struct debug_link *link)
{
	return *link->build_id ? pool_printf(&locator->pool, "%s.debug", link->build_id)
			       : pool_printf(&locator->pool, "%08x.debug", link->checksum);
}

/* The sysroots, and then this machine. */
static const char *root_of(const struct locator *locator, size_t index)
{
	return index < locator->search->sysroots.count ? locator->search->sysroots.items[index]
						       : "";
}

static int directory_length(const char *path)
{
	return (int)(path_base(path) - path);
}

static void list_debug_candidates(struct locator *locator, const struct debug_link *link,
				  const char *target_path, string_list *paths)
{
	struct pool *pool = &locator->pool;
	const char *id = link->build_id, *from = link->from->path;
	const char *name = link->name ? path_base(link->name) : NULL;

	vec_foreach(file, &locator->given)
		if (*id ? text_equal((*file)->build_id, id)
			: name && text_equal(path_base((*file)->path), name))
			vec_push(paths, (*file)->path);
	vec_push(paths, locator_packed(locator, FILE_DEBUG, key_of(locator, link)));
	if (name) {
		vec_push(paths, pool_printf(pool, "%.*s%s", directory_length(from), from, name));
		vec_push(paths,
			 pool_printf(pool, "%.*s.debug/%s", directory_length(from), from, name));
		vec_push(paths, pool_printf(pool, "%s/%s", locator->folder, name));
	}
	for (size_t i = 0; i <= locator->search->sysroots.count; i++) {
		char *by_id = elf_build_id_debug_path(id, root_of(locator, i));

		if (by_id)
			vec_push(paths, pool_strdup(pool, by_id));
		free(by_id);
		if (name)
			vec_push(paths,
				 pool_printf(pool, "%s" ELF_DEBUG_ROOT "%.*s%s",
					     root_of(locator, i), directory_length(target_path),
					     target_path, name));
	}
}

/* A relative link is from where the file really is, and not from a link to it in .build-id. */
static void list_linked_paths(struct locator *locator, const struct debug_link *link,
			      string_list *paths)
{
	char *from = realpath(link->from->path, NULL);

	if (*link->name == '/')
		for (size_t i = 0; i <= locator->search->sysroots.count; i++)
			vec_push(paths, pool_printf(&locator->pool, "%s%s", root_of(locator, i),
						    link->name));
	else if (from)
		vec_push(paths, pool_printf(&locator->pool, "%.*s%s", directory_length(from), from,
					    link->name));
	free(from);
}

static bool is_linked(const struct elf_file *file, const struct debug_link *link)
{
	size_t size = 0;

	if (text_equal(file->path, link->from->path))
		return false;
	if (*link->build_id)
		return text_equal(file->build_id, link->build_id);
	const char *bytes = elf_rawfile(file->elf, &size);

	return bytes && crc32_z(0, (const Bytef *)bytes, size) == link->checksum;
}

/* Accepts a NULL path. */
static struct elf_file *open_linked(const char *path, const struct debug_link *link)
{
	struct elf_file *file = path ? elf_file_open(path) : NULL;

	if (!file || is_linked(file, link))
		return file;
	debug_trace("refused %s: it is not that file", file->path);
	elf_file_close(file);
	return NULL;
}

/* Tries the paths, which it frees, and then debuginfod. */
static struct elf_file *follow_link(struct locator *locator, const struct debug_link *link,
				    string_list *paths)
{
	struct elf_file *file = NULL;

	debug_trace("searching for the debug file of %s", link->from->path);
	for (size_t i = 0; !file && i < paths->count; i++)
		file = open_linked(paths->items[i], link);
	if (!file)
		file = open_linked(debuginfod_fetch(&locator->debuginfod, DEBUGINFOD_DEBUG_FILE,
						    link->build_id, NULL),
				   link);
	if (file)
		locator_take(locator, FILE_DEBUG, key_of(locator, link), file->path);
	vec_free(paths);
	return file;
}

static struct elf_file *find_debug_file(struct locator *locator, const struct elf_file *code,
					const char *target_path)
{
	struct debug_link link = { .from = code, .build_id = code->build_id };
	string_list paths = { 0 };

	link.name = dwelf_elf_gnu_debuglink(code->elf, &link.checksum);
	list_debug_candidates(locator, &link, target_path, &paths);
	return follow_link(locator, &link, &paths);
}

static struct debug_info *open_debug_info(struct locator *locator, struct elf_file *file,
					  const char *target_path)
{
	struct debug_info *info = debug_info_open(file);
	struct debug_link link = { .from = file };
	string_list paths = { 0 };

	if (debug_info_shared_link(info, &link.name, &link.build_id)) {
		list_debug_candidates(locator, &link, target_path, &paths);
		list_linked_paths(locator, &link, &paths);
		debug_info_share(info, follow_link(locator, &link, &paths));
	}
	return info;
}

static struct elf_file *fetch_code(struct locator *locator, const char *target_path)
{
	const char *id = locator_recorded_build_id(locator, target_path);
	const char *path = debuginfod_fetch(&locator->debuginfod, DEBUGINFOD_EXECUTABLE, id, NULL);
	struct elf_file *file = path ? elf_file_open(path) : NULL;

	if (file && text_equal(file->build_id, id) && elf_file_has_code(file))
		return file;
	elf_file_close(file);
	return NULL;
}

struct elf_image *locator_find_elf(struct locator *locator, const char *target_path)
{
	struct elf_file *code = locator_find_code(locator, target_path), *debug = NULL;

	if (!code)
		code = fetch_code(locator, target_path);
	if (!code)
		return NULL;
	locator_take(locator, FILE_IMAGE, target_path, code->path);
	if (!elf_file_has_debug_info(code))
		debug = find_debug_file(locator, code, target_path);

	struct elf_image *image = elf_image_new(code, debug);

	if (locator->debug_info)
		image->debug_info = open_debug_info(locator, debug ? debug : code, target_path);
	return image;
}
