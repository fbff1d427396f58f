#include "gator-dump/sweeper.h"

#include "cli/cli.h"
#include "util/file.h"
#include "util/signals.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPEN_DIRECTORIES_MAX 8

struct sweeper {
	pid_t pid;
	int line; /* the child acts when this is shut or closed */
	struct sweeper *next;
};

/* A signal handler reads this, so it changes only while signals are blocked. */
static struct sweeper *waiting;

static sigset_t block_signals(void)
{
	sigset_t all, old;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	return old;
}

/* A later child has a copy of the descriptor, so closing it would not be heard. */
static void sweep(const struct sweeper *sweeper)
{
	shutdown(sweeper->line, SHUT_WR);
	waitpid(sweeper->pid, NULL, 0);
}

static void sweep_all(void)
{
	for (const struct sweeper *sweeper = waiting; sweeper; sweeper = sweeper->next)
		sweep(sweeper);
}

static void die_of_signal(int number)
{
	sweep_all();
	signal(number, SIG_DFL);
	raise(number);

	/* A container's first process does not die of its own signals. */
	_exit(SHELL_SIGNAL_BASE + number);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	remove(path);
	return 0;
}

/* Its own session and name spare it from what is aimed at the job, or at every gator-dump. */
static _Noreturn void run_child(const char *path, int line)
{
	char nothing;

	setsid();
	prctl(PR_SET_NAME, "gator-sweeper");
	(void)!read(line, &nothing, 1);
	nftw(path, remove_entry, OPEN_DIRECTORIES_MAX, FTW_DEPTH | FTW_PHYS);
	_exit(EXIT_SUCCESS);
}

static struct sweeper *add_sweeper(const char *path)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return NULL;
	pid_t pid = fork();

	if (pid <= 0)
		file_close(&ends[0]);
	if (pid == 0)
		run_child(path, ends[1]);
	file_close(&ends[1]);
	if (pid < 0)
		return NULL;
	struct sweeper *sweeper = xzalloc(1, sizeof(*sweeper));

	*sweeper = (struct sweeper){ .pid = pid, .line = ends[0], .next = waiting };
	waiting = sweeper;
	return sweeper;
}

struct sweeper *sweeper_start(const char *path)
{
	static bool is_watching;
	sigset_t old = block_signals();
	struct sweeper *sweeper = add_sweeper(path);
	int cause = errno;

	if (!sweeper)
		remove(path);
	if (!is_watching) {
		atexit(sweep_all);
		cli_catch_stop_signals(die_of_signal);
	}
	is_watching = true;
	sigprocmask(SIG_SETMASK, &old, NULL);
	errno = cause;
	return sweeper;
}

void sweeper_finish(struct sweeper *sweeper)
{
	if (!sweeper)
		return;
	sigset_t old = block_signals();
	struct sweeper **link = &waiting;

	while (*link != sweeper)
		link = &(*link)->next;
	*link = sweeper->next;
	sweep(sweeper);
	close(sweeper->line);
	free(sweeper);
	sigprocmask(SIG_SETMASK, &old, NULL);
}
