/* The file in which a runtime names its generated code for perf. */
#pragma once

#include "util/base.h"

/* The process whose generated code the tracker has given this image. */
int32_t jit_map_pid(const char *image);

/*
 * Opens a process's map in the directory that it knows as /tmp, by the id that it has there. A map
 * from before `not_before`, by the wall clock, is an earlier process's. Returns a descriptor for
 * the caller to close, or -1 if there is no map.
 */
int jit_map_open_in(int directory, int32_t pid, int64_t not_before);
