/* The recorder copies a JIT runtime's map only at the end. Until then, it may be had from /tmp. */
#include "gator-dump/symbols/locate.h"
#include "machine/sysfs.h"
#include "perf/jit-map.h"
#include "util/clock.h"
#include "util/file.h"

#include <string.h>
#include <unistd.h>

/* Of /proc/PID/stat, counting from the one after the name. */
#define START_TIME_FIELD 20

/* File times are coarse, on some file systems to the second. */
#define CLOCK_SLACK_NS (2 * NS_PER_SEC)

/* By the wall clock, or -1 if there is no such process. */
static int64_t start_time(int32_t pid)
{
	struct buffer scratch = { 0 };
	const char *line = machine_read(&scratch, "/proc/%" PRId32 "/stat", pid);
	const char *field = line ? strrchr(line, ')') : NULL;
	int64_t start = -1;

	for (int i = 0; field && i < START_TIME_FIELD; i++)
		field = strchr(field + 1, ' ');
	if (field)
		start = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME) +
			strtoll(field, NULL, 10) * (NS_PER_SEC / sysconf(_SC_CLK_TCK));
	buffer_free(&scratch);
	return start;
}

/* A map that is older than the process is an earlier one's. Returns a descriptor, or -1. */
static int open_map(const struct locator *locator, const char *target_path)
{
	if (!locator->same_boot || locator->source->capture->facts.complete)
		return -1;
	int32_t pid = jit_map_pid(target_path);
	int64_t start = start_time(pid);
	int directory = start < 0 ? -1 : open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	int fd = directory < 0 ? -1 : jit_map_open_in(directory, pid, start - CLOCK_SLACK_NS);

	file_close(&directory);
	return fd;
}

int64_t locator_live_map_size(const struct locator *locator, const char *target_path)
{
	int fd = open_map(locator, target_path);
	struct stat status;
	int64_t size = fd >= 0 && fstat(fd, &status) == 0 ? status.st_size : -1;

	file_close(&fd);
	return size;
}

bool locator_read_live_map(const struct locator *locator, const char *target_path,
			   struct buffer *text)
{
	int fd = open_map(locator, target_path);
	bool is_read = fd >= 0 && file_read_fd(fd, JIT_MAP_MAX, text) == 0;

	file_close(&fd);
	if (!is_read)
		return false;

	/* The last line may be half written. */
	while (text->size && text->data[text->size - 1] != '\n')
		text->size--;
	buffer_text(text);
	return true;
}
