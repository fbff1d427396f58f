#include "gator-record/images/files.h"

#include "elf/identity.h"
#include "util/clock.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/text.h"

#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#define KERNEL_MAPPING_MAX MIB

enum route { BY_PATH, BY_ITS_ROOT, BY_ITS_PROGRAM, BY_ITS_MAPPING, ROUTES };

struct route_path {
	char text[PATH_MAX + 64];
};

struct mapped_files {
	struct intern *images;
	const int64_t *time_zero;
	VEC(struct mapped_file) all; /* by image */
	struct intern keys;          /* a path, and something that tells its files apart */
	VEC(uint32_t) image_by_key;  /* 0 until there is one */
	struct buffer key;
	struct idmap in_use;
	bool ran_short;
	struct pool pool;
};

struct mapped_files *mapped_files_new(struct intern *images, const int64_t *time_zero)
{
	struct mapped_files *files = xzalloc(1, sizeof(*files));

	files->images = images;
	files->time_zero = time_zero;
	return files;
}

void mapped_files_free(struct mapped_files *files)
{
	if (!files)
		return;
	vec_foreach(file, &files->all)
		if (file->path)
			file_close(&file->fd);
	vec_free(&files->all);
	vec_free(&files->image_by_key);
	intern_free(&files->keys);
	buffer_free(&files->key);
	idmap_free(&files->in_use);
	pool_free(&files->pool);
	free(files);
}

const struct mapped_file *mapped_files_get(struct mapped_files *files, uint32_t image)
{
	return vec_at(&files->all, image);
}

bool mapped_file_is(const struct mapped_file *file, const struct stat *status)
{
	return file->was_seen && status->st_dev == file->status.st_dev &&
	       status->st_ino == file->status.st_ino && status->st_size == file->status.st_size &&
	       file_modified_ns(status) == file_modified_ns(&file->status);
}

/* By thread, because a process whose first thread has exited shows nothing under its own number. */
static void spell_route(enum route route, const struct mapping_report *report,
			struct route_path *path)
{
	if (route == BY_PATH)
		snprintf(path->text, sizeof(path->text), "%s", report->path);
	else if (route == BY_ITS_ROOT)
		snprintf(path->text, sizeof(path->text), "/proc/%" PRId32 "/root%s", report->tid,
			 report->path);
	else if (route == BY_ITS_PROGRAM)
		snprintf(path->text, sizeof(path->text), "/proc/%" PRId32 "/exe", report->tid);
	else
		snprintf(path->text, sizeof(path->text),
			 "/proc/%" PRId32 "/map_files/%" PRIx64 "-%" PRIx64, report->tid,
			 report->mapping.start, report->mapping.end);
}

bool mapped_file_is_at_its_path(const struct mapped_file *file)
{
	struct stat status;

	return stat(file->path, &status) == 0 && mapped_file_is(file, &status);
}

static bool is_unwanted(const struct mapped_file *file)
{
	return !file->was_wanted;
}

/* Returns whether it closed any. */
static bool close_those(struct mapped_files *files, bool (*may_go)(const struct mapped_file *file))
{
	bool closed = false;

	vec_foreach(file, &files->all) {
		if (!file->path || file->fd < 0 || !may_go(file))
			continue;
		file_close(&file->fd);
		file->tried_to_open = false;
		closed = true;
	}
	return closed;
}

static int open_to_keep(struct mapped_files *files, const char *path)
{
	int fd = file_open_regular(AT_FDCWD, path);

	if (fd < 0 || file_can_be_held(fd))
		return fd;
	file_close(&fd);

	/* Those that are still at their paths can be opened again. */
	if (!close_those(files, mapped_file_is_at_its_path))
		close_those(files, is_unwanted);
	fd = file_open_regular(AT_FDCWD, path);
	if (fd >= 0 && !file_can_be_held(fd)) {
		files->ran_short = true;
		file_close(&fd);
	}
	return fd;
}

bool mapped_files_ran_short(const struct mapped_files *files)
{
	return files->ran_short;
}

/*
 * On stacked file systems and on btrfs, stat() makes up a device where mappings show the real one,
 * and an overlay may keep the inode number of a file that it has since copied.
 */
static bool has_reported_inode(const struct mapping_report *report, const char *path,
			       const struct stat *status, bool is_its_own_view)
{
	bool same_number = (uint32_t)status->st_ino == (uint32_t)report->inode;
	struct statfs system;

	if (same_number && status->st_dev == report->device)
		return true;
	if (major(status->st_dev) != 0 || statfs(path, &system) < 0)
		return false;
	return same_number ? system.f_type != TMPFS_MAGIC
			   : is_its_own_view && system.f_type == OVERLAYFS_SUPER_MAGIC;
}

