/* Accepts annotating programs, and stores what they send. Nothing here ever waits for one. */
#include "gator-record/annotations/sieve.h"
#include "gator-record/annotations/sockets.h"
#include "gator-record/flight/flight.h"
#include "util/file.h"
#include "util/idmap.h"
#include "util/socket.h"
#include "util/text.h"

#include <errno.h>
#include <unistd.h>

#define CONNECTIONS_MAX 2048

/* Small, so that a flood takes turns with the rings. */
#define READ_SIZE       (16 * KIB)
#define ACCEPTS_AT_ONCE 64
#define LAST_READS_MAX  (ALLOWANCE / READ_SIZE)

/* What all clients together may send when streaming; otherwise, a share of the buffer. */
#define ALLOWANCE            (32 * MIB)
#define ALLOWANCE_PER_SECOND (256 * KIB)
#define BUFFER_SHARE         4

/* Arm's client sends what it has every 100 ms. */
#define LINGER_MS 120

struct connection {
	int fd;
	bool is_process; /* only tells a program that a capture is running */
	int32_t source;  /* -1 until something is stored */
	uint64_t received;
	struct sieve sieve;
	struct flight_client flight; /* in place of the source, for a flight recorder */
};

struct annotating {
	struct recorder *recorder;
	int thread_listener, process_listener;
	struct idmap connections; /* by descriptor */
	struct buffer accepted;
	uint64_t received;
	size_t rubbish, floods, refused, oversized;
};

static void drop(struct annotating *annotating, struct connection *connection)
{
	annotating->oversized += connection->sieve.oversized;
	recorder_unwatch(annotating->recorder, connection->fd);
	idmap_remove(&annotating->connections, connection->fd);
	file_close(&connection->fd);
	buffer_free(&connection->sieve.pending);
	free(connection);
}

/* An empty stream says that the client has gone. Returns false if it has sent too much. */
static bool pass_on(const struct recorder *recorder, struct connection *connection,
		    struct slice stream)
{
	if (recorder->flight)
		return flight_take_annotations(recorder->flight, &connection->flight, stream);
	if (stream.size && connection->source < 0)
		connection->source = apc_writer_new_client(recorder->writer);
	if (connection->source >= 0)
		apc_write_external(recorder->writer, connection->source, stream);
	return true;
}

static void hang_up(struct annotating *annotating, struct connection *connection)
{
	pass_on(annotating->recorder, connection, (struct slice){ 0 });
	drop(annotating, connection);
}

/* One client may have as much as it leaves for the others. A flight recorder has its own rule. */
static bool is_flooding(const struct annotating *annotating, const struct connection *connection)
{
	const struct recorder *recorder = annotating->recorder;
	uint64_t allowed = settings_buffer_size(&recorder->capture.settings) / BUFFER_SHARE;

	if (!allowed)
		allowed = ALLOWANCE +
			  ALLOWANCE_PER_SECOND * (uint64_t)(recorder_now(recorder) / NS_PER_SEC);
	return !recorder->flight && annotating->received + connection->received > allowed;
}

static bool store(struct annotating *annotating, struct connection *connection)
{
	struct buffer *accepted = &annotating->accepted;

	accepted->size = 0;
	sieve_filter(&connection->sieve, accepted);
	return !accepted->size ||
	       pass_on(annotating->recorder, connection,
		       (struct slice){ .data = accepted->data, .size = accepted->size });
}

/* Returns whether the connection is still open, and may have more. */
static bool receive(struct annotating *annotating, struct connection *connection)
{
	char bytes[READ_SIZE];
	ssize_t size = read(connection->fd, bytes, sizeof(bytes));

	if (size < 0 && errno == EAGAIN)
		return false;
	if (size > 0 && !connection->is_process) {
		connection->received += size;
		annotating->received += size;
		buffer_add(&connection->sieve.pending, bytes, size);
		if (is_flooding(annotating, connection) || !store(annotating, connection))
			annotating->floods++;
		else if (connection->sieve.is_rubbish)
			annotating->rubbish++;
		else
			return true;
	}
	hang_up(annotating, connection);
	return false;
}

static void on_data(void *self, int fd)
{
	struct annotating *annotating = self;

	receive(annotating, idmap_get(&annotating->connections, fd));
}

