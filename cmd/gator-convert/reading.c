#include "gator-convert/reading.h"

void reading_open(struct reading *reading, struct log *log, const struct format *format)
{
	const struct reader *reader = format->reader;

	*reading = (struct reading){ .log = log,
				     .reader = reader,
				     .self = reader->open ? reader->open(log, format) : log };
}

void reading_close(struct reading *reading)
{
	if (reading->reader->close)
		reading->reader->close(reading->self);
}

void reading_feed(struct reading *reading, struct slice block)
{
	struct log *log = reading->log;

	if (reading->reader->block) {
		reading->reader->block(reading->self, block);
		return;
	}
	if (!block.size && reading->reader->end && !log->time.is_trial)
		reading->reader->end(reading->self);
	while (block.size && !log->failed) {
		if (reading->reader->take_simple_lines)
			reading->reader->take_simple_lines(reading->self, &block);
		if (log->failed)
			break;
		log->text = slice_take(&block, '\n');
		log->is_cut_off = slice_end(log->text) == block.data;
		log->line++;

		struct slice line = slice_trim(log->text);

		if (log->text.size > LINE_MAX_BYTES) {
			error_set(&log->error, "the line is longer than the limit of 1 MiB");
			log_fail(log);
		} else if (line.size) {
			reading->reader->line(reading->self, line);
		}
	}
}

static void try_once(struct log *log, const struct head *head, const struct format *format)
{
	struct reading reading;

	log->time.is_trial = true;
	reading_open(&reading, log, format);
	reading_feed(&reading, format->reader->block ? head->bytes : head->lines);
	reading_close(&reading);
	log->trial = NULL;
}

/* The second time, with the header and the habits of the log known, noise no longer counts. */
void reading_try(struct log *trial, const struct head *head, const struct format *format)
{
	struct log first;

	log_init(&first, head->options, head->name, NULL);
	try_once(&first, head, format);
	if (!first.records && !first.bad) {
		*trial = first;
		return;
	}
	log_init(trial, head->options, head->name, &first);
	try_once(trial, head, format);
	log_free(&first);
}
