/* gator-convert: turn a scheduling log, or a recording by perf, into a capture. */
#include "cli/cli.h"
#include "gator-convert/convert.h"

int main(int argc, char **argv)
{
	struct options options;
	struct error error;

	cli_start("gator-convert");
	options_parse(argc, argv, &options);

	int result = convert(&options, &error);

	options_free(&options);
	if (result < 0)
		cli_die(&error);
	return EXIT_SUCCESS;
}
