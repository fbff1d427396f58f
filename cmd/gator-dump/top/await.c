#include "gator-dump/top/await.h"

#include "apc/follower.h"
#include "apc/presence.h"
#include "cli/cli.h"
#include "util/clock.h"

#include <unistd.h>

/* A recorder that was started just before us takes a moment to make its capture. */
#define PATIENCE_NS (3 * NS_PER_SEC)

/* With --force, it takes rather less to move the old one out of the way. */
#define REPLACEMENT_US 300000

#define PAUSE_US 50000

static bool has_writer(const char *path)
{
	struct writer_watch watch;

	writer_watch_open(&watch, path);

	bool is_present = writer_watch_ask(&watch) == WRITER_PRESENT;

	writer_watch_close(&watch);
	return is_present;
}

static bool will_be_ready(const char *path, struct writer_watch *watch)
{
	return !apc_is_ready(path) && writer_watch_expects_more(watch);
}

void await_capture(const char *path)
{
	int64_t deadline = clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;
	struct writer_watch watch;

	if (!has_writer(path))
		usleep(REPLACEMENT_US);
	while (!apc_is_ready(path) && clock_ns(CLOCK_MONOTONIC) < deadline)
		usleep(PAUSE_US);
	writer_watch_open(&watch, path);
	if (will_be_ready(path, &watch))
		cli_note(
			"waiting for the recorder to describe %s, which gatord may do only at the end",
			path);
	while (will_be_ready(path, &watch))
		usleep(PAUSE_US);
	writer_watch_close(&watch);
}
