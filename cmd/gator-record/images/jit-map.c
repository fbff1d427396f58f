#include "gator-record/images/jit-map.h"

#include "capture/images.h"
#include "gator-record/processes.h"
#include "util/clock.h"
#include "util/file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* File times are coarse, on some file systems to the second. */
#define CLOCK_SLACK_NS (2 * NS_PER_SEC)

static int64_t start_time(int32_t pid)
{
	struct task_status status;

	if (!task_read_status(pid, pid, &status))
		return 0;
	return clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME) +
	       (int64_t)status.start_ticks * clock_tick_ns();
}

struct jit_map jit_map_find(const char *image)
{
	int32_t pid = (int32_t)strtol(image + strlen(JIT_MAP_PREFIX), NULL, 10);
	struct jit_map map = { .own_pid = process_own_pid(pid),
			       .not_before = start_time(pid) - CLOCK_SLACK_NS };
	char path[64];

	/* A link there would be followed from our root, and not from its own. */
	snprintf(path, sizeof(path), "/proc/%" PRId32 "/root/tmp", process_live_thread(pid));
	map.directory = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (map.directory < 0 && map.own_pid == pid)
		map.directory = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (map.directory >= 0 && !file_can_be_held(map.directory))
		file_close(&map.directory);
	return map;
}

/* Anyone can put a link in /tmp, and root must not copy a secret for them. */
static bool is_plain_file(const struct stat *status)
{
	return S_ISREG(status->st_mode) && status->st_nlink == 1;
}

int jit_map_open(const struct jit_map *map)
{
	struct stat status;
	char name[32];

	snprintf(name, sizeof(name), "perf-%" PRId32 ".map", map->own_pid);
	if (fstatat(map->directory, name, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
	    !is_plain_file(&status))
		return -1;
	int fd = openat(map->directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0 && (fstat(fd, &status) < 0 || !is_plain_file(&status) ||
			file_modified_ns(&status) < map->not_before))
		file_close(&fd);
	return fd;
}

void jit_map_release(struct jit_map *map)
{
	file_close(&map->directory);
}
