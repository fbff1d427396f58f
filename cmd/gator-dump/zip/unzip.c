#include "gator-dump/zip/unzip.h"

#include "apc/protocol.h"
#include "gator-dump/sweeper.h"
#include "gator-dump/symbols/folder.h"
#include "gator-dump/zip/entries.h"
#include "gator-dump/zip/limits.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <errno.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define CAPTURES_NAMED_MAX 4

struct listed_file {
	const char *name;
	int64_t size;
};

struct unzipping {
	const char *path, *unwanted;
	VEC(struct listed_file) files;
	const char *top;     /* what the names of the capture's files begin with */
	const char *scratch; /* the directory that the copy is made in */
	int directory;
	size_t made; /* files and folders */
	struct pool pool;
};

/* Every entry is judged before any is written. */
static int list_files(struct unzipping *job, struct error *error)
{
	struct zip_entries zip;
	int result = zip_entries_open(&zip, job->path, error);

	while (result >= 0 && (result = zip_entries_next(&zip, error)) > 0)
		if (zip.is_file)
			vec_push(&job->files,
				 (struct listed_file){
					 .name = pool_strdup(&job->pool, zip.name.data),
					 .size = zip.size });
	zip_entries_close(&zip);
	return result;
}

static int fail_no_capture(const struct unzipping *job, struct error *error)
{
	error_set(error, "%s holds no capture: there is no %s in it", job->path, APC_CAPTURED_FILE);
	vec_foreach(file, &job->files)
		if (text_ends_with(file->name, ".zip"))
			return fail_remedy(error,
					   "it holds another zip, %s; unzip it and name that",
					   file->name);
	return fail_remedy(error, "zip the whole .apc directory, or use gator-dump pack");
}

