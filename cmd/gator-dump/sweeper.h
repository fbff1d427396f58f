/*
 * A sweeper removes a temporary file or tree however the program ends. It is a child that waits for
 * its parent to finish with the path or to die, so that even SIGKILL and a crash leave nothing.
 */
#pragma once

struct sweeper;

/* On failure it removes the path at once, and returns NULL with errno set. */
struct sweeper *sweeper_start(const char *path);

/* Returns once the path is gone. Accepts NULL. An exit or a stop signal does this for them all. */
void sweeper_finish(struct sweeper *sweeper);
