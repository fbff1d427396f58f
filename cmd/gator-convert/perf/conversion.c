#include "gator-convert/perf/conversion.h"

#include "apc/writer.h"
#include "cli/cli.h"
#include "gator-convert/perf/account.h"
#include "gator-convert/perf/preview.h"

#include <unistd.h>

#define RECORDS_BETWEEN_LOOKS (4 * KIB)

struct conversion {
	const struct options *options;
	struct input *input;
	struct destination destination;
	struct perf_file file;
	struct replay replay;
};

/* A misspelt path would otherwise only show as a file that was not found. */
static int check_paths(const string_list *paths, struct error *error)
{
	vec_foreach(path, paths)
		if (access(*path, R_OK) < 0)
			return fail(error, "cannot read %s: %m", *path);
	return 0;
}

static int open_file(struct conversion *conversion, struct error *error)
{
	const struct survey *survey = &conversion->file.survey;
	const struct doubts *doubts = &conversion->destination.capture.doubts;

	if (perf_file_open(&conversion->file, conversion->input, error) < 0)
		return -1;
	if (survey->samples || survey->has_core_switches || survey->has_thread_switches)
		return 0;
	if (doubts->all.count)
		return fail(error, "no sample could be read; %s", doubts->all.items[0].text);
	return fail(error, "it has no samples%s", survey->unplaced ? " that can be read" : "");
}

static int replay_all(struct conversion *conversion, struct event_sink sink, struct error *error)
{
	struct perf_file *file = &conversion->file;
	struct stamped next;

	conversion->replay.sink = sink;
	for (uint64_t count = 1; order_next(&file->order, &file->recording, &next); count++) {
		replay_take(&conversion->replay, &next);
		if (count % RECORDS_BETWEEN_LOOKS == 0 &&
		    destination_progress(&conversion->destination, "writing", count,
					 file->survey.records, error) < 0)
			return -1;
	}
	replay_finish(&conversion->replay);
	judge_recording(&conversion->replay);
	return recorded_kernel_settle(&conversion->replay.kernel, &file->recording,
				      conversion->options, &conversion->destination.capture.doubts,
				      error);
}

static int make_capture(struct conversion *conversion, struct error *error)
{
	struct destination *destination = &conversion->destination;
	struct replay *replay = &conversion->replay;
	struct apc_writer *writer =
		apc_writer_new(&destination->output, &destination->capture, replay_images(replay));
	int result = -1;

	if (apc_writer_start(writer, error) == 0 &&
	    replay_all(conversion, apc_writer_sink(writer), error) == 0 &&
	    apc_writer_end_data(writer, error) == 0 &&
	    recorded_kernel_save(&replay->kernel, &destination->output, error) == 0) {
		recorded_images_finish(replay->images, destination);
		result = apc_writer_finish(writer, error);
	}
	apc_writer_free(writer);
	return result;
}

static int dry_run(struct conversion *conversion, struct error *error)
{
	struct preview preview = { .replay = &conversion->replay };
	int result = replay_all(conversion, preview_sink(&preview), error);

	cli_progress_clear();
	preview_finish(&preview);
	cli_flush_stdout();
	return result;
}

static int read_and_write(struct conversion *conversion, struct error *error)
{
	const struct options *options = conversion->options;
	struct destination *destination = &conversion->destination;
	const char *name = conversion->input->name;

	if (check_paths(&options->images, error) < 0 ||
	    check_paths(&options->sysroots, error) < 0 ||
	    destination_create(destination, options, conversion->input, error) < 0)
		return -1;
	if (open_file(conversion, error) < 0)
		return fail_at(error, "%s", name);
	replay_init(&conversion->replay, &conversion->file, options, &destination->capture);
	describe_recording(&conversion->replay, name);
	if ((options->dry_run ? dry_run : make_capture)(conversion, error) < 0)
		return -1;
	tell_of_recording(&conversion->replay, name);
	if (!options->dry_run)
		destination_commit(destination);
	return 0;
}

int convert_recording(const struct options *options, struct input *input, struct error *error)
{
	struct conversion *conversion = xzalloc(1, sizeof(*conversion));

	conversion->options = options;
	conversion->input = input;
	conversion->file.destination = &conversion->destination;
	destination_init(&conversion->destination);

	int result = read_and_write(conversion, error);

	destination_free(&conversion->destination);
	replay_free(&conversion->replay);
	perf_file_free(&conversion->file);
	free(conversion);
	return result;
}
