#include "gator-convert/conversion.h"

#include "apc/writer.h"
#include "gator-convert/account.h"
#include "gator-convert/destination.h"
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

static int read_log(struct conversion *conversion, const struct dialect *dialect)
{
	struct input *input = conversion->input;
	struct log *log = &conversion->log;
	struct reading reading;
	struct slice block;
	int result;

	reading_open(&reading, log, dialect);
	do {
		if (dialect->reader->block)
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
	return result < 0 ? -1 : log_finish(log);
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

static int write_capture(struct conversion *conversion, struct error *error)
{
	struct intern images = { 0 };

	images_init(&images);
	describe_capture(&conversion->destination.capture, &conversion->log);

	struct apc_writer *writer = apc_writer_new(&conversion->destination.output,
						   &conversion->destination.capture, &images);
	int result = apc_writer_start(writer, error);

	if (result == 0) {
		schedule_start(&conversion->schedule, &conversion->log, apc_writer_sink(writer));
		result = spool_replay(conversion->log.spool, write_row, conversion, error);
		schedule_finish(&conversion->schedule);
	}
	if (result == 0 &&
	    (apc_writer_end_data(writer, error) < 0 || apc_writer_finish(writer, error) < 0))
		result = -1;
	apc_writer_free(writer);
	intern_free(&images);
	return result;
}

static int start_spool(struct conversion *conversion, struct error *error)
{
	int fd = destination_scratch(&conversion->destination, error);

	if (fd < 0)
		return -1;
	conversion->log.spool = spool_new(fd);
	return 0;
}

static int convert(struct conversion *conversion, struct error *error)
{
	struct input *input = conversion->input;
	struct log *log = &conversion->log;

	const struct dialect *dialect =
		choose_dialect(conversion->options, input->name,
			       (struct slice){ .data = input->text.data, .size = input->text.size },
			       input->at_end, &conversion->trial, error);

	if (!dialect)
		return -1;
	log_init(log, conversion->options, input->name, &conversion->trial);
	if (destination_create(&conversion->destination, conversion->options, input->name, error) <
		    0 ||
	    start_spool(conversion, error) < 0 || read_log(conversion, dialect) < 0 ||
	    write_capture(conversion, error) < 0)
		return -1;
	tell_how_it_was_read(&conversion->schedule, dialect);
	destination_commit(&conversion->destination);
	return 0;
}

int convert_log(const struct options *options, struct input *input, struct error *error)
{
	struct conversion *conversion = xzalloc(1, sizeof(*conversion));

	conversion->options = options;
	conversion->input = input;
	destination_init(&conversion->destination);

	int result = convert(conversion, &conversion->log.error);

	*error = conversion->log.error;
	destination_free(&conversion->destination);
	log_free(&conversion->log);
	log_free(&conversion->trial);
	free(conversion);
	return result;
}