static int fail_several(const struct unzipping *job, const string_list *tops, struct error *error)
{
	struct buffer names = { 0 };

	for (size_t i = 0; i < MIN(tops->count, CAPTURES_NAMED_MAX); i++)
		buffer_printf(&names, "%s%.*s", i ? ", " : "", (int)strlen(tops->items[i]) - 1,
			      tops->items[i]);
	error_set(error, "%s holds %zu captures: %s%s", job->path, tops->count, buffer_text(&names),
		  tops->count > CAPTURES_NAMED_MAX ? " and more" : "");
	buffer_free(&names);
	return fail_remedy(error, "unzip it, and name the one that you want");
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* What looks like a capture inside another is a part of that, as its energy folder is. */
static int find_capture(struct unzipping *job, struct error *error)
{
	string_list tops = { 0 };
	size_t kept = 0;
	int result = 0;

	vec_foreach(file, &job->files)
		if (text_equal(path_base(file->name), APC_CAPTURED_FILE))
			vec_push(&tops, pool_copy(&job->pool, file->name,
						  path_base(file->name) - file->name));
	vec_sort(&tops, compare_texts);
	vec_foreach(top, &tops)
		if (!kept || !text_starts_with(*top, tops.items[kept - 1]))
			tops.items[kept++] = *top;
	tops.count = kept;
	if (kept == 1)
		job->top = tops.items[0];
	else
		result = kept ? fail_several(job, &tops, error) : fail_no_capture(job, error);
	vec_free(&tops);
	return result;
}

/* A file's name within the capture, or NULL if it is not to be copied. */
static const char *wanted_name(const struct unzipping *job, const char *name)
{
	if (!text_starts_with(name, job->top))
		return NULL;
	name += strlen(job->top);
	return !*name || (job->unwanted && folder_member(job->unwanted, name)) ? NULL : name;
}

static int fail_scratch(const struct unzipping *job, const char *cause, struct error *error)
{
	error_set(error, "cannot unzip %s into %s: %s", job->path, job->scratch, cause);
	return fail_remedy(error, "set TMPDIR to a directory that has room");
}

/* On a board /tmp is often memory, which /var/tmp seldom is. */
static const char *choose_scratch(void)
{
	const char *chosen = getenv("TMPDIR");

	if (chosen && *chosen)
		return chosen;
	return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

static int check_room(struct unzipping *job, struct error *error)
{
	struct statvfs disk;
	uint64_t needed = 0;

	vec_foreach(file, &job->files)
		needed += wanted_name(job, file->name) ? file->size : 0;
	if (statvfs(job->scratch, &disk) < 0)
		return fail_scratch(job, strerror(errno), error);

	/* A ramfs states no size. */
	uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;

	if (!disk.f_blocks || needed <= room)
		return 0;
	return fail_scratch(job,
			    pool_printf(&job->pool, "it needs %s, and %s is free",
					format_size(needed).text, format_size(room).text),
			    error);
}

static int make_folder(struct unzipping *job, struct unzipped *unzipped, struct error *error)
{
	char *parent = realpath(job->scratch, NULL);

	if (!parent)
		return fail_scratch(job, strerror(errno), error);
	unzipped->folder = xasprintf("%s/gator-dump-XXXXXX", parent + text_equal(parent, "/"));
	free(parent);
	if (mkdtemp(unzipped->folder))
		unzipped->sweeper = sweeper_start(unzipped->folder);
	if (unzipped->sweeper)
		job->directory = open(unzipped->folder, O_PATH | O_CLOEXEC);
	debug_trace("unzipping %s into %s", job->path, unzipped->folder);
	return job->directory < 0 ? fail_scratch(job, strerror(errno), error) : 0;
}

/* Only files and folders are ever made here, so no name can lead through a link. */
static int create_file(struct unzipping *job, const char *name)
{
	char *way = xstrdup(name);

	for (char *slash = way; (slash = strchr(slash, '/')); *slash++ = '/') {
		*slash = '\0';
		job->made += mkdirat(job->directory, way, 0700) == 0;
	}
	free(way);
	job->made++;
	return openat(job->directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static int copy_file(struct unzipping *job, struct zip_entries *zip, const char *name,
		     struct error *error)
{
	int fd = create_file(job, name);
	char block[64 * KIB];
	int64_t got;

	if (fd < 0 && (errno == EEXIST || errno == ENOTDIR))
		return fail(error, "%s is refused: its entry %s takes the place of another",
			    job->path, zip->name.data);
	if (fd < 0)
		return fail_scratch(job, strerror(errno), error);
	while ((got = zip_entries_read(zip, block, sizeof(block), error)) > 0 &&
	       file_write_all(fd, block, got) == 0)
		continue;
	file_close(&fd);
	if (got)
		return got < 0 ? -1 : fail_scratch(job, strerror(errno), error);

	/* A name may imply folders that have no entries of their own. */
	return zip_check_limits(job->path, zip->zip_size, job->made, 0, error);
}

static int copy_files(struct unzipping *job, struct error *error)
{
	struct zip_entries zip;
	int result = zip_entries_open(&zip, job->path, error);

	while (result >= 0 && (result = zip_entries_next(&zip, error)) > 0) {
		const char *name = zip.is_file ? wanted_name(job, zip.name.data) : NULL;

		if (name)
			result = copy_file(job, &zip, name, error);
	}
	zip_entries_close(&zip);
	return result;
}

int unzip(struct unzipped *unzipped, const char *path, const char *unwanted, struct error *error)
{
	struct unzipping job = {
		.path = path, .unwanted = unwanted, .scratch = choose_scratch(), .directory = -1
	};

	*unzipped = (struct unzipped){ 0 };

	bool failed = list_files(&job, error) < 0 || find_capture(&job, error) < 0 ||
		      check_room(&job, error) < 0 || make_folder(&job, unzipped, error) < 0 ||
		      copy_files(&job, error) < 0;

	if (failed)
		unzipped_remove(unzipped);
	file_close(&job.directory);
	vec_free(&job.files);
	pool_free(&job.pool);
	return failed ? -1 : 0;
}

void unzipped_remove(struct unzipped *unzipped)
{
	sweeper_finish(unzipped->sweeper);
	free(unzipped->folder);
	*unzipped = (struct unzipped){ 0 };
}
