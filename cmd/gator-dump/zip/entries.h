/*
 * One pass over a zip that may have come from anyone. It yields only files and folders whose names
 * stay inside it, and fails at any other entry or once they pass the limits.
 */
#pragma once

#include "util/buffer.h"
#include "util/error.h"

#include <locale.h>

struct zip_entries {
	const char *path; /* borrowed */
	struct archive *archive;
	locale_t locale;
	int fd;
	int64_t zip_size, total_size;
	size_t count;

	/* The entry at hand. Its name has single slashes between its parts, none of which is a dot.
	 */
	struct buffer name;
	int64_t size; /* of what has yet to be read */
	bool is_file;
};

/* The pass must be closed even if this fails. */
int zip_entries_open(struct zip_entries *zip, const char *path, struct error *error);
void zip_entries_close(struct zip_entries *zip);

/* Returns 1 at an entry, and 0 after the last. */
int zip_entries_next(struct zip_entries *zip, struct error *error);

/* Returns how many more of the entry's bytes were read. They never pass its stated size. */
int64_t zip_entries_read(struct zip_entries *zip, void *bytes, size_t room, struct error *error);
