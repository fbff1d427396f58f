/* Sleeps until there is something to do, and decides when the capture ends. */
#include "cli/cli.h"
#include "gator-record/flight/flight.h"
#include "gator-record/processes.h"
#include "util/number.h"

#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLUSH_NS (500 * NS_PER_MS)

/* The end may be noticed this late, or later by a 50th of the capture, without remark. */
#define LATE_NS    (250 * NS_PER_MS)
#define LATE_SHARE 50

int loop_block_signals(sigset_t *original)
{
	struct sigaction hangup;
	sigset_t wanted, blocked;

	sigemptyset(&wanted);
	sigaddset(&wanted, SIGINT);
	sigaddset(&wanted, SIGTERM);
	sigaddset(&wanted, SIGCHLD);
	sigaddset(&wanted, SIGUSR2);

	/* Under nohup, a hang-up is not a request to stop. */
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaddset(&wanted, SIGHUP);
	signal(SIGCHLD, SIG_DFL);

	/* With these two blocked, a write fails and can be reported instead of killing us. */
	blocked = wanted;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, original);
	return signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
}

static bool command_goes_on(struct recorder *recorder)
{
	if (!command_is_zombie(&recorder->command))
		return recorder->command.pid != 0;
	vec_foreach(source, &recorder->sources)
		if (source->operations->command_ended)
			source->operations->command_ended(source->self);
	return command_is_running(&recorder->command);
}

static void check_subjects(struct recorder *recorder)
{
	const struct options *options = &recorder->options;
	bool alive = command_goes_on(recorder);

	if (!recorder->capture.settings.stop_on_exit ||
	    (!options->command.count && !options->pids.count))
		return;
	vec_foreach(pid, &options->pids)
		alive = alive || process_is_alive(*pid);
	if (!alive)
		recorder_stop(recorder, STOP_EXIT);
}

static bool is_request_to_stop(const struct signalfd_siginfo *signal)
{
	return signal->ssi_signo != SIGCHLD && signal->ssi_signo != SIGUSR2;
}

static void on_signal(void *self, int fd)
{
	struct recorder *recorder = self;
	struct signalfd_siginfo signal;

	while (read(fd, &signal, sizeof(signal)) == sizeof(signal)) {
		if (is_request_to_stop(&signal))
			recorder_stop(recorder, STOP_SIGNAL);
		else if (recorder->flight && signal.ssi_signo == SIGUSR2)
			flight_take_signal(recorder->flight, (pid_t)signal.ssi_pid);
		else if (recorder->flight)
			flight_reap(recorder->flight);
		else if (signal.ssi_signo == SIGUSR2)
			cli_note("ignoring SIGUSR2, which takes a snapshot only with --keep-last");
	}

	/* Ctrl-C reaches the command too, and dying of it is not a failure to pass on. */
	if (recorder->capture.facts.stop_reason == STOP_UNKNOWN)
		check_subjects(recorder);
}

static void on_output_closed(void *self, int fd)
{
	recorder_unwatch(self, fd);
	recorder_warn(self, DOUBT_RECORDER, NULL,
		      "stopped because the terminal or pipe on standard output was closed");
	recorder_stop(self, STOP_SIGNAL);
}

void loop_tick(struct recorder *recorder, int64_t now)
{
	recorder->last_tick = now;
	vec_foreach(source, &recorder->sources)
		if (source->operations->tick)
			source->operations->tick(source->self, now);
	if (recorder->flight)
		flight_tick(recorder->flight, now);
}

static void show_progress(const struct recorder *recorder, int64_t now)
{
	int64_t seconds = now / NS_PER_SEC;

	cli_progress("%" PRId64 ":%02" PRId64 "  %" PRIu64 " samples  %s  %" PRIu64
		     " lost  (Ctrl-C stops)",
		     seconds / 60, seconds % 60, recorder->samples,
		     format_size(apc_writer_size(recorder->writer)).text,
		     losses_total(&recorder->capture.losses).lost);
}

static int flush(struct recorder *recorder, int64_t now, struct error *error)
{
	if (recorder->flight) {
		flight_show_progress(recorder->flight, now);
		return 0;
	}
	show_progress(recorder, now);
	return apc_writer_flush(recorder->writer, error);
}

static void wait_until(struct recorder *recorder, int64_t deadline)
{
	int64_t left = deadline - recorder_now(recorder);
	struct timespec timeout = { .tv_sec = 0, .tv_nsec = MAX(left, 0) };

	if (ppoll(recorder->descriptors.items, recorder->descriptors.count, &timeout, NULL) <= 0)
		return;

	/* By index, because a watcher may add others. */
	for (size_t i = 0; i < recorder->descriptors.count; i++) {
		struct pollfd descriptor = recorder->descriptors.items[i];

		if (descriptor.revents)
			recorder->watchers.items[i].ready(recorder->watchers.items[i].self,
							  descriptor.fd);
	}
}