/*
 * A rebuilt file often gets the old one's inode. A time in the future is only a wrong clock. The
 * time of day may have been set since the start, as it is on a board once that finds its network.
 */
static bool was_written_since(const struct mapped_files *files, const struct mapping_report *report,
			      const struct stat *status)
{
	if (report->time == STILL_MAPPED)
		return false;
	int64_t age = clock_ns(CAPTURE_CLOCK) - *files->time_zero - report->time;
	int64_t now = clock_ns(CLOCK_REALTIME);

	return file_modified_ns(status) > now - age + NS_PER_MS && file_modified_ns(status) <= now;
}

/* Returns the route to the reported file, or ROUTES if there is none. */
static enum route find_file(const struct mapped_files *files, const struct mapping_report *report,
			    bool is_deleted, struct route_path *path, struct stat *status)
{
	for (enum route route = is_deleted ? BY_ITS_PROGRAM : BY_PATH; route < ROUTES; route++) {
		spell_route(route, report, path);
		if (stat(path->text, status) == 0 && S_ISREG(status->st_mode) &&
		    has_reported_inode(report, path->text, status,
				       route == BY_ITS_ROOT || route == BY_ITS_MAPPING) &&
		    !was_written_since(files, report, status))
			return route;
	}
	debug_trace("cannot reach the file that was mapped as %s", report->path);
	return ROUTES;
}

/* The result is valid until the next call. */
static uint32_t *image_for_key(struct mapped_files *files, const char *path, const void *mark,
			       size_t size)
{
	files->key.size = 0;
	buffer_add(&files->key, path, strlen(path) + 1);
	buffer_add(&files->key, mark, size);
	return vec_at(&files->image_by_key,
		      intern_bytes(&files->keys, files->key.data, files->key.size));
}

/* The second file of a path is called "path (2)". */
static uint32_t add_image(struct mapped_files *files, struct mapped_file file)
{
	uint32_t *earlier = image_for_key(files, file.path, "", 0);
	uint32_t image = intern_text(files->images, file.path);

	file.path = intern_get(files->images, image);
	while (vec_at(&files->all, image)->path) {
		char *name = xasprintf("%s (%" PRIu32 ")", file.path, ++*earlier + 1);

		image = intern_text(files->images, name);
		free(name);
	}
	files->all.items[image] = file;
	return image;
}

static bool is_held_unchanged(const struct mapped_file *file)
{
	struct stat status;

	return fstat(file->fd, &status) == 0 && mapped_file_is(file, &status);
}

/* Many containers have their own copy of one library, and its build id shows that. */
static uint32_t add_seen_file(struct mapped_files *files, struct mapped_file file,
			      const char *route, bool is_at_its_path)
{
	file.fd = open_to_keep(files, route);
	file.build_id = elf_build_id(file.fd, &files->pool);

	/* To hold a file that may never be sampled would keep its disk from being unmounted. */
	if (is_at_its_path)
		file_close(&file.fd);
	if (!file.build_id)
		return add_image(files, file);
	size_t size = strlen(file.build_id) + 1;
	uint32_t image = *image_for_key(files, file.path, file.build_id, size);

	if (!image) {
		image = add_image(files, file);
		*image_for_key(files, file.path, file.build_id, size) = image;
	} else if (is_held_unchanged(&files->all.items[image])) {
		file_close(&file.fd);
	} else {
		file.path = files->all.items[image].path;
		file_close(&files->all.items[image].fd);
		files->all.items[image] = file;
	}
	return image;
}

static uint32_t identify_file(struct mapped_files *files, const struct mapping_report *report,
			      bool is_deleted)
{
	struct mapped_file file = { .path = report->path, .fd = -1 };
	struct route_path path;
	enum route route = find_file(files, report, is_deleted, &path, &file.status);
	uint64_t inode[] = { report->device, report->inode };
	uint64_t version[] = { file.status.st_dev, file.status.st_ino, file.status.st_size,
			       file_modified_ns(&file.status) };
	uint32_t image;

	file.was_seen = route != ROUTES;
	if (file.was_seen) {
		image = *image_for_key(files, file.path, version, sizeof(version));
		if (!image)
			image = add_seen_file(files, file, path.text, route == BY_PATH);
		*image_for_key(files, file.path, version, sizeof(version)) = image;
	} else {
		/* While a file is held open, no other can have its inode. */
		image = *image_for_key(files, file.path, inode, sizeof(inode));
		if (!image || (files->all.items[image].was_seen && files->all.items[image].fd < 0))
			image = add_image(files, file);
	}
	*image_for_key(files, file.path, inode, sizeof(inode)) = image;
	return image;
}

