/* gator-convert: turn a scheduling log into a capture. */
#include "cli/cli.h"
#include "gator-convert/conversion.h"

int main(int argc, char **argv)
{
	struct options options;
	struct input input;
	struct error error;

	cli_start("gator-convert");
	options_parse(argc, argv, &options);

	int result = input_open(&input, options.log, &error);

	if (result == 0)
		result = convert_log(&options, &input, &error);
	input_close(&input);
	options_free(&options);
	if (result < 0)
		cli_die(&error);
	return EXIT_SUCCESS;
}
