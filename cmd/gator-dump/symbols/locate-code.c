/* Which file on this host holds the code that was sampled. One that may be another is refused. */
#include "elf/identity.h"
#include "gator-dump/symbols/locate.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/text.h"

#include <sys/stat.h>

#define KALLSYMS_MAX  (256 * MIB)
#define KALLSYMS_PATH "/proc/kallsyms"

static struct capture_image recorded_image(const struct locator *locator, const char *path)
{
	struct buffer stored = { 0 };
	struct capture_image found = { 0 };

	text_add_printable(&stored, path);
	vec_foreach(image, &locator->source->capture->facts.images)
		if (text_equal(image->path, buffer_text(&stored)))
			found = *image;
	buffer_free(&stored);
	return found;
}

const char *locator_recorded_build_id(const struct locator *locator, const char *target_path)
{
	return recorded_image(locator, target_path).build_id;
}

bool locator_is_described(const struct locator *locator, const char *target_path)
{
	return recorded_image(locator, target_path).path;
}

bool locator_was_unseen(const struct locator *locator, const char *target_path)
{
	return recorded_image(locator, target_path).unseen;
}

static bool is_recorders_copy(const struct locator *locator, const char *name)
{
	vec_foreach(image, &locator->source->capture->facts.images)
		if (image->copy && text_equal(image->copy, name))
			return true;
	return false;
}

/* The places where an image may be, the most deliberate first. `path` is its file's. */
static void list_candidates(struct locator *locator, const char *image, const char *path,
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
	vec_push(paths, locator_packed(locator, FILE_IMAGE, image));
	if (recorded->unseen) {
		doubts_add_about(
			locator->doubts, (struct doubt){ .code = DOUBT_SYMBOLS, .image = path },
			"%s was gone before the recorder could identify it, so only a file of that name from --image is used",
			path);
		return;
	}
	if (recorded->copy || !is_recorders_copy(locator, name))
		vec_push(paths, pool_printf(pool, "%s/%s", locator->folder,
					    recorded->copy ? recorded->copy : name));
	vec_foreach(root, &locator->search->sysroots)
		image_add_sysroot_paths(paths, *root, path, pool);

	/* With no build id to go by, another machine's libc must not be taken for ours. */
	if (*path != '/' || image_is_jit_map(path))
		return;
	if (recorded->build_id || locator->same_machine)
		vec_push(paths, path);
	else
		debug_trace("refused %s: nothing shows that this machine's is the target's", path);
}

/*
 * A build that only renames functions has the same instructions. So a file that nobody has vouched
 * for must also not have been written since. Returns NULL if nothing speaks against the file.
 */
static const char *find_difference(struct locator *locator, const struct elf_file *file,
				   const struct capture_image *recorded, bool is_supplied)
{
	if (recorded->build_id)
		return text_equal(file->build_id, recorded->build_id)
			       ? NULL
			       : pool_printf(&locator->pool,
					     "its build id is %.12s, and the recorded one is %.12s",
					     *file->build_id ? file->build_id : "missing",
					     recorded->build_id);
	int fd = recorded->size ? file_open_regular(AT_FDCWD, file->path) : -1;
	const char *checksum = recorded->checksum ? elf_code_checksum(fd, &locator->pool) : NULL;
	const char *difference = NULL;
	struct stat status;

	if (checksum && !text_equal(checksum, recorded->checksum))
		difference = "its code is not what was recorded";
	else if (!is_supplied && fd >= 0 && fstat(fd, &status) == 0 &&
		 (status.st_size != recorded->size ||
		  file_modified_ns(&status) != recorded->modified_ns))
		difference =
			"it has no build id, and has been written since it was recorded; if it is the same program, give it with --image";
	file_close(&fd);
	return difference;
}

static bool is_the_code(struct locator *locator, const struct elf_file *file,
			const struct capture_image *recorded, bool is_supplied)
{
	const char *difference = find_difference(locator, file, recorded, is_supplied);

	if (difference) {
		const char *name = locator_restate(locator, file->path);

		debug_trace("refused %s: %s", file->path, difference);

		/* Another machine's file that merely has the same path is no cause for doubt. */
		if (is_supplied || locator->same_machine)
			doubts_add_about(locator->doubts,
					 (struct doubt){ .code = DOUBT_SYMBOLS, .image = name },
					 "%s is not used: %s", name, difference);
		return false;
	}
	if (!elf_file_has_code(file)) {
		debug_trace("refused %s: it holds no code", file->path);
		return false;
	}
	return true;
}

struct elf_file *locator_find_code(struct locator *locator, const char *target_path)
{
	struct capture_image recorded = recorded_image(locator, target_path);
	const char *path = recorded.file ? recorded.file : target_path;
	struct elf_file *file = NULL;
	string_list paths = { 0 };

	debug_trace("searching for the image %s, with build id %s", path,
		    recorded.build_id ? recorded.build_id : "unknown");
	list_candidates(locator, target_path, path, &recorded, &paths);
	for (size_t i = 0; !file && i < paths.count; i++) {
		file = elf_file_open(paths.items[i]);
		if (file && !is_the_code(locator, file, &recorded, paths.items[i] != path)) {
			elf_file_close(file);
			file = NULL;
		}
	}
	vec_free(&paths);
	return file;
}

bool locator_read_jit_map(struct locator *locator, const char *target_path, struct buffer *text)
{
	struct capture_image recorded = recorded_image(locator, target_path);
	string_list paths = { 0 };
	bool found = false;

	list_candidates(locator, target_path, target_path, &recorded, &paths);
	for (size_t i = 0; !found && i < paths.count; i++) {
		found = file_read(AT_FDCWD, paths.items[i], JIT_MAP_MAX, text) == 0;
		if (found)
			locator_take(locator, FILE_IMAGE, target_path, paths.items[i]);
	}
	vec_free(&paths);
	return found || locator_read_live_map(locator, target_path, text);
}

/* The running kernel's serve only if it is that very boot. */
void locator_read_kallsyms(struct locator *locator, struct buffer *text)
{
	const char *packed = locator_packed(locator, FILE_IMAGE, KALLSYMS_PATH);

	if (file_read(AT_FDCWD, packed, KALLSYMS_MAX, text) == 0)
		locator_take(locator, FILE_IMAGE, KALLSYMS_PATH, packed);
	else if (locator->same_boot && file_read(AT_FDCWD, KALLSYMS_PATH, KALLSYMS_MAX, text) == 0)
		locator_take(locator, FILE_IMAGE, KALLSYMS_PATH, KALLSYMS_PATH);
}
