/*
 * The command that is recorded. It waits between fork and exec, so that events can be attached.
 * This owns the child process and the channel to it, until command_end().
 */
#pragma once

#include "util/error.h"

#include <signal.h>
#include <sys/types.h>

struct command {
	const char *name;
	pid_t pid; /* 0 if there is none, or no longer one */
	int channel;
	bool has_ended;        /* by itself */
	int wait_status;       /* if so */
	int64_t peak_resident; /* likewise, in bytes; a reaped child's if that was more */
};

/*
 * Forks the child, and borrows argv[0] as its name. Fails if the command or the directory, which
 * may be NULL, cannot be found. command_end() is needed even after a failure.
 */
int command_prepare(struct command *command, const char *const *argv, const char *directory,
		    const sigset_t *signal_mask, struct error *error);

/* Lets the waiting child call exec. Does nothing if there is no command. */
int command_start(struct command *command, struct error *error);

/* Whether it has ended but has not been reaped, so that /proc still shows it. */
bool command_is_zombie(const struct command *command);

/* Notes the exit status once it has ended. */
bool command_is_running(struct command *command);

/* As a shell would give it; 0 unless the command ended by itself. */
int command_exit_status(const struct command *command);

/* Ends the command and its descendants if it still runs. That counts as success. */
void command_end(struct command *command);
