#include "gator-convert/perf/images.h"

#include "apc/copies.h"
#include "elf/identity.h"
#include "perf/jit-map.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/text.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

struct recorded_image {
	const char *path; /* on the target; NULL for an image that was never mapped */
	struct capture_image fact;
	bool is_at_its_path; /* without a build id to prove it */
	bool is_sampled, was_sought;
	const char *found; /* on this machine, or NULL */

	/* perf lists build ids by path alone, so two files of one path are taken for the same. */
	uint64_t inode;
	uint32_t generation;
	bool may_be_two;
};

struct recorded_images {
	const struct recording *recording;
	const struct options *options;
	int64_t ended_ns;
	bool is_local;

	struct intern table;
	VEC(struct recorded_image) all; /* by image */
	struct intern keys;             /* a path, and something that tells its files apart */
	VEC(uint32_t) image_by_key;     /* 0 until there is one */
	struct buffer key;

	uint32_t open_image;
	int fd;
	struct pool pool;
};

struct recorded_images *recorded_images_new(const struct recording *recording,
					    const struct options *options, int64_t ended_ns)
{
	struct recorded_images *images = xzalloc(1, sizeof(*images));

	*images = (struct recorded_images){ .recording = recording,
					    .options = options,
					    .ended_ns = ended_ns,
					    .is_local = recording_is_local(recording),
					    .fd = -1 };
	images_init(&images->table);
	return images;
}

void recorded_images_free(struct recorded_images *images)
{
	if (!images)
		return;
	file_close(&images->fd);
	intern_free(&images->table);
	vec_free(&images->all);
	intern_free(&images->keys);
	vec_free(&images->image_by_key);
	buffer_free(&images->key);
	pool_free(&images->pool);
	free(images);
}

const char *build_id_cache_path(const char *build_id, struct pool *pool)
{
	const char *chosen = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
	const char *cache = chosen ? chosen : pool_printf(pool, "%s/.debug", home ? home : "");

	return pool_printf(pool, "%s/.build-id/%.2s/%s", cache, build_id, build_id + 2);
}

static bool is_file(const char *path)
{
	return *path == '/' && !image_is_jit_map(path);
}

/* A rebuilt file often gets the old one's inode. Not every file system tells the two apart. */
static bool is_later_generation(int fd, uint32_t recorded)
{
	uint32_t generation[2] = { 0 }; /* the kernel writes an int, or for FUSE a long */

	return recorded && ioctl(fd, FS_IOC_GETVERSION, generation) == 0 &&
	       generation[0] != recorded;
}

/* On stacked file systems, stat() may give another inode than a mapping shows. */
static bool is_unchanged(const struct recorded_images *images, const struct mapping_report *report,
			 int fd, const struct stat *status)
{
	if (file_modified_ns(status) > images->ended_ns)
		return false;
	return !report->inode || major(status->st_dev) == 0 ||
	       ((uint32_t)status->st_ino == (uint32_t)report->inode &&
		!is_later_generation(fd, report->generation));
}

/* perf lists no build ids in a pipe or with -z, and otherwise only those of the innermost frames.
 */
static void identify_here(struct recorded_images *images, const struct mapping_report *report,
			  struct recorded_image *image)
{
	int fd = file_open_regular(AT_FDCWD, report->path);
	struct stat status;

	image->is_at_its_path =
		fd >= 0 && fstat(fd, &status) == 0 && is_unchanged(images, report, fd, &status);
	image->fact.unseen = !image->is_at_its_path;
	if (image->is_at_its_path)
		image->fact.build_id = elf_build_id(fd, &images->pool);
	if (image->is_at_its_path && !image->fact.build_id) {
		image->fact.checksum = elf_code_checksum(fd, &images->pool);
		image->fact.size = status.st_size;
		image->fact.modified_ns = file_modified_ns(&status);
	}
	file_close(&fd);
}

static struct recorded_image describe(struct recorded_images *images,
				      const struct mapping_report *report, const char *build_id)
{
	size_t length = strlen(report->path) -
			(text_ends_with(report->path, PATH_DELETED) ? strlen(PATH_DELETED) : 0);
	struct recorded_image image = {
		.path = pool_copy(&images->pool, report->path, length),
		.fact.build_id = *build_id ? pool_strdup(&images->pool, build_id)
					   : recording_build_id(images->recording, report->path),
	};

	if (!image.fact.build_id && images->is_local && is_file(report->path))
		identify_here(images, report, &image);
	return image;
}

/* The result is valid until the next call. */
static uint32_t *image_for_key(struct recorded_images *images, const char *path, const char *mark,
			       uint64_t number)
{
	images->key.size = 0;
	buffer_printf(&images->key, "%" PRIx64 " %s %s", number, mark, path);
	return vec_at(&images->image_by_key, intern_text(&images->keys, buffer_text(&images->key)));
}

/* The second file of a path is called "path (2)". */
static uint32_t add_image(struct recorded_images *images, struct recorded_image image)
{
	const char *mark = image.fact.build_id ? image.fact.build_id : "unknown";
	uint32_t number = *image_for_key(images, image.path, mark, image.fact.unseen);

	if (number)
		return number;
	uint32_t *earlier = image_for_key(images, image.path, "count", 0);

	for (number = intern_text(&images->table, image.path);
	     number <= IMAGE_UNKNOWN || vec_at(&images->all, number)->path;)
		number = intern_text(&images->table, pool_printf(&images->pool, "%s (%" PRIu32 ")",
								 image.path, ++*earlier + 1));
	image.fact.path = intern_get(&images->table, number);
	image.fact.file = text_equal(image.path, image.fact.path) ? NULL : image.path;
	images->all.items[number] = image;
	return *image_for_key(images, image.path, mark, image.fact.unseen) = number;
}

