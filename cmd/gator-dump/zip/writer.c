#include "gator-dump/zip/writer.h"

#include "gator-dump/zip/limits.h"
#include "util/file.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <unistd.h>

static int fail_writing(const struct zip_writer *zip, struct error *error)
{
	int cause = archive_errno(zip->archive);

	return fail(error, "cannot write %s: %s", zip->name,
		    cause > 0 ? strerror(cause) : archive_error_string(zip->archive));
}

int zip_writer_open(struct zip_writer *zip, int fd, const char *name, struct error *error)
{
	*zip = (struct zip_writer){ .name = name, .archive = xallocated(archive_write_new()) };
	archive_write_set_format_zip(zip->archive);

	/* Or it would be padded for a tape. */
	archive_write_set_bytes_in_last_block(zip->archive, 1);
	return archive_write_open_fd(zip->archive, fd) < 0 ? fail_writing(zip, error) : 0;
}

/* One that failed must not be given an end, which would make it look whole. */
void zip_writer_free(struct zip_writer *zip)
{
	archive_write_fail(zip->archive);
	archive_write_free(zip->archive);
}

/* A file in /proc states a size of 0, whatever it holds. */
static int begin_entry(struct zip_writer *zip, const char *name, const struct stat *status)
{
	struct archive_entry *entry = xallocated(archive_entry_new());

	archive_entry_set_pathname(entry, name);
	archive_entry_set_mode(entry, AE_IFREG | 0644);
	archive_entry_set_mtime(entry, status->st_mtime, 0);
	if (status->st_size)
		archive_entry_set_size(entry, status->st_size);

	int result = archive_write_header(zip->archive, entry);

	archive_entry_free(entry);
	return result < ARCHIVE_WARN ? -1 : 0;
}

/* Of a capture that is still growing, it takes what there was at the start. */
static int64_t copy_in(struct zip_writer *zip, int fd, const char *path, int64_t stated,
		       struct error *error)
{
	int64_t size = 0, most = stated ? stated : INT64_MAX;
	char block[64 * KIB];
	ssize_t got;

	while ((got = read(fd, block, MIN((int64_t)sizeof(block), most - size))) > 0) {
		if (archive_write_data(zip->archive, block, got) != got)
			return fail_writing(zip, error);
		size += got;
	}
	if (got < 0)
		return fail(error, "cannot read %s: %m", path);
	if (size < stated)
		return fail(error, "%s shrank while it was being packed", path);
	zip->entries++;
	zip->unpacked_size += size;
	return size;
}

int64_t zip_writer_add(struct zip_writer *zip, const char *path, const char *name,
		       struct error *error)
{
	int fd = file_open_regular(AT_FDCWD, path);
	struct stat status;
	int64_t size;

	if (fd < 0 || fstat(fd, &status) < 0)
		size = fail(error, "cannot read %s: %m", path);
	else if (zip_check_limits(zip->name, INT64_MAX, zip->entries + 1,
				  add_saturating(zip->unpacked_size, status.st_size), error) < 0)
		size = -1;
	else if (begin_entry(zip, name, &status) < 0)
		size = fail_writing(zip, error);
	else
		size = copy_in(zip, fd, path, status.st_size, error);
	file_close(&fd);
	return size;
}

int64_t zip_writer_finish(struct zip_writer *zip, struct error *error)
{
	if (archive_write_close(zip->archive) < 0)
		return fail_writing(zip, error);
	int64_t size = archive_filter_bytes(zip->archive, -1);

	return zip_check_limits(zip->name, size, zip->entries, zip->unpacked_size, error) < 0
		       ? -1
		       : size;
}
