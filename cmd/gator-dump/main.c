/* gator-dump: inspect, analyse and draw a capture. */
#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/verdict.h"
#include "util/file.h"
#include "util/text.h"

#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static bool is_inside(const char *path, const char *directory)
{
	char *copy = xstrdup(path), *whole = realpath(path, NULL);
	char *inner = whole ? whole : realpath(dirname(copy), NULL),
	     *outer = realpath(directory, NULL);
	bool inside = inner && outer && text_starts_with(inner, outer) &&
		      strchr("/", inner[strlen(outer)]);

	free(copy);
	free(inner);
	free(outer);
	return inside;
}

static bool is_inside_any(const char *path, const string_list *directories)
{
	vec_foreach(directory, directories)
		if (is_inside(path, *directory))
			return true;
	return false;
}

/* A report that fails or dies must not cost an earlier one. */
static struct replacement output = { .fd = -1 };

/* A copy, because a signal may come while the original is being freed. */
static const char *volatile partial_path;

static void abandon_output(void)
{
	replacement_abandon(&output);
}

static void die_of_signal(int number)
{
	if (partial_path)
		unlink(partial_path);
	signal(number, SIG_DFL);
	raise(number);

	/* A container's first process does not die of its own signals. */
	_exit(128 + number);
}

static _Noreturn void die_of_output(const char *path)
{
	struct error error;

	error_set(&error, "cannot write %s: %m", path);
	cli_die(&error);
}

static void redirect_output(const struct options *options)
{
	struct error error;

	if (is_inside(options->output, options->capture) ||
	    is_inside_any(options->output, &options->before) ||
	    is_inside_any(options->output, &options->after)) {
		error_set(&error, "%s is inside the capture, which reports never change",
			  options->output);
		error_set_remedy(&error, "write it somewhere else");
		cli_die(&error);
	}
	atexit(abandon_output);
	if (replacement_open(&output, options->output) < 0 || dup2(output.fd, STDOUT_FILENO) < 0)
		die_of_output(options->output);
	cli_name_stdout(options->output);
	partial_path = output.partial ? xstrdup(output.partial) : NULL;
	cli_catch_stop_signals(die_of_signal);
}

/* check and diff fail with something to show. The others fail before they write. */
static void keep_output(const char *path, int status)
{
	bool has_report = status == EXIT_SUCCESS || ftello(stdout) > 0;

	if (has_report && replacement_commit(&output) < 0)
		die_of_output(path);
}

int main(int argc, char **argv)
{
	static struct options options;
	static struct dump dump;

	cli_start("gator-dump");
	options_parse(argc, argv, &options);

	/* So it stands if a capture cannot even be read. */
	if (options.fail_above >= 0)
		cli_set_verdict(verdict_names[VERDICT_INVALID]);
	dump_open(&dump, options.capture, &options);
	if (options.output)
		redirect_output(&options);

	int status = options.report->run(&dump);

	if (cli_flush_stdout() && options.output)
		keep_output(options.output, status);
	dump_close(&dump);
	options_free(&options);
	return status;
}