/* Asking /proc is a good part of a tick's cost, so between flushes it is asked only with reason. */
static bool may_have_ended(const struct recorder *recorder, int64_t now)
{
	return !recorder->perf || now - recorder->last_exit < FLUSH_NS;
}

static int record_until_stopped(struct recorder *recorder, int64_t end, struct error *error)
{
	int64_t next_tick = TICK_NS, next_flush = 0;

	while (recorder->capture.facts.stop_reason == STOP_UNKNOWN) {
		wait_until(recorder, MIN(next_tick, end));
		int64_t now = recorder_now(recorder);

		if (recorder_is_full(recorder))
			recorder_stop(recorder, STOP_BUFFER_FULL);
		if (now >= end)
			recorder_stop(recorder, STOP_DURATION);
		if (now < next_tick || recorder->capture.facts.stop_reason != STOP_UNKNOWN)
			continue;
		loop_tick(recorder, now);
		next_tick = now - now % TICK_NS + TICK_NS;
		if (recorder->options.pids.count &&
		    (now >= next_flush || may_have_ended(recorder, now)))
			check_subjects(recorder);
		if (now < next_flush)
			continue;
		next_flush = now - now % FLUSH_NS + FLUSH_NS;
		if (flush(recorder, now, error) < 0)
			return -1;
	}
	return 0;
}

void loop_note_ending(struct recorder *recorder)
{
	const struct command *command = &recorder->command;
	struct capture_facts *facts = &recorder->capture.facts;

	if (command->has_ended && WIFEXITED(command->wait_status))
		facts->exit_status = WEXITSTATUS(command->wait_status);
	else if (command->has_ended)
		facts->exit_signal = WTERMSIG(command->wait_status);
}

/* Events have times of their own, but a counter's reading and the subject's end have only ours. */
static void doubt_late_ending(struct recorder *recorder, int64_t now, int64_t previous_tick)
{
	const struct capture_facts *facts = &recorder->capture.facts;
	int64_t allowed = LATE_NS + facts->duration_ns / LATE_SHARE;
	int64_t since_exit = now - MAX(recorder->last_exit, previous_tick);

	if (facts->stop_reason == STOP_EXIT && since_exit > allowed)
		recorder_warn(
			recorder, DOUBT_LATE, NULL,
			"the recorder was held up, so the capture goes on for %s after the last exit, and rates and shares of time are too low",
			format_duration(since_exit).text);
	else if (now - facts->duration_ns > allowed && facts_have_chosen_counters(facts))
		recorder_warn(
			recorder, DOUBT_LATE, NULL,
			"the recorder was held up for %s past the end, and the counters' last readings include that time",
			format_duration(now - facts->duration_ns).text);
}

int loop_run(struct recorder *recorder, int signal_fd, struct error *error)
{
	struct capture_facts *facts = &recorder->capture.facts;
	int64_t asked = recorder->capture.settings.duration_ns;
	int64_t end = asked ? asked : INT64_MAX;

	recorder_watch(recorder, signal_fd, POLLIN, on_signal, recorder);
	recorder_watch(recorder, STDOUT_FILENO, 0, on_output_closed, recorder);

	int result = record_until_stopped(recorder, end, error);
	int64_t previous_tick = recorder->last_tick;

	if (result < 0) {
		facts->stop_reason = STOP_ERROR;
		doubts_add(&recorder->capture.doubts, DOUBT_INCOMPLETE, "%s", error->cause);
	}
	vec_foreach(source, &recorder->sources)
		if (source->operations->stop)
			source->operations->stop(source->self);

	/* A full buffer ends the capture at the last event that fitted. */
	int64_t now = recorder_is_full(recorder) ? recorder->latest : recorder_now(recorder);

	facts->duration_ns = MAX(MIN(now, end), recorder->latest);
	loop_note_ending(recorder);
	loop_tick(recorder, facts->duration_ns);
	doubt_late_ending(recorder, now, previous_tick);
	vec_foreach(source, &recorder->sources)
		if (source->operations->drain)
			source->operations->drain(source->self);
	cli_progress_clear();
	return result;
}

void loop_await_command(struct recorder *recorder, int signal_fd)
{
	int64_t end = recorder->capture.settings.duration_ns;
	struct pollfd signals = { .fd = signal_fd, .events = POLLIN };
	struct signalfd_siginfo signal;

	while (command_is_running(&recorder->command) && (!end || recorder_now(recorder) < end)) {
		poll(&signals, 1, end ? (int)(TICK_NS / NS_PER_MS) : -1);
		while (read(signal_fd, &signal, sizeof(signal)) == sizeof(signal))
			if (is_request_to_stop(&signal))
				return;
	}
}
