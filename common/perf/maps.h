/*
 * The executable mappings of one process. A zeroed set is empty. A mapping names its file by a
 * number in the caller's table of images. Sets that come from one another share what they have in
 * common, and the last to be freed frees that.
 */
#pragma once

#include "capture/event.h"

struct mapping {
	uint64_t start, end, file_offset;
	uint32_t image;
};

/* Sorted by address. */
typedef VEC(struct mapping) mapping_list;

struct maps {
	struct shared_maps *shared; /* or NULL */
	mapping_list own;           /* none overlaps a shared one */
};

#define STILL_MAPPED INT64_MAX

/* What the kernel adds to the path of a file that has lost it. */
#define PATH_DELETED " (deleted)"

/* A mapping as the kernel describes it. Its image is not set yet. */
struct mapping_report {
	int32_t pid, tid;
	int64_t time; /* STILL_MAPPED for a line of a listing */
	struct mapping mapping;
	const char *path;
	uint64_t device, inode; /* the inode is 0 if it is not told */
	uint32_t generation;    /* of the inode, which may have been another file's; or 0 */
	struct slice build_id;  /* empty unless it is told in their place */
};

/* Gives a mapping its image. It borrows all that it points to. */
struct image_namer {
	struct intern *images;

	/* Optional, for whoever can tell apart two files of one path. Otherwise they are one. */
	uint32_t (*identify)(void *context, const struct mapping_report *report);
	void *context;
};

/* Adds a mapping, replacing whatever it overlaps. Returns its image. */
uint32_t maps_add(struct maps *maps, const struct image_namer *namer, struct mapping_report report);

/* Adds the executable lines of a thread's maps in /proc. Returns the first file's image. */
uint32_t maps_add_listing(struct maps *maps, const struct image_namer *namer, int32_t pid,
			  int32_t tid, const char *listing);

/* Returns NULL if the address is not mapped. The result is valid until the set changes. */
const struct mapping *maps_find(const struct maps *maps, uint64_t address);

/* In order of address. It takes NULL for the first, and returns NULL after the last. */
const struct mapping *maps_next(const struct maps *maps, const struct mapping *previous);

/* Where the last mapping ends, or 0. */
uint64_t maps_end(const struct maps *maps);

/* Gives an empty set the mappings of another, as fork does. */
void maps_inherit(struct maps *child, struct maps *parent);

/* The set is then empty. */
void maps_free(struct maps *maps);

static inline struct location mapping_locate(const struct mapping *mapping, uint64_t address)
{
	return (struct location){ .image = mapping->image,
				  .offset = address - mapping->start + mapping->file_offset };
}