/* A process of the other word size has another vDSO than ours. */
static uint32_t identify_memory(struct mapped_files *files, const struct mapping_report *report)
{
	bool is_wide = report->mapping.start > UINT32_MAX,
	     is_like_us = is_wide == (sizeof(long) == 8);
	const char *name = report->path;

	if (text_equal(name, "[vdso]") && !is_like_us)
		name = is_wide ? "[vdso64]" : "[vdso32]";
	uint32_t image = intern_text(files->images, name);

	if (!vec_at(&files->all, image)->path)
		files->all.items[image] =
			(struct mapped_file){ .path = intern_get(files->images, image), .fd = -1 };
	return image;
}

static uint32_t identify(void *context, const struct mapping_report *reported)
{
	struct mapped_files *files = context;
	struct mapping_report report = *reported;
	bool is_deleted = text_ends_with(report.path, PATH_DELETED);
	char *path = xstrndup(report.path,
			      strlen(report.path) - (is_deleted ? strlen(PATH_DELETED) : 0));

	report.path = path;
	uint32_t image = *path == '/' && !image_is_jit_map(path)
				 ? identify_file(files, &report, is_deleted)
				 : identify_memory(files, &report);

	report.path = files->all.items[image].path;
	files->all.items[image].latest = report;
	files->all.items[image].tried_to_open = false;
	idmap_put(&files->in_use, image);
	free(path);
	return image;
}

struct image_namer mapped_files_namer(struct mapped_files *files)
{
	return (struct image_namer){ .images = files->images,
				     .identify = identify,
				     .context = files };
}

static int reopen(struct mapped_files *files, const struct mapped_file *file, int32_t tid)
{
	struct mapping_report report = file->latest;
	struct route_path path;
	struct stat status;

	report.tid = tid ? tid : report.tid;
	for (enum route route = BY_PATH; route < ROUTES; route++) {
		spell_route(route, &report, &path);
		if (stat(path.text, &status) == 0 && mapped_file_is(file, &status))
			return open_to_keep(files, path.text);
	}
	return -1;
}

/* Code that the kernel supplies is in no file, so one is made. Its vDSO is in our memory too. */
static int copy_kernels_code(const struct mapped_file *file)
{
	const struct mapping *mapping = &file->latest.mapping;
	uint64_t own = text_equal(file->path, "[vdso]") ? getauxval(AT_SYSINFO_EHDR) : 0;
	size_t size = MIN(mapping->end - mapping->start, KERNEL_MAPPING_MAX);
	char *path = xasprintf("/proc/%" PRId32 "/mem", own ? getpid() : file->latest.tid);
	char *bytes = xzalloc(size, 1);
	int memory = open(path, O_RDONLY | O_CLOEXEC), fd = -1;

	if (pread(memory, bytes, size, (off_t)(own ? own : mapping->start)) == (ssize_t)size)
		fd = memfd_create(file->path, MFD_CLOEXEC);
	if (fd >= 0 && file_write_all(fd, bytes, size) < 0)
		file_close(&fd);
	file_close(&memory);
	free(bytes);
	free(path);
	return fd;
}

int mapped_files_open(struct mapped_files *files, uint32_t image, int32_t tid)
{
	struct mapped_file *file = vec_at(&files->all, image);

	if (!file->path)
		return -1;
	if (file->fd < 0 && !file->tried_to_open && file->was_seen)
		file->fd = reopen(files, file, tid);
	else if (file->fd < 0 && !file->tried_to_open && *file->path == '[')
		file->fd = copy_kernels_code(file);
	if (!file->was_wanted)
		idmap_put(&files->in_use, image);
	file->tried_to_open = file->was_wanted = true;
	return file->was_seen && !is_held_unchanged(file) ? -1 : file->fd;
}

void mapped_files_release(struct mapped_files *files, uint32_t image)
{
	struct mapped_file *file = vec_at(&files->all, image);

	/* The kernel's code is in no file, and may be out of reach once its process has gone. */
	if (file->was_seen)
		file_close(&file->fd);
	file->tried_to_open = file->was_wanted = false;
	idmap_remove(&files->in_use, image);
}

const struct idmap *mapped_files_in_use(const struct mapped_files *files)
{
	return &files->in_use;
}

static const char *path_for_unwinding(void *files, uint32_t image)
{
	return mapped_files_get(files, image)->path;
}

static struct image_contents open_for_unwinding(void *files, uint32_t image, int32_t tid)
{
	int fd = mapped_files_open(files, image, tid);

	return (struct image_contents){ .fd = fd,
					.inode = mapped_files_get(files, image)->status.st_ino };
}

struct image_files mapped_files_for_unwinding(struct mapped_files *files)
{
	return (struct image_files){ .path = path_for_unwinding,
				     .open = open_for_unwinding,
				     .context = files };
}
