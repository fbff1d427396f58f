/* The code of the thread that is being unwound: where an address lies, and what is around it. */
#pragma once

#include "unwind/frame.h"
#include "unwind/setup.h"
#include "unwind/site.h"
#include "util/idmap.h"

/* What has been read of one image. */
struct code_file {
	struct slice bytes; /* mapped; empty until they are needed */
	ino_t inode;        /* of the copy of the image that they are from */
	uint64_t entry;     /* the offset of its entry point */
	VEC(struct site) sites;
	struct idmap site_by_offset; /* a place in those */
};

/* It begins zeroed but for its first two fields. It borrows all that it points to, and owns its
 * cache. */
struct code {
	struct image_files files;
	bool is_live;

	/* Of the sample at hand */
	const struct architecture *architecture;
	const struct maps *maps;
	int32_t tid;
	const struct mapping *last_found; /* must be reset with `maps` */

	VEC(struct code_file) images;
};

/* NULL for an address that is not code. */
static inline const struct mapping *code_mapping(struct code *code, uint64_t address)
{
	const struct mapping *last = code->last_found;

	if (!last || address < last->start || address >= last->end)
		code->last_found = maps_find(code->maps, address);
	return code->last_found;
}

static inline const char *code_image_path(const struct code *code, uint32_t image)
{
	return code->files.path(code->files.context, image);
}

static inline struct image_contents code_open(const struct code *code, uint32_t image)
{
	return code->files.open(code->files.context, image, code->tid);
}

/* Empty for an address that is not code. */
const char *code_path(struct code *code, uint64_t address);

/* An image's file, to be read at once. Empty if it has none, or that cannot be read. */
struct slice code_bytes(struct code *code, uint32_t image);

/* Reads the thread's memory as it is now, if that is possible. */
bool code_read_live(const struct code *code, uint64_t address, void *bytes, size_t size);

/* All zero for an address that is not code. Each place is read once. */
struct site code_site(struct code *code, uint64_t address);

void code_forget(struct code *code, uint32_t image);
void code_free(struct code *code);
