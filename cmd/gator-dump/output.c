#include "gator-dump/output.h"

#include "cli/cli.h"
#include "gator-dump/sweeper.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

static struct replacement output = { .fd = -1 };
static char *output_name;
static bool must_be_new;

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

static _Noreturn void die_of_output(void)
{
	struct error error;

	if (errno == EEXIST && must_be_new) {
		error_set(&error, "%s already exists", output_name);
		error_set_remedy(&error, "remove it, or choose another name with -o");
	} else {
		error_set(&error, "cannot write %s: %m", output_name);
	}
	cli_die(&error);
}

static void check_place(const char *path, const struct options *options)
{
	struct error error;

	if (is_inside(path, options->capture) || is_inside_any(path, &options->before) ||
	    is_inside_any(path, &options->after)) {
		error_set(&error, "%s is inside the capture, which reports never change", path);
		error_set_remedy(&error, "write it somewhere else");
		cli_die(&error);
	}
}

void output_redirect(const char *path, enum overwriting overwriting, const struct options *options)
{
	struct stat status;

	output_name = xstrdup(path);
	must_be_new = overwriting == MUST_BE_NEW;
	if (must_be_new && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
		errno = EEXIST;
		die_of_output();
	}
	check_place(path, options);
	if (replacement_open(&output, path) < 0 ||
	    (output.partial && !sweeper_start(output.partial)) ||
	    dup2(output.fd, STDOUT_FILENO) < 0)
		die_of_output();
	cli_name_stdout(output_name);
}

void output_stream(const char *path, const struct options *options)
{
	output_name = xstrdup(path);
	check_place(path, options);

	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0666);

	if (fd < 0 || dup2(fd, STDOUT_FILENO) < 0)
		die_of_output();
	if (fd != STDOUT_FILENO)
		close(fd);
	cli_name_stdout(output_name);
}

void output_keep(void)
{
	if ((must_be_new ? replacement_commit_new(&output) : replacement_commit(&output)) < 0)
		die_of_output();
}
