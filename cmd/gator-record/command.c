#include "gator-record/command.h"

#include "gator-record/processes.h"
#include "util/file.h"
#include "util/signals.h"
#include "util/text.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long the command has between SIGTERM and SIGKILL. */
#define GRACE_MS 2000

static int check_program(const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0 || access(path, X_OK) < 0)
		return errno;
	return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

/*
 * Searches as execvp() would, but before the counters start, which would take each failed exec for
 * the command's. Returns 0 or an errno, and changes `found` only if the name is not a path.
 */
static int find_program(const char *name, const char **found)
{
	const char *search = getenv("PATH");

	if (strchr(name, '/'))
		return check_program(name);
	for (const char *at = search ? search : "/bin:/usr/bin";; at++) {
		int length = (int)strcspn(at, ":");
		char *path = xasprintf("%.*s%s/%s", length, at, length ? "" : ".", name);

		if (check_program(path) == 0) {
			*found = path;
			return 0;
		}
		free(path);
		at += length;
		if (!*at)
			return ENOENT;
	}
}

/* The child answers each step with an errno; a negative one is about the directory. */
static void answer(int channel, int cause)
{
	if (write(channel, &cause, sizeof(cause)) < 0 || cause)
		_exit(127);
}

static _Noreturn void run_child(int channel, const char *const *argv, const char *directory,
				const sigset_t *signal_mask)
{
	const char *program = argv[0];
	char go;

	answer(channel,
	       directory && chdir(directory) < 0 ? -errno : find_program(argv[0], &program));
	sigprocmask(SIG_SETMASK, signal_mask, NULL);
	if (read(channel, &go, 1) == 1) {
		/* If that one will not run, as when its interpreter is gone, a later one may. */
		execv(program, (char *const *)argv);
		execvp(argv[0], (char *const *)argv);
		answer(channel, errno);
	}
	_exit(127);
}

static int hear_answer(const struct command *command)
{
	int cause = 0;

	return read(command->channel, &cause, sizeof(cause)) == sizeof(cause) ? cause : 0;
}

static int fail_to_run(const struct command *command, int cause, struct error *error)
{
	error_set(error, "cannot run %s: %s", command->name,
		  cause == ENOENT && !strchr(command->name, '/') ? "command not found"
								 : strerror(cause));
	if (!strchr(command->name, '/') && access(command->name, X_OK) == 0)
		return fail_remedy(error, "write ./%s for a program in this directory",
				   command->name);
	return fail_remedy(error, "check the command's name, its permissions and any #! line");
}

int command_prepare(struct command *command, const char *const *argv, const char *directory,
		    const sigset_t *signal_mask, struct error *error)
{
	int ends[2];

	command->name = argv[0];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return fail(error, "cannot start %s: %m", argv[0]);
	pid_t pid = fork();

	if (pid == 0) {
		close(ends[0]);
		run_child(ends[1], argv, directory, signal_mask);
	}
	file_close(&ends[1]);
	command->channel = ends[0];
	if (pid < 0)
		return fail(error, "cannot start %s: %m", argv[0]);
	command->pid = pid;

	int cause = hear_answer(command);

	if (cause < 0)
		return fail(error, "cannot run in %s: %s", directory, strerror(-cause));
	return cause ? fail_to_run(command, cause, error) : 0;
}

int command_start(struct command *command, struct error *error)
{
	if (!command->pid)
		return 0;
	int cause = write(command->channel, "", 1) == 1 ? hear_answer(command) : errno;

	file_close(&command->channel);
	return cause ? fail_to_run(command, cause, error) : 0;
}

bool command_is_zombie(const struct command *command)
{
	siginfo_t ending = { 0 };

	return command->pid &&
	       waitid(P_PID, command->pid, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
	       ending.si_pid;
}

bool command_is_running(struct command *command)
{
	struct rusage usage;

	if (command->pid &&
	    wait4(command->pid, &command->wait_status, WNOHANG, &usage) == command->pid) {
		command->pid = 0;
		command->has_ended = true;
		command->peak_resident = (int64_t)usage.ru_maxrss * KIB;
	}
	return command->pid != 0;
}

int command_exit_status(const struct command *command)
{
	int status = command->wait_status;

	if (!command->has_ended)
		return 0;
	return WIFEXITED(status) ? WEXITSTATUS(status) : SHELL_SIGNAL_BASE + WTERMSIG(status);
}

static bool any_is_alive(const pid_list *pids)
{
	vec_foreach(pid, pids)
		if (process_is_alive(*pid))
			return true;
	return false;
}

static void kill_survivors(const pid_list *pids)
{
	vec_foreach(pid, pids)
		if (process_is_alive(*pid))
			kill(*pid, SIGKILL);
}

void command_end(struct command *command)
{
	pid_list family = { 0 };

	file_close(&command->channel);
	if (!command->pid)
		return;
	vec_push(&family, command->pid);
	processes_add_descendants(&family, 0);
	vec_foreach(pid, &family)
		kill(*pid, SIGTERM);
	for (int waited = 0;
	     waited < GRACE_MS && (command_is_running(command) || any_is_alive(&family)); waited++)
		usleep(1000);
	kill_survivors(&family);
	if (command->pid) {
		kill(command->pid, SIGKILL);
		waitpid(command->pid, NULL, 0);
	}
	command->pid = 0;
	command->has_ended = false;
	vec_free(&family);
}
