#include "apc/presence.h"

#include "apc/protocol.h"
#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/vfs.h>

/* There, the files' times are by another clock, and their writers are another kernel's. */
static bool is_remote(int fd)
{
	enum { NFS = 0x6969, NINE_P = 0x01021997, FUSE = 0x65735546, CEPH = 0x00c36400 };
	static const uint32_t cifs = 0xff534d42, smb2 = 0xfe534d42;
	struct statfs system;

	if (fstatfs(fd, &system) < 0)
		return false;
	uint32_t type = (uint32_t)system.f_type;

	return type == NFS || type == NINE_P || type == FUSE || type == CEPH || type == cifs ||
	       type == smb2;
}

void writer_watch_open(struct writer_watch *watch, const char *path)
{
	struct stat status;

	*watch = (struct writer_watch){ .data_path = xasprintf("%s/" APC_DATA_FILE, path),
					.directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
					.grown_at = clock_ns(CLOCK_MONOTONIC) };
	watch->is_remote = is_remote(watch->directory);
	if (stat(watch->data_path, &status) < 0)
		return;
	watch->size = status.st_size;
	if (!watch->is_remote && status.st_mtime < time(NULL) - SILENCE_NS / NS_PER_SEC)
		watch->grown_at -= SILENCE_NS;
}

void writer_watch_close(struct writer_watch *watch)
{
	file_close(&watch->directory);
	free(watch->data_path);
}

static bool is_locked(int directory)
{
	if (flock(directory, LOCK_SH | LOCK_NB) < 0)
		return errno == EWOULDBLOCK;
	flock(directory, LOCK_UN);
	return false;
}

/*
 * For writers that take no lock: the kernel refuses a lease on a file that is open for writing. If
 * one opens it in the instant that we have the lease, we get a signal, which must be a harmless
 * one.
 */
static bool is_open_for_writing(const char *path)
{
	int fd = file_open_regular(AT_FDCWD, path);
	bool is_refused = fd >= 0 && fcntl(fd, F_SETSIG, SIGURG) == 0 &&
			  fcntl(fd, F_SETLEASE, F_RDLCK) < 0 && errno == EAGAIN;

	file_close(&fd);
	return is_refused;
}

int64_t writer_watch_silence(const struct writer_watch *watch)
{
	return clock_ns(CLOCK_MONOTONIC) - watch->grown_at;
}

enum presence writer_watch_ask(struct writer_watch *watch)
{
	struct stat status;

	if (stat(watch->data_path, &status) == 0 && status.st_size != watch->size) {
		watch->size = status.st_size;
		watch->grown_at = clock_ns(CLOCK_MONOTONIC);
	}
	if (is_locked(watch->directory)) {
		watch->was_locked = true;
		return WRITER_PRESENT;
	}
	if (watch->was_locked)
		return WRITER_GONE;
	if (writer_watch_silence(watch) < SILENCE_NS)
		return WRITER_UNSEEN;
	return !watch->is_remote && is_open_for_writing(watch->data_path) ? WRITER_PRESENT
									  : WRITER_SILENT;
}

bool writer_watch_expects_more(struct writer_watch *watch)
{
	enum presence presence = writer_watch_ask(watch);

	return presence == WRITER_PRESENT || (presence == WRITER_UNSEEN && watch->size);
}
