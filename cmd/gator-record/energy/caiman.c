#include "gator-record/energy/caiman.h"

#include "util/file.h"

#include <errno.h>
#include <grp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_MS 3000

static void list_arguments(string_list *words, const struct energy_settings *settings,
			   const char *folder, struct pool *pool)
{
	vec_push(words, settings->command_path && *settings->command_path ? settings->command_path
									  : "caiman");
	vec_push(words, "--daq");
	vec_push(words, "-l");
	if (settings->device && *settings->device) {
		vec_push(words, "-d");
		vec_push(words, settings->device);
	}
	for (int channel = 0; channel < ENERGY_CHANNELS_MAX; channel++) {
		if (!settings->milliohms[channel])
			continue;
		vec_push(words, "-r");
		vec_push(words,
			 pool_printf(pool, "%d:%" PRId32, channel, settings->milliohms[channel]));
	}
	vec_push(words, pool_printf(pool, "%s%s/", *folder == '/' ? "" : "./", folder));
	vec_push(words, NULL);
}

static bool become_owner(const struct apc_output *folder)
{
	return folder->owner == (uid_t)-1 ||
	       (setgroups(0, NULL) == 0 &&
		(folder->group == (gid_t)-1 || setgid(folder->group) == 0) &&
		setuid(folder->owner) == 0);
}

/* In a group of its own, so that Ctrl-C reaches it only once: a second SIGINT loses its data. */
static _Noreturn void run_child(const char *const *words, const struct apc_output *folder,
				int report)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	sigset_t none;

	setpgid(0, 0);
	signal(SIGINT, SIG_DFL);
	signal(SIGTTOU, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
	if (become_owner(folder) && prctl(PR_SET_PDEATHSIG, SIGINT) == 0)
		execvp(words[0], (char *const *)words);
	(void)!write(report, &errno, sizeof(errno));
	_exit(127);
}

/* Returns 0, or why the program could not be run. */
static int spawn(struct caiman *caiman, const char *const *words, const struct apc_output *folder)
{
	int ends[2], cause = 0;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return errno;
	pid_t pid = fork();

	if (pid == 0)
		run_child(words, folder, ends[1]);
	if (pid < 0)
		cause = errno;
	caiman->pid = MAX(pid, 0);
	close(ends[1]);
	(void)!read(ends[0], &cause, sizeof(cause));
	close(ends[0]);
	return cause;
}

int caiman_start(struct caiman *caiman, const struct energy_settings *settings,
		 const struct apc_output *folder, struct error *error)
{
	string_list words = { 0 };
	struct pool pool = { 0 };

	list_arguments(&words, settings, folder->path, &pool);

	int cause = spawn(caiman, words.items, folder);

	if (cause) {
		error_set(error, "ni-daq needs Arm's caiman, and %s cannot be run: %s",
			  words.items[0], strerror(cause));
		error_set_remedy(
			error,
			"put a caiman built with DAQ support on PATH, or name it with --energy-command");
	}
	vec_free(&words);
	pool_free(&pool);
	return cause ? -1 : 0;
}

bool caiman_is_running(struct caiman *caiman)
{
	if (caiman->pid && waitpid(caiman->pid, &caiman->status, WNOHANG) != 0)
		caiman->pid = 0;
	return caiman->pid;
}

void caiman_stop(struct caiman *caiman)
{
	if (caiman_is_running(caiman))
		kill(caiman->pid, SIGINT);
	for (int waited = 0; waited < GRACE_MS && caiman_is_running(caiman); waited++)
		usleep(1000);
	if (caiman->pid) {
		kill(-caiman->pid, SIGKILL);
		waitpid(caiman->pid, &caiman->status, 0);
	}
	caiman->pid = 0;
}
