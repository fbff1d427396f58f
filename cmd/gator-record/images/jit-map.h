/* The file in which a runtime names its generated code, wherever its process keeps /tmp. */
#pragma once

#include "util/base.h"

/* Holds the directory open, so that the map outlives the process and its mounts. */
struct jit_map {
	int directory;
	int32_t own_pid;    /* as the process sees it */
	int64_t not_before; /* by the wall clock; an older map is an earlier process's */
};

/* Call while the process lives. `image` is the name that the tracker gave its generated code. */
struct jit_map jit_map_find(const char *image);

/* Returns a descriptor for the caller to close, or -1 if there is no map. */
int jit_map_open(const struct jit_map *map);

void jit_map_release(struct jit_map *map);
