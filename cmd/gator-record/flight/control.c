#include "gator-record/flight/control.h"

#include "cli/cli.h"
#include "util/file.h"
#include "util/idmap.h"
#include "util/socket.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define NAME_PREFIX "gator-record-snapshot-"

/* Anyone may connect, so a flood must take turns with the rings. */
#define ACCEPTS_AT_ONCE 16

struct control {
	struct recorder *recorder;
	struct occasion_sink sink;
	int listener;
	struct idmap callers; /* descriptors that have yet to ask */
};

struct socket_name {
	char text[64];
};

static struct socket_name name_for(int32_t pid)
{
	struct socket_name name;

	snprintf(name.text, sizeof(name.text), NAME_PREFIX "%" PRId32, pid);
	return name;
}

void answer_with_path(struct answer *answer, const char *path)
{
	char *directory = *path == '/' ? NULL : getcwd(NULL, 0);

	snprintf(answer->path, sizeof(answer->path), "%s%s%s", directory ? directory : "",
		 directory && !text_equal(directory, "/") ? "/" : "", path);
	free(directory);
}

bool control_allows(uid_t user)
{
	return user == 0 || user == geteuid() || (user != (uid_t)-1 && user == apc_output_owner());
}

/* Text, so that recorder and client need not be of one release: a path, or a cause and a remedy. */
void control_answer(int client, const struct answer *answer)
{
	char *text = *answer->path
			     ? xstrdup(answer->path)
			     : xasprintf("!%s\n%s", answer->error.cause, answer->error.remedy);

	if (client >= 0)
		send(client, text, strlen(text), MSG_NOSIGNAL | MSG_DONTWAIT);
	file_close(&client);
	free(text);
}

static void on_request(void *self, int fd)
{
	struct control *control = self;
	struct occasion occasion = { .trigger = "request",
				     .time = recorder_now(control->recorder),
				     .tid = getpid(),
				     .client = fd };
	char byte;

	recorder_unwatch(control->recorder, fd);
	idmap_remove(&control->callers, fd);
	if (recv(fd, &byte, 1, 0) != 1) {
		close(fd);
		return;
	}
	snprintf(occasion.cause, sizeof(occasion.cause), "pid %d asked for it with --snapshot",
		 (int)socket_peer(fd).pid);
	control->sink.take(control->sink.context, &occasion);
}

static void admit(struct control *control, int fd)
{
	struct answer refusal = { 0 };

	if (!control_allows(socket_peer(fd).uid)) {
		error_set(&refusal.error,
			  "not allowed: only those who may read a capture may trigger one");
		error_set_remedy(&refusal.error,
				 "ask as root, or as the user who began the recording");
		control_answer(fd, &refusal);
	} else if (!file_can_be_held(fd)) {
		error_set(&refusal.error, "the recorder can open no more files");
		control_answer(fd, &refusal);
	} else {
		idmap_put(&control->callers, fd);
		recorder_watch(control->recorder, fd, POLLIN, on_request, control);
	}
}

static void on_caller(void *self, int listener)
{
	for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
		int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

		if (fd < 0)
			return;
		admit(self, fd);
	}
}

struct control *control_open(struct recorder *recorder, struct occasion_sink sink)
{
	int listener = socket_listen(name_for(getpid()).text, SOCK_SEQPACKET);

	if (listener < 0)
		return NULL;
	struct control *control = xzalloc(1, sizeof(*control));

	*control = (struct control){ .recorder = recorder, .sink = sink, .listener = listener };
	recorder_watch(recorder, listener, POLLIN, on_caller, control);
	return control;
}

void control_close(struct control *control)
{
	if (!control)
		return;
	idmap_foreach(caller, &control->callers) {
		recorder_unwatch(control->recorder, (int)caller->key);
		close((int)caller->key);
	}
	idmap_free(&control->callers);
	recorder_unwatch(control->recorder, control->listener);
	close(control->listener);
	free(control);
}

/* The kernel lists an abstract name with @ before it, and again for each connection. */
static void list_recorders(pid_list *pids)
{
	struct buffer scratch = { 0 };
	struct idmap seen = { 0 };

	if (file_read(AT_FDCWD, "/proc/net/unix", 256 * MIB, &scratch) < 0)
		scratch.size = 0;
	for (char *at = buffer_text(&scratch); (at = strstr(at, " @" NAME_PREFIX));) {
		int32_t pid = (int32_t)strtol(at + strlen(" @" NAME_PREFIX), &at, 10);

		if (idmap_number(&seen, (uint32_t)pid) == pids->count)
			vec_push(pids, pid);
	}
	idmap_free(&seen);
	buffer_free(&scratch);
}

static int await_answer(int fd, struct error *error)
{
	char text[sizeof(struct answer)], *remedy = text + 1;
	ssize_t size = recv(fd, text, sizeof(text) - 1, 0);

	/* A refusal that left our request unread comes after the news of that. */
	if (size < 0 && errno == ECONNRESET)
		size = recv(fd, text, sizeof(text) - 1, 0);
	if (size <= 0)
		return fail(error, "the recorder ended before it had written the snapshot");
	text[size] = '\0';
	if (*text != '!') {
		puts(text);
		return 0;
	}
	error_set(error, "%s", strsep(&remedy, "\n"));
	return fail_remedy(error, "%s", remedy ? remedy : "");
}

typedef VEC(int) descriptor_list;

/* Anyone may take such a name, so another user's recorder is asked only by its pid. */
static int32_t send_requests(const pid_list *pids, bool trusts_all, descriptor_list *asked)
{
	int32_t passed_over = 0;

	vec_foreach(pid, pids) {
		int fd = socket_connect(name_for(*pid).text, SOCK_SEQPACKET);

		if (fd >= 0 && !trusts_all && !control_allows(socket_peer(fd).uid)) {
			passed_over = *pid;
			file_close(&fd);
		}
		if (fd < 0)
			continue;
		send(fd, "", 1, MSG_NOSIGNAL);
		vec_push(asked, fd);
	}
	return passed_over;
}

static int fail_to_find(int32_t pid, int32_t passed_over, struct error *error)
{
	if (passed_over) {
		error_set(error, "the only flight recorder is another user's");
		return fail_remedy(error, "root may ask it with --snapshot=%" PRId32, passed_over);
	}
	if (pid)
		error_set(error, "process %" PRId32 " is not a flight recorder", pid);
	else
		error_set(error, "no flight recorder is running");
	return fail_remedy(error, "start one with gator-record --keep-last TIME");
}

int control_ask(int32_t pid, struct error *error)
{
	descriptor_list asked = { 0 };
	pid_list pids = { 0 };

	if (pid)
		vec_push(&pids, pid);
	else
		list_recorders(&pids);

	int32_t passed_over = send_requests(&pids, pid != 0, &asked);
	int result = asked.count ? 0 : fail_to_find(pid, passed_over, error);

	vec_foreach(fd, &asked) {
		struct error failure;

		if (await_answer(*fd, &failure) < 0) {
			if (result < 0)
				cli_report(error);
			*error = failure;
			result = -1;
		}
		close(*fd);
	}
	vec_free(&asked);
	vec_free(&pids);
	return result;
}
