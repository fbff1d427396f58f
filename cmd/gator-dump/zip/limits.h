/* What a zip may hold. They bound the time and the room that a small file can cost its reader. */
#pragma once

#include "util/error.h"

#define ZIP_ENTRIES_MAX 100000
#define ZIP_NAME_MAX    1024

/* Fails unless a zip of `size` bytes may have so many entries, which unpack to `unpacked` bytes. */
int zip_check_limits(const char *name, int64_t size, size_t entries, int64_t unpacked,
		     struct error *error);