static void note_file(struct recorded_image *image, const struct mapping_report *report)
{
	image->may_be_two |= (image->inode && report->inode && image->inode != report->inode) ||
			     (image->generation && report->generation &&
			      image->generation != report->generation);
	image->inode = report->inode ? report->inode : image->inode;
	image->generation = report->generation ? report->generation : image->generation;
}

static uint32_t identify(void *context, const struct mapping_report *report)
{
	struct recorded_images *images = context;
	struct buffer mark = { 0 };

	buffer_add_text(&mark, "=");
	text_add_hex(&mark, report->build_id.data, report->build_id.size);

	uint64_t file = report->inode ^ id_pair(report->generation, 0);
	uint32_t image = *image_for_key(images, report->path, buffer_text(&mark), file);

	if (!image) {
		image = add_image(images, describe(images, report, buffer_text(&mark) + 1));
		*image_for_key(images, report->path, buffer_text(&mark), file) = image;
		note_file(&images->all.items[image], report);
	}
	buffer_free(&mark);
	return image;
}

struct image_namer recorded_images_namer(struct recorded_images *images)
{
	return (struct image_namer){ .images = &images->table,
				     .identify = identify,
				     .context = images };
}

/* Without a build id, only the user's word or the file's own age speaks for a file. */
static void list_candidates(struct recorded_images *images, const struct recorded_image *image,
			    string_list *paths)
{
	const char *build_id = image->fact.build_id;
	struct pool *pool = &images->pool;

	vec_foreach(given, &images->options->images)
		if (build_id || text_equal(path_base(*given), path_base(image->path)))
			vec_push(paths, *given);
	if (is_file(image->path) && (build_id || image->is_at_its_path))
		vec_push(paths, image->path);
	vec_foreach(root, &images->options->sysroots)
		image_add_sysroot_paths(paths, *root, image->path, pool);
	if (build_id) {
		const char *cached = build_id_cache_path(build_id, pool);

		vec_push(paths,
			 pool_printf(pool, "%s/%s", cached, is_file(image->path) ? "elf" : "vdso"));
		vec_push(paths, cached);
	}
}

static bool is_the_file(struct recorded_images *images, const struct recorded_image *image,
			const char *path)
{
	int fd = debug_opened(file_open_regular(AT_FDCWD, path), path);
	const char *build_id = elf_build_id(fd, &images->pool);
	bool is_it = image->fact.build_id ? build_id && text_equal(build_id, image->fact.build_id)
					  : elf_has_magic(fd);

	file_close(&fd);
	return is_it;
}

static const char *find(struct recorded_images *images, struct recorded_image *image)
{
	string_list paths = { 0 };

	if (!image->was_sought && image->path && !image_is_jit_map(image->path))
		list_candidates(images, image, &paths);
	image->was_sought = true;
	vec_foreach(path, &paths)
		if (!image->found && is_the_file(images, image, *path))
			image->found = *path;
	vec_free(&paths);
	return image->found;
}

static struct image_contents open_image(void *context, uint32_t number, int32_t tid)
{
	struct recorded_images *images = context;
	const char *path = find(images, vec_at(&images->all, number));

	(void)tid;
	if (path && number != images->open_image) {
		file_close(&images->fd);
		images->fd = file_open_regular(AT_FDCWD, path);
		images->open_image = number;
	}
	return (struct image_contents){ .fd = path ? images->fd : -1 };
}

static const char *path_of(void *context, uint32_t number)
{
	return ((struct recorded_images *)context)->all.items[number].path;
}

struct image_files recorded_images_files(struct recorded_images *images)
{
	return (struct image_files){ .path = path_of, .open = open_image, .context = images };
}

void recorded_images_observe(struct recorded_images *images, const struct event *event)
{
	struct recorded_image *all = images->all.items;
	const struct location *frame = event->sample.stack, *end = frame + event->sample.depth;

	for (; frame < end; frame++)
		if (frame->image > IMAGE_UNKNOWN)
			all[frame->image].is_sampled = true;
}

static int open_jit_map(const char *path)
{
	int directory = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	int fd = jit_map_open_in(directory, jit_map_pid(path), 0);

	file_close(&directory);
	return fd;
}

/* Returns -1 for an image that gator-dump finds as well as we do. */
static int open_to_keep(struct recorded_images *images, struct recorded_image *image)
{
	if (image_is_jit_map(image->path))
		return images->is_local ? open_jit_map(image->path) : -1;
	const char *path = find(images, image);

	return path && path != image->path ? file_open_regular(AT_FDCWD, path) : -1;
}

void recorded_images_finish(struct recorded_images *images, struct destination *destination)
{
	struct capture *capture = &destination->capture;
	struct apc_copies copies = { .output = &destination->output, .pool = &capture->facts.pool };
	struct error error;

	vec_foreach(image, &images->all) {
		if (!image->is_sampled)
			continue;
		int fd = open_to_keep(images, image);

		if (fd >= 0 && apc_copies_add(&copies, fd, &image->fact, &error) < 0)
			doubts_add_about(
				&capture->doubts,
				(struct doubt){ .code = DOUBT_SYMBOLS, .remedy = error.remedy },
				"%s", error.cause);
		if (image->may_be_two && is_file(image->path) && !image->fact.unseen)
			doubts_add_about(
				&capture->doubts,
				(struct doubt){ .code = DOUBT_SYMBOLS,
						.remedy =
							"record with 'perf record --buildid-mmap'",
						.image = image->path },
				"more than one file ran as %s, and all are given the names of one",
				image->path);
		image->fact.unseen &= !image->fact.copy;
		vec_push(&capture->facts.images, image->fact);
		file_close(&fd);
	}
}
