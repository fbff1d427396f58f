#include "apc/writer.h"

#include "apc/description.h"
#include "apc/pack.h"
#include "apc/protocol.h"
#include "util/file.h"

#include <errno.h>
#include <unistd.h>

/* Frames are closed at this much in all. With the copy being written, it stays within 1 MB. */
#define BATCH_SIZE (256 * KIB)

/* Room in a store-and-forward buffer for the event that fills it, and for the last readings. */
#define FULL_MARGIN (16 * KIB)

/* Disk space held back, so that a full disk still lets the capture say why it ended. */
#define RESERVE_SIZE (256 * KIB)
#define RESERVE_FILE ".reserve"

struct apc_writer {
	const struct apc_output *output;
	struct capture *capture;
	struct apc_encoder *encoder;
	const size_t *pending;
	struct buffer frames;
	size_t hold_limit; /* 0 when streaming */
	uint64_t written;
	int64_t final_size; /* -1 until the capture is finished */
	int fd, reserve_fd;
	int write_errno;
	struct buffer side_file; /* as last written */
};

struct apc_writer *apc_writer_new(const struct apc_output *output, struct capture *capture,
				  const struct intern *images)
{
	struct apc_writer *writer = xzalloc(1, sizeof(*writer));

	writer->output = output;
	writer->capture = capture;
	writer->final_size = -1;
	writer->encoder = apc_encoder_new(&capture->facts, images);
	writer->pending = apc_encoder_pending(writer->encoder);
	writer->hold_limit = settings_buffer_size(&capture->settings);
	writer->fd = writer->reserve_fd = -1;
	if (writer->hold_limit)
		buffer_reserve(&writer->frames, writer->hold_limit);
	return writer;
}

void apc_writer_free(struct apc_writer *writer)
{
	if (!writer)
		return;
	file_close(&writer->fd);
	file_close(&writer->reserve_fd);
	apc_encoder_free(writer->encoder);
	buffer_free(&writer->frames);
	buffer_free(&writer->side_file);
	free(writer);
}

/* After a short write, cuts the file back to the last frame that arrived whole. */
static void keep_whole_frames(struct apc_writer *writer)
{
	off_t arrived = lseek(writer->fd, 0, SEEK_CUR) - (off_t)writer->written;
	size_t whole = 0;

	while (whole < writer->frames.size) {
		size_t next = whole + sizeof(uint32_t) + load_le32(writer->frames.data + whole);

		if ((off_t)next > arrived)
			break;
		whole = next;
	}
	writer->written += whole;
	(void)!ftruncate(writer->fd, (off_t)writer->written);
}

static void write_frames(struct apc_writer *writer)
{
	if (writer->write_errno) {
		/* Frames after a gap would refer to names that never reached the disk. */
	} else if (file_write_all(writer->fd, writer->frames.data, writer->frames.size) == 0) {
		writer->written += writer->frames.size;
	} else {
		writer->write_errno = errno;
		keep_whole_frames(writer);
	}
	writer->frames.size = 0;
}

static int check_writes(const struct apc_writer *writer, struct error *error)
{
	if (!writer->write_errno)
		return 0;
	return fail(error, "cannot write %s/%s: %s", writer->output->path, APC_DATA_FILE,
		    strerror(writer->write_errno));
}

static int update_side_file(struct apc_writer *writer, struct error *error)
{
	struct buffer text = { 0 }, *old = &writer->side_file;
	int result = 0;

	xml_finish(side_file_write(writer->capture, writer->final_size), &text);
	if (text.size != old->size || memcmp(buffer_text(&text), buffer_text(old), text.size) != 0)
		result = apc_output_write(writer->output, APC_SIDE_FILE, &text, error);
	buffer_free(old);
	*old = text;
	if (result < 0)
		old->size = 0;
	return result;
}

static int write_descriptions(struct apc_writer *writer, struct error *error)
{
	const struct apc_output *output = writer->output;
	const struct capture_facts *facts = &writer->capture->facts;

	if (apc_output_write_xml(output, APC_CAPTURED_FILE, captured_xml_write(facts), error) < 0 ||
	    apc_output_write_xml(output, APC_EVENTS_FILE, events_xml_write(facts), error) < 0)
		return -1;
	return 0;
}

