#include "perf/jit-map.h"

#include "capture/images.h"
#include "util/file.h"

#include <stdio.h>
#include <string.h>

int32_t jit_map_pid(const char *image)
{
	return (int32_t)strtol(image + strlen(JIT_MAP_PREFIX), NULL, 10);
}

/* Anyone can put a link in /tmp, and root must not copy a secret for them. */
static bool is_plain_file(const struct stat *status)
{
	return S_ISREG(status->st_mode) && status->st_nlink == 1;
}

int jit_map_open_in(int directory, int32_t pid, int64_t not_before)
{
	struct stat status;
	char name[32];

	snprintf(name, sizeof(name), "perf-%" PRId32 ".map", pid);
	if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) < 0 || !is_plain_file(&status))
		return -1;
	int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0 && (fstat(fd, &status) < 0 || !is_plain_file(&status) ||
			file_modified_ns(&status) < not_before))
		file_close(&fd);
	return fd;
}
