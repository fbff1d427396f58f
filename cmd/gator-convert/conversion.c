#include "gator-convert/conversion.h"

#include "apc/writer.h"
#include "cli/cli.h"
#include "gator-convert/account.h"
#include "gator-convert/reading.h"
#include "gator-convert/schedule.h"
#include "util/clock.h"
#include "util/number.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define SPOOL_FILE         ".rows"
#define PROGRESS_NS        (250 * NS_PER_MS)
#define ROWS_BETWEEN_LOOKS (64 * KIB)

struct conversion {
	const struct options *options;
	struct input input;
	struct log trial, log;
	struct apc_output output;
	struct capture capture;
	struct schedule schedule;
	uint64_t rows_written;
	int64_t next_progress;
};

static volatile sig_atomic_t interrupted;

/* So that an interrupted conversion, like a failed one, leaves no directory. */
static void on_signal(int number)
{
	interrupted = number;
}

/* `whole` is 0 if it is not known. */
static int show_progress(struct conversion *conversion, const char *step, uint64_t done,
			 uint64_t whole)
{
	int64_t now = clock_ns(CLOCK_MONOTONIC);

	if (now >= conversion->next_progress) {
		conversion->next_progress = now + PROGRESS_NS;
		if (whole)
			cli_progress("%s: %.0f%%", step, 100.0 * (double)done / (double)whole);
		else
			cli_progress("%s: %s", step, format_size(done).text);
	}
	return interrupted ? fail(&conversion->log.error, "interrupted") : 0;
}

static int read_log(struct conversion *conversion, const struct dialect *dialect)
{
	struct input *input = &conversion->input;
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
		    show_progress(conversion, "reading", input->consumed, input->size) < 0)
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
	return show_progress(conversion, "writing", row->time - conversion->log.time.first,
			     conversion->capture.facts.duration_ns + 1);
}

static int write_capture(struct conversion *conversion, struct error *error)
{
	struct intern images = { 0 };

	images_init(&images);
	describe_capture(&conversion->capture, &conversion->log);

	struct apc_writer *writer =
		apc_writer_new(&conversion->output, &conversion->capture, &images);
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

static int create_output(struct conversion *conversion, struct error *error)
{
	struct settings *settings = &conversion->capture.settings;
	const char *name = path_base(conversion->input.name), *dot = strrchr(name, '.');

	settings->title = pool_copy(&settings->pool, name,
				    dot && dot > name ? (size_t)(dot - name) : strlen(name));
	if (apc_output_create(&conversion->output, conversion->options->output, settings->title,
			      conversion->options->force, error) < 0)
		return -1;

	/* Beside the capture, since /tmp is often memory. */
	int fd = apc_output_open(&conversion->output, SPOOL_FILE, error);

	if (fd < 0)
		return -1;
	unlinkat(conversion->output.fd, SPOOL_FILE, 0);
	conversion->log.spool = spool_new(fd);
	return 0;
}

static int convert(struct conversion *conversion, struct error *error)
{
	struct input *input = &conversion->input;
	struct log *log = &conversion->log;

	if (input_open(input, conversion->options->log, error) < 0)
		return -1;
	const struct dialect *dialect =
		choose_dialect(conversion->options, input->name,
			       (struct slice){ .data = input->text.data, .size = input->text.size },
			       input->at_end, &conversion->trial, error);

	if (!dialect)
		return -1;
	log_init(log, conversion->options, input->name, &conversion->trial);
	cli_catch_stop_signals(on_signal);
	conversion->next_progress = clock_ns(CLOCK_MONOTONIC) + PROGRESS_NS;
	if (create_output(conversion, error) < 0 || read_log(conversion, dialect) < 0 ||
	    write_capture(conversion, error) < 0) {
		apc_output_discard(&conversion->output);
		return -1;
	}
	apc_output_commit(&conversion->output);
	tell_how_it_was_read(&conversion->schedule, dialect);
	puts(conversion->output.path);
	return 0;
}

int convert_log(const struct options *options, struct error *error)
{
	struct conversion *conversion = xzalloc(1, sizeof(*conversion));

	conversion->options = options;
	conversion->output.fd = -1;
	capture_init(&conversion->capture);

	int result = convert(conversion, &conversion->log.error);

	*error = conversion->log.error;
	apc_output_close(&conversion->output);
	capture_free(&conversion->capture);
	log_free(&conversion->log);
	log_free(&conversion->trial);
	input_close(&conversion->input);
	free(conversion);
	return result;
}