static void reserve_space(struct apc_writer *writer)
{
	struct error ignored;

	writer->reserve_fd = apc_output_open(writer->output, RESERVE_FILE, &ignored);
	if (writer->reserve_fd < 0)
		return;
	unlinkat(writer->output->fd, RESERVE_FILE, 0);
	for (off_t size = RESERVE_SIZE; size >= (off_t)(16 * KIB); size /= 4)
		if (fallocate(writer->reserve_fd, 0, 0, size) == 0)
			break;
}

int apc_writer_start(struct apc_writer *writer, struct error *error)
{
	struct capture_facts *facts = &writer->capture->facts;

	vec_at(&writer->capture->losses.cores, facts->cores - 1);
	if (write_descriptions(writer, error) < 0 || update_side_file(writer, error) < 0 ||
	    apc_output_write_xml(writer->output, APC_SESSION_FILE,
				 settings_to_xml(&writer->capture->settings), error) < 0)
		return -1;
	writer->fd = apc_output_open(writer->output, APC_DATA_FILE, error);
	if (writer->fd < 0)
		return -1;
	apc_encode_summary(facts, &writer->frames);
	apc_encoder_drain(writer->encoder, &writer->frames);
	if (!writer->hold_limit)
		write_frames(writer);
	reserve_space(writer);
	return check_writes(writer, error);
}

static void close_batch(struct apc_writer *writer)
{
	apc_encoder_drain(writer->encoder, &writer->frames);
	if (!writer->hold_limit)
		write_frames(writer);
}

void apc_write(struct apc_writer *writer, const struct event *event)
{
	if (event->kind == EVENT_LOSS)
		losses_add(&writer->capture->losses, event);
	apc_encode(writer->encoder, event);

	/* What comes before the start has to wait for the summary. */
	if (*writer->pending >= BATCH_SIZE && writer->fd >= 0)
		close_batch(writer);
}

static void take_event(void *writer, const struct event *event)
{
	apc_write(writer, event);
}

struct event_sink apc_writer_sink(struct apc_writer *writer)
{
	return (struct event_sink){ .take = take_event, .context = writer };
}

int32_t apc_writer_new_client(struct apc_writer *writer)
{
	return apc_encoder_new_client(writer->encoder);
}

void apc_write_external(struct apc_writer *writer, int32_t source, struct slice bytes)
{
	apc_encode_external(writer->encoder, source, bytes);
	if (*writer->pending >= BATCH_SIZE)
		close_batch(writer);
}

int apc_writer_flush(struct apc_writer *writer, struct error *error)
{
	if (writer->hold_limit)
		return 0;
	close_batch(writer);
	return check_writes(writer, error) < 0 ? -1 : update_side_file(writer, error);
}

uint64_t apc_writer_size(const struct apc_writer *writer)
{
	return writer->written + writer->frames.size + *writer->pending;
}

bool apc_writer_is_full(const struct apc_writer *writer)
{
	return writer->write_errno ||
	       (writer->hold_limit && apc_writer_size(writer) + FULL_MARGIN >= writer->hold_limit);
}

int apc_writer_end_data(struct apc_writer *writer, struct error *error)
{
	apc_encoder_drain(writer->encoder, &writer->frames);
	write_frames(writer);
	file_close(&writer->reserve_fd);
	return check_writes(writer, error);
}

int apc_writer_finish(struct apc_writer *writer, struct error *error)
{
	struct capture_facts *facts = &writer->capture->facts;

	facts->complete = !writer->write_errno;
	writer->final_size = (int64_t)writer->written;
	if (writer->write_errno) {
		facts->stop_reason = STOP_ERROR;
		facts->duration_ns = -1;
		doubts_add(&writer->capture->doubts, DOUBT_STORED,
			   "the capture ends early because a write failed: %s",
			   strerror(writer->write_errno));
	} else if (write_descriptions(writer, error) < 0) {
		return -1;
	}
	return update_side_file(writer, error);
}
