/*
 * The executable mappings of one process. A zeroed set is empty. A mapping names its file by a
 * number in the caller's table of images.
 */
#pragma once

#include "capture/event.h"

struct mapping {
	uint64_t start, end, file_offset;
	uint32_t image;
};

struct maps {
	VEC(struct mapping) sorted;
};

/* Adds a mapping of `path`, replacing whatever it overlaps. Returns its image. */
uint32_t maps_add(struct maps *maps, struct intern *images, int32_t pid, struct mapping mapping,
		  const char *path);

/* Adds the executable lines of a /proc/PID/maps. Returns the first file's image. */
uint32_t maps_add_listing(struct maps *maps, struct intern *images, int32_t pid,
			  const char *listing);

/* Returns NULL if the address is not mapped. The result is valid until the set changes. */
const struct mapping *maps_find(const struct maps *maps, uint64_t address);
void maps_copy(struct maps *to, const struct maps *from);
void maps_free(struct maps *maps);

static inline struct location mapping_locate(const struct mapping *mapping, uint64_t address)
{
	return (struct location){ .image = mapping->image,
				  .offset = address - mapping->start + mapping->file_offset };
}
