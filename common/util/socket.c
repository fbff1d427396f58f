#include "util/socket.h"

#include "util/file.h"

#include <string.h>
#include <sys/time.h>
#include <sys/un.h>

#define SEND_TIMEOUT_SECONDS 2

/* An abstract name starts with a NUL, and its length is part of it. */
static socklen_t abstract_address(struct sockaddr_un *address, const char *name)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	memcpy(address->sun_path + 1, name, strlen(name));
	return offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name);
}

int socket_listen(const char *name, int type)
{
	struct sockaddr_un address;
	socklen_t size = abstract_address(&address, name);
	int fd = socket(AF_UNIX, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (fd >= 0 &&
	    (bind(fd, (struct sockaddr *)&address, size) < 0 || listen(fd, SOMAXCONN) < 0))
		file_close(&fd);
	return fd;
}

int socket_connect(const char *name, int type)
{
	struct timeval patience = { .tv_sec = SEND_TIMEOUT_SECONDS };
	struct sockaddr_un address;
	socklen_t size = abstract_address(&address, name);
	int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);

	if (fd >= 0 && (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience)) < 0 ||
			connect(fd, (struct sockaddr *)&address, size) < 0))
		file_close(&fd);
	return fd;
}

struct ucred socket_peer(int fd)
{
	struct ucred peer = { .uid = (uid_t)-1, .gid = (gid_t)-1 };
	socklen_t size = sizeof(peer);

	getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	return peer;
}
