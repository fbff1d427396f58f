/*
 * The folder that holds a capture's files. That of a pack also holds the files that its reports
 * need, each at a place that follows from what is being sought, so there is no index to trust.
 */
#pragma once

#include "util/pool.h"
#include "util/vec.h"

#define PACKED_FOLDER "packed-files"

enum file_kind { FILE_IMAGE, FILE_DEBUG, FILE_SOURCE, FILE_KINDS };

struct needed_file {
	enum file_kind kind;
	const char *path;  /* where it is */
	const char *place; /* where in a pack's folder it would be found */
};

typedef VEC(struct needed_file) needed_files;

/*
 * The place of an image by the path that events give it, of a debug file by its build id or
 * checksum and ".debug", or of a source file by the path at which it was compiled. Packs are
 * stored, so the method must never change.
 */
const char *packed_place(enum file_kind kind, const char *key, struct pool *pool);

/* The rest of a path that begins with the folder's, or NULL. */
const char *folder_member(const char *folder, const char *path);

/* `text` with `name` for each mention of the folder, which may be a temporary copy of a zip. */
const char *folder_restate(const char *text, const char *folder, const char *name,
			   struct pool *pool);
