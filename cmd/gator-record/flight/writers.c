#include "gator-record/flight/writers.h"

#include "cli/cli.h"
#include "util/signals.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each may come to hold a copy of the whole history. */
#define WRITERS_MAX 3

/* What a child leaves, in memory that it shares with the recorder. */
struct outcome {
	struct answer answer;
	char path[PATH_SIZE]; /* as the user spelt it */
};

struct writer {
	pid_t pid;
	struct outcome *outcome;
	occasion_list occasions;
};

bool writers_can_start(const struct writers *writers)
{
	return writers->busy.count < WRITERS_MAX;
}

/* A child that is held up must not keep clients waiting, nor a new recorder from the sockets. */
static void close_watched(const struct recorder *recorder)
{
	vec_foreach(watched, &recorder->descriptors)
		if (watched->fd > STDERR_FILENO)
			close(watched->fd);
}

static _Noreturn void write_snapshot(struct writers *writers, const struct occasion *occasion,
				     int64_t now, struct outcome *outcome)
{
	struct recorder *recorder = writers->recorder;

	close_watched(recorder);

	/* Only the rings are urgent. */
	setpriority(PRIO_PROCESS, 0, 0);
	recorder_stop(recorder, STOP_SNAPSHOT);
	recorder->capture.facts.duration_ns = MAX(now, recorder->latest);
	loop_note_ending(recorder);
	vec_foreach(source, &recorder->sources)
		if (source->operations->settle)
			source->operations->settle(source->self);

	int result = snapshot_write(recorder, writers->history, writers->setup, occasion,
				    &outcome->answer.error);

	if (result == 0) {
		answer_with_path(&outcome->answer, recorder->output.path);
		snprintf(outcome->path, sizeof(outcome->path), "%s", recorder->output.path);
	}
	_exit(EXIT_SUCCESS);
}

static bool any_is_automatic(const occasion_list *occasions)
{
	vec_foreach(occasion, occasions)
		if (occasion->is_automatic)
			return true;
	return false;
}

/* One that failed has used no room, so it does not count. */
static void conclude(struct writers *writers, occasion_list *occasions,
		     const struct outcome *outcome)
{
	if (*outcome->path) {
		cli_progress_clear();

		/* Not through stdio, which would give up for good on a disk that was once full. */
		if (dprintf(STDOUT_FILENO, "%s\n", outcome->path) < 0)
			cli_warn("cannot print the path %s: %m", outcome->path);
		writers->written++;
	} else {
		cli_warn("the snapshot is lost: %s", outcome->answer.error.cause);
		if (*outcome->answer.error.remedy)
			cli_hint("%s", outcome->answer.error.remedy);
		writers->automatic -= any_is_automatic(occasions);
	}
	vec_foreach(occasion, occasions)
		control_answer(occasion->client, &outcome->answer);
	vec_free(occasions);
}

void writers_start(struct writers *writers, occasion_list occasions, int64_t now)
{
	struct outcome *outcome = mmap(NULL, sizeof(*outcome), PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	cli_progress_clear();
	writers->automatic += any_is_automatic(&occasions);

	pid_t pid = outcome == MAP_FAILED ? -1 : fork();

	if (pid == 0)
		write_snapshot(writers, occasions.items, now, outcome);
	if (pid > 0) {
		vec_push(&writers->busy,
			 (struct writer){ .pid = pid, .outcome = outcome, .occasions = occasions });
		return;
	}
	struct outcome failure = { 0 };

	error_set(&failure.answer.error, "cannot start a process to write it: %m");
	conclude(writers, &occasions, &failure);
	if (outcome != MAP_FAILED)
		munmap(outcome, sizeof(*outcome));
}

/* Returns whether the writer has ended, and then frees it. */
static bool reap(struct writers *writers, struct writer *writer, int wait_flags)
{
	struct outcome *outcome = writer->outcome;
	int status = 0;

	if (waitpid(writer->pid, &status, wait_flags) == 0)
		return false;
	if (status != 0) {
		*outcome = (struct outcome){ 0 };
		error_set(&outcome->answer.error, "the process that was writing it %s%s",
			  WIFSIGNALED(status) ? "was killed by " : "failed",
			  WIFSIGNALED(status) ? format_signal(WTERMSIG(status)).text : "");
	}
	conclude(writers, &writer->occasions, outcome);
	munmap(outcome, sizeof(*outcome));
	return true;
}

void writers_reap(struct writers *writers)
{
	size_t kept = 0;

	vec_foreach(writer, &writers->busy)
		if (!reap(writers, writer, WNOHANG))
			writers->busy.items[kept++] = *writer;
	writers->busy.count = kept;
}

void writers_await(struct writers *writers)
{
	vec_foreach(writer, &writers->busy)
		reap(writers, writer, 0);
	vec_free(&writers->busy);
}
