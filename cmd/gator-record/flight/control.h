/*
 * How --snapshot reaches a flight recorder: a socket with an abstract name, which leaves nothing on
 * any disk. A request is one byte, and its answer one packet.
 */
#pragma once

#include "gator-record/flight/occasion.h"
#include "gator-record/recorder.h"

#define PATH_SIZE 4096

/* What came of a snapshot. Without a path, the error says why there is none. */
struct answer {
	char path[PATH_SIZE];
	struct error error;
};

/* Makes the path absolute, since whoever asked may be in another directory. */
void answer_with_path(struct answer *answer, const char *path);

/* Whether a user could read the captures that this process writes. */
bool control_allows(uid_t user);

/*
 * Listens, and gives each request to the sink, which must answer its client. It borrows the
 * recorder and the sink's context. Returns NULL, with errno set, if it cannot.
 */
struct control *control_open(struct recorder *recorder, struct occasion_sink sink);
/* Accepts NULL. */
void control_close(struct control *control);

/* Closes the client, unless it is -1. */
void control_answer(int client, const struct answer *answer);

/* Asks the recorder of this pid, or with 0 each of ours and root's, and prints the paths. */
int control_ask(int32_t pid, struct error *error);
