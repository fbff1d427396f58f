#include "cli/cli.h"

#include "util/intern.h"
#include "util/number.h"
#include "util/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const char *program = "gator";
static const char *stdout_name = "standard output";
static struct buffer closing_notes;
static const char *verdict;
static bool stdout_failed, hints_once, progress_shown;

/*
 * A stream remembers that a write failed, but not why, and drops what it could not write. The
 * output is spoilt already, so one more byte is a cheap way to have the kernel say it again.
 */
static int cause_of_earlier_failure(void)
{
	return write(STDOUT_FILENO, "\n", 1) < 0 ? errno : 0;
}

bool cli_flush_stdout(void)
{
	if (stdout_failed)
		return false;

	int cause = fflush(stdout) == 0 ? 0 : errno;

	if (!cause && !ferror(stdout))
		return true;
	if (!cause)
		cause = cause_of_earlier_failure();
	if (cause != EPIPE)
		cli_note("cannot write to %s%s%s", stdout_name, cause ? ": " : "",
			 cause ? strerror(cause) : "");
	stdout_failed = true;
	return false;
}

void cli_name_stdout(const char *name)
{
	stdout_name = name;
}

static void finish(void)
{
	bool written = cli_flush_stdout();

	if (closing_notes.size)
		fputs(buffer_text(&closing_notes), stderr);
	if (verdict)
		fprintf(stderr, "verdict: %s\n", verdict);
	if (!written)
		_exit(EXIT_FAILURE);
}

void cli_start(const char *name)
{
	program = name;
	atexit(finish);
}

void cli_catch_stop_signals(void (*handler)(int number))
{
	static const int stopping[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE };
	const struct sigaction action = { .sa_handler = handler, .sa_flags = SA_NODEFER };

	array_foreach(number, stopping)
		if (signal(*number, SIG_IGN) != SIG_IGN)
			sigaction(*number, &action, NULL);
	signal(SIGXFSZ, SIG_IGN);
}

PRINTF_LIKE(2, 0) static void print_line(const char *label, const char *format, va_list arguments)
{
	char *text = xvasprintf(format, arguments);
	struct buffer line = { 0 };

	text_add_printable(&line, text);
	cli_progress_clear();
	fprintf(stderr, "%s: %s%s\n", program, label, buffer_text(&line));
	buffer_free(&line);
	free(text);
}

#define PRINT_LINE(label, format)                     \
	do {                                          \
		va_list arguments;                    \
		va_start(arguments, format);          \
		print_line(label, format, arguments); \
		va_end(arguments);                    \
	} while (0)

void cli_print_line(const char *label, int width, const char *text)
{
	struct buffer line = { 0 };

	text_add_printable(&line, text);
	printf("%-*s%s\n", width, label, buffer_text(&line));
	buffer_free(&line);
}

void cli_note(const char *format, ...)
{
	PRINT_LINE("", format);
}

void cli_warn(const char *format, ...)
{
	PRINT_LINE("warning: ", format);
}

void cli_hint(const char *format, ...)
{
	static struct intern given;
	size_t count = intern_count(&given);
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);
	if (!hints_once || intern_text(&given, text) == count)
		cli_note("hint: %s", text);
	free(text);
}

void cli_give_each_hint_once(void)
{
	hints_once = true;
}

void cli_note_at_exit(const char *text)
{
	buffer_printf(&closing_notes, "%s: ", program);
	text_add_printable(&closing_notes, text);
	buffer_add_text(&closing_notes, "\n");
}

void cli_set_verdict(const char *word)
{
	verdict = word;
}

void cli_report(const struct error *error)
{
	cli_note("%s", error->cause);
	if (error->remedy[0])
		cli_hint("%s", error->remedy);
}

void cli_die(const struct error *error)
{
	cli_report(error);
	exit(EXIT_FAILURE);
}

void cli_usage_error(const char *format, ...)
{
	PRINT_LINE("", format);
	fprintf(stderr, "Try '%s --help' for more information.\n", program);
	exit(EXIT_USAGE);
}

int cli_next_option(int argc, char **argv, const char *letters, const struct option *options)
{
	char *invoked_as = argv[0];

	/* getopt_long() words the complaint, under the name that it finds here. */
	argv[0] = (char *)program;
	int option = getopt_long(argc, argv, letters, options, NULL);

	argv[0] = invoked_as;
	if (option == '?') {
		fprintf(stderr, "Try '%s --help' for more information.\n", program);
		exit(EXIT_USAGE);
	}
	if (option == 'V') {
		printf("%s %s\n", program, GATOR_VERSION);
		exit(EXIT_SUCCESS);
	}
	return option;
}

void cli_help(const char *usage, const char *examples)
{
	printf("%s\n"
	       "  -h, --help                 show this help\n"
	       "  -V, --version              show the version\n"
	       "\nExamples:\n%s\nFor more details see %s(1).\n",
	       usage, examples, program);
	exit(EXIT_SUCCESS);
}

bool cli_shows_progress(void)
{
	return isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp();
}

void cli_progress(const char *format, ...)
{
	va_list arguments;

	if (!cli_shows_progress())
		return;
	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);

	/* Leaving the cursor at the start lets a recorded command's output overwrite the line. */
	fprintf(stderr, "\r%s\033[K\r", text);
	progress_shown = true;
	free(text);
}

void cli_progress_clear(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

bool boolean_or_die(const char *option, const char *text)
{
	bool value;

	if (!parse_boolean(text, &value))
		cli_usage_error("%s: '%s' is neither yes nor no", option, text);
	return value;
}

int64_t integer_or_die(const char *option, const char *text, int64_t least, int64_t most)
{
	int64_t value;

	if (!parse_integer(text, least, most, &value))
		cli_usage_error("%s: '%s' is not a whole number from %" PRId64 " to %" PRId64,
				option, text, least, most);
	return value;
}

int64_t duration_or_die(const char *option, const char *text)
{
	int64_t ns;

	if (!parse_duration(text, &ns))
		cli_usage_error("%s: '%s' is not a time such as 6, 0.5, 250ms or 1:05", option,
				text);
	return ns;
}

int choice_or_die(const char *option, const char *text, const char *const *words, size_t count)
{
	struct buffer choices = { 0 };
	int found = text_choose(text, words, count);

	if (found >= 0)
		return found;
	for (size_t i = 0; i < count; i++)
		buffer_join(&choices, ", ", words[i]);
	cli_usage_error("%s: '%s' is not one of %s", option, text, buffer_text(&choices));
}
