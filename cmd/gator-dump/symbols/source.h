/*
 * Source files on this host, found from the paths at which they were compiled. The set owns the
 * files that it returns. It begins zeroed but for where to look, which it borrows.
 */
#pragma once

#include "gator-dump/symbols/debug-info.h"
#include "gator-dump/symbols/debuginfod.h"
#include "util/intern.h"

struct source_file {
	const char *path;  /* as compiled */
	const char *found; /* the path that it was read from, or NULL */
	string_list lines; /* none if the file was not found; tabs are expanded */
};

struct sources {
	const string_list *directories;
	const char *folder; /* the capture's, which may be a pack; or NULL */
	struct intern paths;
	VEC(struct source_file *) files;
	struct debuginfod debuginfod;
	struct pool pool;
};

/* Reads the file on first need. `build_id` is that of the image that was compiled from it. */
const struct source_file *sources_get(struct sources *sources, struct source_line place,
				      const char *build_id);
void sources_free(struct sources *sources);

/*
 * Whether a file that was found is source code, to go by its real name. Debug information may name
 * any file at all, and a key or a password must not be sent along with a capture.
 */
bool sources_may_pack(const struct sources *sources, const struct source_file *file);

/* NULL if the file has no such line. */
static inline const char *source_file_line(const struct source_file *file, int line)
{
	return line > 0 && (size_t)line <= file->lines.count ? file->lines.items[line - 1] : NULL;
}
