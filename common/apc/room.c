#include "apc/room.h"

#include "util/file.h"

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define RESERVE_FILE ".reserve"

/* On a small disk the data matters more than its names, so these get only a share of the room. */
#define OPTIONAL_MAX   (256 * KIB)
#define OPTIONAL_SHARE 12

/* For what the side file gains at the end. */
#define SIDE_FILE_MARGIN (4 * KIB)

uint64_t room_in_file(int fd, uint64_t size)
{
	uint64_t room = UINT64_MAX;
	struct statvfs disk;
	struct rlimit limit;

	/* A file system that does not count its blocks has none. */
	if (fstatvfs(fd, &disk) == 0 && disk.f_blocks)
		room = (uint64_t)disk.f_bavail * disk.f_frsize;
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
		room = MIN(room, limit.rlim_cur - MIN(limit.rlim_cur, size));
	return room;
}

static off_t needed_for(size_t side_file)
{
	return (off_t)(side_file + side_file / 2 + SIDE_FILE_MARGIN);
}

void reserve_take(struct reserve *reserve, const struct apc_output *output, size_t side_file)
{
	struct error ignored;

	reserve->fd = apc_output_open(output, RESERVE_FILE, &ignored);
	if (reserve->fd < 0)
		return;
	unlinkat(output->fd, RESERVE_FILE, 0);
	reserve->optional = MIN(room_in_file(reserve->fd, 0) / OPTIONAL_SHARE, OPTIONAL_MAX);
	reserve_grow(reserve, side_file);
}

void reserve_grow(struct reserve *reserve, size_t side_file)
{
	if (reserve->fd >= 0)
		(void)!fallocate(reserve->fd, 0, 0,
				 needed_for(side_file) + (off_t)reserve->optional);
}

void reserve_release_optional(struct reserve *reserve, size_t side_file)
{
	if (reserve->fd >= 0 && lseek(reserve->fd, 0, SEEK_END) > needed_for(side_file))
		(void)!ftruncate(reserve->fd, needed_for(side_file));
}

void reserve_release(struct reserve *reserve)
{
	file_close(&reserve->fd);
}
