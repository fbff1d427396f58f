#include "gator-record/images/jit-map.h"

#include "gator-record/processes.h"
#include "perf/jit-map.h"
#include "util/clock.h"
#include "util/file.h"

#include <stdio.h>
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
	int32_t pid = jit_map_pid(image);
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

int jit_map_open(const struct jit_map *map)
{
	return jit_map_open_in(map->directory, map->own_pid, map->not_before);
}

void jit_map_release(struct jit_map *map)
{
	file_close(&map->directory);
}
