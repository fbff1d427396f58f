/* Whether anyone is still writing a capture. Asking changes nothing, and never waits. */
#pragma once

#include "util/base.h"

enum presence {
	WRITER_PRESENT, /* even if it is stopped */
	WRITER_GONE,    /* it held the lock, and has let go */
	WRITER_SILENT,  /* none is seen, and nothing has been written for SILENCE_NS */
	WRITER_UNSEEN,  /* none is seen, but it is too early to say */
};

/* A recorder that streams writes twice a second. This allows for a slow disk or network. */
#define SILENCE_NS (5 * NS_PER_SEC)

/* A watch owns its path and its descriptor. */
struct writer_watch {
	char *data_path;
	int directory;
	bool is_remote, was_locked;
	int64_t size, grown_at; /* of the data, and by the monotonic clock */
};

/* A directory that cannot be opened has no writer that can be seen. */
void writer_watch_open(struct writer_watch *watch, const char *path);
void writer_watch_close(struct writer_watch *watch);

enum presence writer_watch_ask(struct writer_watch *watch);

/* Whether a writer is present, or there is data and it is too early to say that none is. */
bool writer_watch_expects_more(struct writer_watch *watch);

/* For how long the data had not grown, as far as the asking has shown. */
int64_t writer_watch_silence(const struct writer_watch *watch);
