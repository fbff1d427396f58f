/* Writes a zip of regular files to a descriptor, which need not be able to seek. */
#pragma once

#include "util/error.h"

struct zip_writer {
	const char *name; /* for messages; borrowed */
	struct archive *archive;
	size_t entries;
	int64_t unpacked_size;
};

/* The writer must be freed even if this fails. */
int zip_writer_open(struct zip_writer *zip, int fd, const char *name, struct error *error);
void zip_writer_free(struct zip_writer *zip);

/* Copies the file at `path` in as `name`, and returns its size. */
int64_t zip_writer_add(struct zip_writer *zip, const char *path, const char *name,
		       struct error *error);

/* Returns the size of the zip. It fails if the zip would be refused for passing the limits. */
int64_t zip_writer_finish(struct zip_writer *zip, struct error *error);
