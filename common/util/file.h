/* Reading and writing whole files. Failures return -1 or NULL and set errno. */
#pragma once

#include "util/buffer.h"

#include <fcntl.h>
#include <sys/stat.h>

/* Opens a regular file for reading. Never opens a device or blocks on a FIFO. */
int file_open_regular(int directory, const char *path);

/* Replaces the buffer's contents with the rest of `fd`, and a NUL. EFBIG beyond `limit`. */
int file_read_fd(int fd, size_t limit, struct buffer *contents);

/* The same, for a regular file. */
int file_read(int directory, const char *path, size_t limit, struct buffer *contents);

int file_write_all(int fd, const void *data, size_t size);

/*
 * A file that is written beside its target, so that a reader sees the old or the new, whole.
 * The mode and symbolic links are kept. A device or FIFO is written directly.
 */
struct replacement {
	int fd;
	char *partial, *target;
};

/* After a successful open, either a commit or an abandon must release the descriptor and paths. */
int replacement_open(struct replacement *file, const char *path);
/* Puts the file in its target's place, and releases the replacement even if that fails. */
int replacement_commit(struct replacement *file);

/* The same, but it fails with EEXIST if something has the target's name. */
int replacement_commit_new(struct replacement *file);

/* Removes the partial file. It does nothing after a commit, and keeps errno. */
void replacement_abandon(struct replacement *file);

int file_replace(const char *path, const struct buffer *contents);

/* Copies a file from `offset` on. It leaves the position alone, which other processes may share. */
int file_copy_fd(int from, off_t offset, int to);

/* Whether keeping a descriptor that was just opened leaves some for the files that come and go. */
bool file_can_be_held(int fd);

/* Closes a descriptor unless it is -1, and sets it to -1. Keeps errno. */
void file_close(int *fd);

static inline int64_t file_modified_ns(const struct stat *status)
{
	return status->st_mtim.tv_sec * NS_PER_SEC + status->st_mtim.tv_nsec;
}
