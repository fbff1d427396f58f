#include "machine/tracefs.h"

#include "util/debug.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <mntent.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>

#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

/* From the table of mounts, because merely looking under debugfs would mount it there. */
static int open_mounted(void)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	int fd = -1;

	for (struct mntent *entry; table && fd < 0 && (entry = getmntent(table));)
		if (text_equal(entry->mnt_type, "tracefs"))
			fd = debug_opened(open(entry->mnt_dir, DIRECTORY_FLAGS), entry->mnt_dir);
	if (table)
		endmntent(table);
	return fd;
}

/* The namespace ends with this thread, and the descriptor keeps the file system alive. */
static void *mount_privately(void *result)
{
	const char *place = "/proc";
	int fd = -1;

	if (unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
	    mount("tracefs", place, "tracefs", 0, NULL) == 0)
		fd = open(place, DIRECTORY_FLAGS);
	*(int *)result = fd < 0 ? -errno : fd;
	return NULL;
}

int tracefs_open(void)
{
	int fd = open_mounted();
	pthread_t thread;

	if (fd >= 0)
		return fd;
	fd = -EAGAIN;
	if (pthread_create(&thread, NULL, mount_privately, &fd) == 0)
		pthread_join(thread, NULL);
	errno = fd < 0 ? -fd : 0;
	return debug_opened(MAX(fd, -1), "a private mount of tracefs");
}

int tracefs_read_format(int tracefs, const char *tracepoint, struct buffer *format)
{
	char *path = xasprintf("events/%s/format", tracepoint), *colon = strchr(path, ':');

	if (colon)
		*colon = '/';
	int result = file_read(tracefs, path, MIB, format);

	free(path);
	return result;
}
