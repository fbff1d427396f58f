/*
 * Reading /proc and /sys. If GATOR_MACHINE_ROOT names a directory, paths are taken inside it,
 * which lets a board's saved files stand in for this machine's.
 */
#pragma once

#include "util/buffer.h"
#include "util/pool.h"
#include "util/vec.h"

#define MACHINE_FILE_MAX (64 * MIB)

/* False if saved files stand in. */
bool machine_is_this_one(void);

/* Returns the path under that directory, in `pool`, for a caller that opens the file itself. */
const char *machine_path(struct pool *pool, const char *path);

/* The text of a file without trailing space, in `scratch`, or NULL with errno set. */
char *machine_read(struct buffer *scratch, const char *format, ...) PRINTF_LIKE(2, 3);

bool machine_read_integer(int64_t *value, const char *format, ...) PRINTF_LIKE(2, 3);
bool machine_has(const char *format, ...) PRINTF_LIKE(1, 2);

/*
 * Appends the paths that match a shell pattern, with numbers in their natural order. They are kept
 * in `pool`, and do not include GATOR_MACHINE_ROOT.
 */
void machine_glob(string_list *paths, struct pool *pool, const char *format, ...) PRINTF_LIKE(3, 4);

/* In lines like "Key: 123" or "key 123", the number after `key`. */
bool find_keyed_number(const char *text, const char *key, int64_t *value);
