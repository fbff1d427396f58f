#include "gator-convert/conversion.h"

#include "apc/writer.h"
#include "cli/cli.h"
#include "gator-convert/account.h"
#include "gator-convert/destination.h"
#include "gator-convert/formats.h"
#include "gator-convert/preview.h"
#include "gator-convert/reading.h"
#include "gator-convert/schedule.h"

#define ROWS_BETWEEN_LOOKS (64 * KIB)

struct conversion {
	const struct options *options;
	struct input *input;
	struct log trial, log;
	struct destination destination;
	struct schedule schedule;
	uint64_t rows_written;
};

static int read_log(struct conversion *conversion, const struct format *format)
{
	struct input *input = conversion->input;
	struct log *log = &conversion->log;
	struct reading reading;
	struct slice block;
	int result;

	reading_open(&reading, log, format);
	do {
		if (format->reader->block)
			result = input_next_bytes(input, &block, &log->error);
		else
			result = input_next_lines(input, &block, &log->error);
		if (result == 0)
			reading_feed(&reading, block);
		if (result < 0 || log->failed || spool_check(log->spool, &log->error) < 0 ||
		    destination_progress(&conversion->destination, "reading", input->consumed,
					 input->size, &log->error) < 0)
			result = -1;
	} while (result == 0 && block.size);
	reading_close(&reading);
	log->failed |= result < 0;
	return log_finish(log);
}

static int write_row(void *context, const struct row *row, const char *text)
{
	struct conversion *conversion = context;

	schedule_take(&conversion->schedule, row, text);
	if (++conversion->rows_written % ROWS_BETWEEN_LOOKS)
		return 0;
	return destination_progress(
		&conversion->destination, "writing", row->time - conversion->log.time.first,
		conversion->destination.capture.facts.duration_ns + 1, &conversion->log.error);
}

static int replay(struct conversion *conversion, struct event_sink sink, struct error *error)
{
	schedule_start(&conversion->schedule, &conversion->log, sink);

	int result = spool_replay(conversion->log.spool, write_row, conversion, error);

	schedule_finish(&conversion->schedule);
	describe_doubts(&conversion->destination.capture, &conversion->log);
	return result;
}

static int write_capture(struct conversion *conversion, struct error *error)
{
	struct intern images = { 0 };

	images_init(&images);
	describe_capture(&conversion->destination.capture, &conversion->log);

	struct apc_writer *writer = apc_writer_new(&conversion->destination.output,
						   &conversion->destination.capture, &images);
	int result = apc_writer_start(writer, error);

	if (result == 0)
		result = replay(conversion, apc_writer_sink(writer), error);
	if (result == 0 &&
	    (apc_writer_end_data(writer, error) < 0 || apc_writer_finish(writer, error) < 0))
		result = -1;
	apc_writer_free(writer);
	intern_free(&images);
	return result;
}

static int make_capture(struct conversion *conversion, const struct format *format,
			struct error *error)
{
	if (read_log(conversion, format) < 0 || write_capture(conversion, error) < 0)
		return -1;
	tell_how_it_was_read(&conversion->log, format);
	destination_commit(&conversion->destination);
	return 0;
}

static void drop_event(void *context, const struct event *event)
{
	(void)context, (void)event;
}

/* It reads the whole log, so that it meets every error and warning that a conversion would. */
static int dry_run(struct conversion *conversion, const struct format *format, struct error *error)
{
	int result = read_log(conversion, format);

	if (result == 0) {
		describe_capture(&conversion->destination.capture, &conversion->log);
		result = replay(conversion, (struct event_sink){ .take = drop_event }, error);
	}
	cli_progress_clear();
	preview_print(&conversion->log);
	cli_flush_stdout();
	if (result == 0)
		tell_how_it_was_read(&conversion->log, format);
	return result;
}

static int read_and_write(struct conversion *conversion, struct error *error)
{
	const struct options *options = conversion->options;
	const struct format *format =
		format_choose(options, conversion->input, &conversion->trial, error);

	if (!format)
		return -1;
	log_init(&conversion->log, options, conversion->input->name, &conversion->trial);
	if (destination_create(&conversion->destination, options, conversion->input, error) < 0)
		return -1;

	int fd = destination_scratch(&conversion->destination, error);

	if (fd < 0)
		return -1;
	conversion->log.spool = spool_new(fd);
	return options->dry_run ? dry_run(conversion, format, error)
				: make_capture(conversion, format, error);
}

int convert_log(const struct options *options, struct input *input, struct error *error)
{
	struct conversion *conversion = xzalloc(1, sizeof(*conversion));

	conversion->options = options;
	conversion->input = input;
	destination_init(&conversion->destination);

	int result = read_and_write(conversion, &conversion->log.error);

	*error = conversion->log.error;
	destination_free(&conversion->destination);
	log_free(&conversion->log);
	log_free(&conversion->trial);
	free(conversion);
	return result;
}
