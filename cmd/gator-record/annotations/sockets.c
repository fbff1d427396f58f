#include "gator-record/annotations/sockets.h"

#include "apc/annotation.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/socket.h"

#include <errno.h>
#include <unistd.h>

int annotation_send_marker(const char *text, struct error *error)
{
	struct buffer stream = { 0 };

	annotation_add_greeting(&stream,
				(struct annotation_client){ .tid = getppid(), .pid = getppid() });
	annotation_add_marker(&stream, clock_ns(CAPTURE_CLOCK), text);

	int fd = socket_connect(THREAD_SOCKET, SOCK_STREAM);
	bool sent =
		fd >= 0 && send(fd, stream.data, stream.size, MSG_NOSIGNAL) == (ssize_t)stream.size;

	if (!sent && errno == ECONNREFUSED) {
		error_set(error, "no capture is taking annotations");
		error_set_remedy(error, "start gator-record first");
	} else if (!sent) {
		error_set(error, "cannot send the marker: %m");
	}
	file_close(&fd);
	buffer_free(&stream);
	return sent ? 0 : -1;
}
