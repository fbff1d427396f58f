/*
 * An image is a program, a library or some other code. Events name one by its path's number in a
 * table that images_init() began, which whoever makes the events owns.
 */
#pragma once

#include "util/intern.h"

enum { IMAGE_KERNEL, IMAGE_UNKNOWN };

/* Code in anonymous memory goes by the name of the map that a JIT runtime writes for perf. */
#define JIT_MAP_PREFIX "/tmp/perf-"

/* Has no padding, so that it can be hashed as bytes. */
struct location {
	uint64_t image;
	uint64_t offset; /* in the file; the address for the kernel and for an unknown image */
};

typedef VEC(struct location) location_list;

void images_init(struct intern *images);
bool image_is_jit_map(const char *path);

/* Appends the places where a copy of the target's files may have this one. They are in `pool`. */
void image_add_sysroot_paths(string_list *paths, const char *root, const char *path,
			     struct pool *pool);
