#include "gator-convert/convert.h"

#include "gator-convert/conversion.h"
#include "gator-convert/perf/conversion.h"
#include "gator-convert/readers/reader.h"

/* An option that had no effect would leave the user believing that it had. */
static int check_options(const struct options *options, const struct input *input,
			 struct error *error)
{
	bool wants_recording = options->format && !options->format->reader;

	if (input->is_recording && options->format && !wants_recording)
		return fail(error, "%s is a recording by perf, and not %s", input->name,
			    options->format->description);
	if (input->is_recording && options->for_logs)
		return fail(error, "%s is a recording by perf, and --%s is for logs", input->name,
			    options->for_logs);
	if (!input->is_recording && wants_recording)
		return fail(error, "%s is not a recording by perf", input->name);
	if (!input->is_recording && options->for_recordings)
		return fail(error, "%s is not a recording by perf, which --%s is for", input->name,
			    options->for_recordings);
	return 0;
}

int convert(const struct options *options, struct error *error)
{
	struct input input;
	int result = input_open(&input, options->log, error);

	if (result == 0)
		result = check_options(options, &input, error);
	if (result == 0)
		result = (input.is_recording ? convert_recording : convert_log)(options, &input,
										error);
	input_close(&input);
	return result;
}