static void admit(struct annotating *annotating, int fd, bool is_process)
{
	if (annotating->connections.count >= CONNECTIONS_MAX || !file_can_be_held(fd)) {
		annotating->refused++;
		close(fd);
		return;
	}
	struct connection *connection = xzalloc(1, sizeof(*connection));

	*connection = (struct connection){
		.fd = fd, .is_process = is_process, .source = -1, .flight.peer = socket_peer(fd)
	};
	idmap_put(&annotating->connections, fd)->pointer = connection;
	recorder_watch(annotating->recorder, fd, POLLIN, on_data, annotating);

	/* One byte tells a program that has been waiting to begin. */
	if (is_process)
		send(fd, "", 1, MSG_NOSIGNAL);
}

/* Returns whether there may be more. */
static bool accept_one(struct annotating *annotating, int listener)
{
	int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	if (fd >= 0) {
		admit(annotating, fd, listener == annotating->process_listener);
	} else if (errno == EMFILE || errno == ENFILE) {
		/* The listener would stay ready, and keep us spinning. */
		recorder_unwatch(annotating->recorder, listener);
		annotating->refused++;
	}
	return fd >= 0;
}

static void on_caller(void *self, int listener)
{
	for (int i = 0; i < ACCEPTS_AT_ONCE && accept_one(self, listener); i++)
		continue;
}

/* A flight recorder lets a client that it trusts send without end, so this has a limit. */
static void drain(struct annotating *annotating)
{
	VEC(struct connection *) open = { 0 };

	for (int i = 0; i < SOMAXCONN && accept_one(annotating, annotating->thread_listener); i++)
		continue;
	idmap_foreach(slot, &annotating->connections)
		vec_push(&open, slot->pointer);
	vec_foreach(connection, &open)
		for (size_t i = 0; i < LAST_READS_MAX && receive(annotating, *connection); i++)
			continue;
	vec_free(&open);
}

static void report(struct recorder *recorder, size_t count, const char *what)
{
	if (count)
		recorder_warn(recorder, DOUBT_ANNOTATIONS, NULL, "%s: %zu", what, count);
}

static void drop_all(struct annotating *annotating)
{
	VEC(struct connection *) open = { 0 };

	idmap_foreach(slot, &annotating->connections)
		vec_push(&open, slot->pointer);
	vec_foreach(connection, &open)
		drop(annotating, *connection);
	vec_free(&open);
	file_close(&annotating->thread_listener);
	file_close(&annotating->process_listener);
}

/* After the last tick, so that lingering does not lengthen the capture. */
static void take_the_rest(void *self)
{
	struct annotating *annotating = self;

	drain(annotating);
	if (annotating->connections.count) {
		poll(NULL, 0, LINGER_MS);
		drain(annotating);
	}
	drop_all(annotating);
}

static void judge(void *self)
{
	const struct annotating *annotating = self;
	struct recorder *recorder = annotating->recorder;

	report(recorder, annotating->rubbish,
	       "annotation clients cut off for sending something else");
	report(recorder, annotating->floods, "annotation clients cut off for sending too much");
	report(recorder, annotating->refused, "annotation clients turned away for being too many");
	report(recorder, annotating->oversized, "annotations left out for being over 2 MiB");
}

static void close_source(void *self)
{
	struct annotating *annotating = self;

	drop_all(annotating);
	idmap_free(&annotating->connections);
	buffer_free(&annotating->accepted);
	free(annotating);
}

int annotation_source_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .drain = take_the_rest,
							     .judge = judge,
							     .close = close_source };

	(void)error;
	if (recorder->options.ignores_annotations)
		return 0;
	struct annotating *annotating = xzalloc(1, sizeof(*annotating));

	*annotating =
		(struct annotating){ .recorder = recorder,
				     .thread_listener = socket_listen(THREAD_SOCKET, SOCK_STREAM),
				     .process_listener = -1 };
	if (annotating->thread_listener >= 0)
		annotating->process_listener = socket_listen(PROCESS_SOCKET, SOCK_STREAM);
	if (annotating->process_listener < 0) {
		recorder_warn(
			recorder, DOUBT_ANNOTATIONS, NULL, "recording without annotations: %s",
			errno == EADDRINUSE ? "another recorder is taking them" : strerror(errno));
		close_source(annotating);
		return 0;
	}
	recorder_watch(recorder, annotating->thread_listener, POLLIN, on_caller, annotating);
	recorder_watch(recorder, annotating->process_listener, POLLIN, on_caller, annotating);
	recorder_add_source(recorder, &operations, annotating);
	recorder->takes_annotations = true;
	return 0;
}
