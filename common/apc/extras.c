#include "apc/extras.h"

#include "apc/message.h"
#include "apc/protocol.h"

#define EXTRAS_VERSION 1

/* Clear of the protocol's, so that no frame can be taken for one of the other file's. */
enum { EXTRA_VERSION = 32, EXTRA_LOSS };

static void add_frame(struct buffer *out, struct buffer *body)
{
	pack_le32(out, body->size);
	buffer_add(out, body->data, body->size);
	buffer_free(body);
}

void extras_add_version(struct buffer *out)
{
	struct buffer body = { 0 };

	pack(&body, EXTRA_VERSION, EXTRAS_VERSION);
	add_frame(out, &body);
}

void extras_add_loss(struct buffer *out, const struct event *loss)
{
	struct buffer body = { 0 };

	pack(&body, EXTRA_LOSS, loss->time, loss->loss.length, MAX(loss->core, 0),
	     (int64_t)MIN(loss->loss.lost, INT64_MAX), (int64_t)loss->loss.throttled);
	add_frame(out, &body);
}

static void read_losses(struct cursor *in, struct losses *losses)
{
	while (cursor_left(in) && !in->failed) {
		struct event loss = { .kind = EVENT_LOSS };

		loss.time = unpack_within(in, 0, TIME_MAX);
		loss.loss.length = unpack_within(in, 0, TIME_MAX);
		loss.core = unpack_core_number(in);
		loss.loss.lost = unpack_within(in, 0, INT64_MAX);
		loss.loss.throttled = unpack_within(in, 0, INT64_MAX);
		if (!in->failed)
			vec_push(&losses->timed, loss);
	}
}

/* Returns whether reading can go on. */
static bool read_frame(const struct frame *frame, const struct buffer *bytes, bool is_first,
		       struct capture *capture)
{
	struct cursor in = cursor_over(bytes->data, bytes->size);

	if (is_first)
		return frame->type == EXTRA_VERSION && unpack(&in) == EXTRAS_VERSION;
	if (frame->type == EXTRA_LOSS)
		read_losses(&in, &capture->losses);
	return frame->type && !in.failed;
}

uint64_t extras_read(const char *directory, struct capture *capture)
{
	struct apc_data data = { 0 };
	struct frame_scan scan = { .data = &data };
	struct buffer bytes = { 0 };
	struct error ignored;
	struct frame frame;
	uint64_t size = 0;

	if (apc_data_add_file(&data, directory, APC_EXTRAS_FILE, &ignored) < 0)
		return 0;
	while (frame_scan_next(&scan, &frame) && apc_data_load(&data, &frame, &bytes) == 0 &&
	       read_frame(&frame, &bytes, size == 0, capture))
		size = scan.at;
	buffer_free(&bytes);
	apc_data_close(&data);
	return size;
}
