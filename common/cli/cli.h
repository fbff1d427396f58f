/* The manner that the five commands share: messages, exit statuses and standard options. */
#pragma once

#include "util/error.h"

#include <getopt.h>

#define EXIT_USAGE 2

/*
 * Call this first, with a name that lasts until exit. From then on, a failed write to stdout makes
 * the exit a failure.
 */
void cli_start(const char *name);

/* Returns whether all that was printed has been written. The first failure says why not. */
bool cli_flush_stdout(void);

/* What that message calls stdout once it has been redirected. The name must last until exit. */
void cli_name_stdout(const char *name);

/*
 * Catches the signals that stop a command, for one that has something to clear away. The handler
 * may raise its signal again. A signal that was being ignored, as under nohup, stays ignored.
 * Exceeding the file size limit becomes a failed write.
 */
void cli_catch_stop_signals(void (*handler)(int number));

/* getopt_long() that exits with a usage error on a bad option, and answers 'V' itself. */
int cli_next_option(int argc, char **argv, const char *letters, const struct option *options);

#define CLI_STANDARD_OPTIONS                                                       \
	{ "help", no_argument, NULL, 'h' }, { "version", no_argument, NULL, 'V' }, \
	{                                                                          \
		0                                                                  \
	}

/* Prints `usage`, the standard options, `examples` and the man page's name, then succeeds. */
_Noreturn void cli_help(const char *usage, const char *examples);

/* Prints a line on stdout: a label padded to `width`, and then text made printable. */
void cli_print_line(const char *label, int width, const char *text);

/* Each prints one line on stderr, made printable. */
void cli_note(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_warn(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_hint(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_report(const struct error *error);

/* For a command that reads many inputs, which tend to earn the same hints. */
void cli_give_each_hint_once(void);

/*
 * However the program exits, stderr ends with these notes and then with the line "verdict: WORD".
 * The last word that was set counts, and must last until exit.
 */
void cli_note_at_exit(const char *text);
void cli_set_verdict(const char *word);

_Noreturn void cli_die(const struct error *error);
_Noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* A line on a terminal that each call overwrites, and that any message clears. */
bool cli_shows_progress(void);
void cli_progress(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_progress_clear(void);

/* An option's value, or a usage error that names the option. */
bool boolean_or_die(const char *option, const char *text);
int64_t integer_or_die(const char *option, const char *text, int64_t least, int64_t most);
int64_t duration_or_die(const char *option, const char *text);
int choice_or_die(const char *option, const char *text, const char *const *words, size_t count);
