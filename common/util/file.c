#include "util/file.h"

#include "util/debug.h"

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_regular(int directory, const char *path)
{
	struct stat status;

	/* Look first, because merely opening some devices acts on them. */
	if (fstatat(directory, path, &status, 0) < 0)
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = S_ISDIR(status.st_mode) ? EISDIR : EMEDIUMTYPE;
		return -1;
	}
	return openat(directory, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

int file_open_regular(int directory, const char *path)
{
	return debug_opened(open_regular(directory, path), path);
}

int file_read_fd(int fd, size_t limit, struct buffer *contents)
{
	const size_t step = 16 * KIB;
	ssize_t got;

	contents->size = 0;
	while ((got = read(fd, buffer_reserve(contents, step), step)) != 0) {
		if (got < 0 && errno != EINTR)
			return -1;
		contents->size += MAX(got, 0);
		if (contents->size > limit) {
			errno = EFBIG;
			return -1;
		}
	}
	buffer_text(contents);
	return 0;
}

int file_read(int directory, const char *path, size_t limit, struct buffer *contents)
{
	int fd = file_open_regular(directory, path);
	int result = fd < 0 ? -1 : file_read_fd(fd, limit, contents);

	file_close(&fd);
	return result;
}

int file_write_all(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(fd, (const char *)data + done, size - done);

		if (written < 0 && errno != EINTR)
			return -1;
		done += MAX(written, 0);
	}
	return 0;
}

int replacement_open(struct replacement *file, const char *path)
{
	struct stat old;
	bool exists = stat(path, &old) == 0;

	if (exists && !S_ISREG(old.st_mode)) {
		*file = (struct replacement){ .fd = open(path, O_WRONLY | O_CLOEXEC) };
		return file->fd < 0 ? -1 : 0;
	}
	char *resolved = realpath(path, NULL);

	file->target = resolved ? resolved : xstrdup(path);
	file->partial = xasprintf("%s.partial-%d", file->target, (int)getpid());
	file->fd = open(file->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (file->fd < 0) {
		replacement_abandon(file);
		return -1;
	}
	if (exists)
		fchmod(file->fd, old.st_mode & 0777);
	return 0;
}

/* link() never replaces a file. FAT has no links, so there the caller's own look must do. */
static int rename_to_new(const char *from, const char *to)
{
	if (link(from, to) == 0)
		return unlink(from);
	return errno == EEXIST ? -1 : rename(from, to);
}

static int commit(struct replacement *file, int (*move)(const char *from, const char *to))
{
	int result = 0;

	if (file->partial &&
	    ((fsync(file->fd) < 0 && errno != EINVAL) || move(file->partial, file->target) < 0))
		result = -1;
	else
		file_close(&file->fd);
	replacement_abandon(file);
	return result;
}

int replacement_commit(struct replacement *file)
{
	return commit(file, rename);
}

int replacement_commit_new(struct replacement *file)
{
	return commit(file, rename_to_new);
}

void replacement_abandon(struct replacement *file)
{
	int saved = errno;

	if (file->fd >= 0 && file->partial)
		unlink(file->partial);
	file_close(&file->fd);
	free(file->partial);
	free(file->target);
	*file = (struct replacement){ .fd = -1 };
	errno = saved;
}

int file_replace(const char *path, const struct buffer *contents)
{
	struct replacement file;

	if (replacement_open(&file, path) < 0)
		return -1;
	if (file_write_all(file.fd, contents->data, contents->size) == 0)
		return replacement_commit(&file);
	replacement_abandon(&file);
	return -1;
}

int file_copy_fd(int from, off_t offset, int to)
{
	char block[64 * KIB];
	ssize_t got;

	for (; (got = pread(from, block, sizeof(block), offset)) > 0; offset += got)
		if (file_write_all(to, block, got) < 0)
			return -1;
	return (int)got;
}

void file_close(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

bool file_can_be_held(int fd)
{
	const rlim_t spare_most = 64;
	struct rlimit limit;

	/* A new descriptor is the lowest that is free. */
	return getrlimit(RLIMIT_NOFILE, &limit) < 0 ||
	       (rlim_t)fd + MIN(spare_most, limit.rlim_cur / 8) < limit.rlim_cur;
}
