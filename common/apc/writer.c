#include "apc/writer.h"

#include "apc/description.h"
#include "apc/extras.h"
#include "apc/pack.h"
#include "apc/protocol.h"
#include "apc/room.h"
#include "util/file.h"
#include "util/slice.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Frames are closed at this much in all. With the copy being written, it stays within 1 MB. */
#define BATCH_SIZE (256 * KIB)

/* A batch that does not fit is lost, so batches shrink with the room that is left. */
#define BATCH_SIZE_MIN 512

/* A long annotation is spread over frames of this size. */
#define EXTERNAL_SIZE (16 * KIB)

/* Room in a store-and-forward buffer for the event that fills it, and for the last readings. */
#define FULL_MARGIN (16 * KIB)

struct apc_writer {
	const struct apc_output *output;
	struct capture *capture;
	struct apc_encoder *encoder;
	const size_t *pending;
	struct buffer frames;
	size_t hold_limit; /* 0 when streaming */
	uint64_t written;
	size_t batch_size;
	struct buffer extras;   /* frames that wait for that file */
	struct apc_sizes sizes; /* only that of the extras, until the capture is finished */
	int fd, extras_fd;
	struct reserve reserve;
	int write_errno;
	struct buffer side_file; /* as last written */
};

struct apc_writer *apc_writer_new(const struct apc_output *output, struct capture *capture,
				  const struct intern *images)
{
	struct apc_writer *writer = xzalloc(1, sizeof(*writer));

	writer->output = output;
	writer->capture = capture;
	writer->sizes = APC_SIZES_UNSTATED;
	writer->sizes.extras = 0;
	writer->batch_size = BATCH_SIZE;
	writer->encoder = apc_encoder_new(&capture->facts, images);
	writer->pending = apc_encoder_pending(writer->encoder);
	writer->hold_limit = settings_buffer_size(&capture->settings);
	writer->fd = writer->extras_fd = writer->reserve.fd = -1;
	if (writer->hold_limit)
		buffer_reserve(&writer->frames, writer->hold_limit);
	return writer;
}

void apc_writer_free(struct apc_writer *writer)
{
	if (!writer)
		return;
	file_close(&writer->fd);
	file_close(&writer->extras_fd);
	reserve_release(&writer->reserve);
	buffer_free(&writer->extras);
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

static void append_extras(struct apc_writer *writer, const struct buffer *frames)
{
	if (writer->write_errno)
		return;
	if (file_write_all(writer->extras_fd, frames->data, frames->size) == 0)
		writer->sizes.extras += (int64_t)frames->size;
	else
		writer->write_errno = errno;
}

static void begin_extras(struct apc_writer *writer)
{
	struct buffer version = { 0 };
	struct error ignored;

	writer->extras_fd = apc_output_open(writer->output, APC_EXTRAS_FILE, &ignored);
	if (writer->extras_fd < 0)
		writer->write_errno = errno;
	extras_add_version(&version);
	append_extras(writer, &version);
	buffer_free(&version);
}

/* Most captures have none, so the file is made on first need. */
static void write_extras(struct apc_writer *writer)
{
	if (!writer->extras.size)
		return;
	if (writer->extras_fd < 0 && !writer->write_errno)
		begin_extras(writer);
	append_extras(writer, &writer->extras);
	writer->extras.size = 0;
}

static void write_frames(struct apc_writer *writer)
{
	write_extras(writer);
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

	xml_finish(side_file_write(writer->capture, writer->sizes), &text);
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

static void choose_batch_size(struct apc_writer *writer)
{
	uint64_t room = room_in_file(writer->fd, writer->written);

	room -= MIN(room, writer->frames.size);
	writer->batch_size = MAX(MIN(room / 2, BATCH_SIZE), BATCH_SIZE_MIN);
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
	apc_encoder_drain(writer->encoder, &writer->frames, &writer->extras);
	if (!writer->hold_limit)
		write_frames(writer);
	reserve_take(&writer->reserve, writer->output, writer->side_file.size);
	choose_batch_size(writer);
	return check_writes(writer, error);
}

static void close_batch(struct apc_writer *writer)
{
	apc_encoder_drain(writer->encoder, &writer->frames, &writer->extras);
	if (!writer->hold_limit)
		write_frames(writer);
	choose_batch_size(writer);
}

void apc_write(struct apc_writer *writer, const struct event *event)
{
	if (event->kind == EVENT_LOSS) {
		losses_add(&writer->capture->losses, event);
		extras_add_loss(&writer->extras, event);
	} else if (event->kind == EVENT_COUNTER && event->counter.value) {
		writer->capture->facts.counters.items[event->counter.index].has_moved = true;
	}
	coverage_feed(&writer->capture->coverage, event);
	apc_encode(writer->encoder, event);

	/* What comes before the start has to wait for the summary. */
	if (*writer->pending >= writer->batch_size && writer->fd >= 0)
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
	do {
		struct slice piece = { .data = bytes.data, .size = MIN(bytes.size, EXTERNAL_SIZE) };

		apc_encode_external(writer->encoder, source, piece);
		if (*writer->pending >= writer->batch_size)
			close_batch(writer);
		bytes = piece.size ? slice_from(bytes, piece.size) : piece;
	} while (bytes.size);
}

int apc_writer_flush(struct apc_writer *writer, struct error *error)
{
	if (writer->hold_limit)
		return 0;
	close_batch(writer);
	if (check_writes(writer, error) < 0 || update_side_file(writer, error) < 0)
		return -1;
	reserve_grow(&writer->reserve, writer->side_file.size);
	return 0;
}

uint64_t apc_writer_size(const struct apc_writer *writer)
{
	return writer->written + writer->frames.size + (uint64_t)writer->sizes.extras +
	       writer->extras.size + *writer->pending;
}

bool apc_writer_is_full(const struct apc_writer *writer)
{
	return writer->write_errno ||
	       (writer->hold_limit && apc_writer_size(writer) + FULL_MARGIN >= writer->hold_limit);
}

int apc_writer_end_data(struct apc_writer *writer, struct error *error)
{
	apc_encoder_end(writer->encoder);
	apc_encoder_drain(writer->encoder, &writer->frames, &writer->extras);
	write_frames(writer);
	coverage_end(&writer->capture->coverage, writer->capture->facts.duration_ns);
	reserve_release_optional(&writer->reserve, writer->side_file.size);
	return check_writes(writer, error);
}

int apc_writer_finish(struct apc_writer *writer, struct error *error)
{
	struct capture_facts *facts = &writer->capture->facts;
	struct stat kallsyms;

	reserve_release(&writer->reserve);
	facts->complete = !writer->write_errno;
	writer->sizes.data = (int64_t)writer->written;
	if (fstatat(writer->output->fd, APC_KALLSYMS_FILE, &kallsyms, AT_SYMLINK_NOFOLLOW) == 0)
		writer->sizes.kallsyms = kallsyms.st_size;
	if (writer->write_errno) {
		facts->stop_reason = STOP_ERROR;
		facts->duration_ns = -1;
		doubts_add(&writer->capture->doubts, DOUBT_INCOMPLETE,
			   "the capture ends early because a write failed: %s",
			   strerror(writer->write_errno));
	} else if (write_descriptions(writer, error) < 0) {
		return -1;
	}
	return update_side_file(writer, error);
}
