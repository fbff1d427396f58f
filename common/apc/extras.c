#include "apc/extras.h"

#include "apc/message.h"
#include "apc/protocol.h"

#define EXTRAS_VERSION 1

/* Clear of the protocol's, so that no frame can be taken for one of the other file's. */
enum { EXTRA_VERSION = 32, EXTRA_LOSS, EXTRA_CHARGES, EXTRA_WAITS };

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

static void move_messages(struct buffer *out, int type, struct buffer *messages)
{
	struct buffer body = { 0 };

	if (!messages->size)
		return;
	pack(&body, type);
	buffer_add(&body, messages->data, messages->size);
	add_frame(out, &body);
	messages->size = 0;
}

void extras_add_charges(struct buffer *out, struct buffer *messages)
{
	move_messages(out, EXTRA_CHARGES, messages);
}

void extras_add_waits(struct buffer *out, struct buffer *messages)
{
	move_messages(out, EXTRA_WAITS, messages);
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

/* Returns whether reading can go on. Charges and waits are left for the passes that want them. */
static bool read_frame(struct extras *extras, const struct frame *frame, struct buffer *bytes,
		       struct capture *capture)
{
	if (extras->size && (frame->type == EXTRA_CHARGES || frame->type == EXTRA_WAITS)) {
		frame_list *list = frame->type == EXTRA_WAITS ? &extras->waits : &extras->charges;

		vec_push(list, *frame);
		return true;
	}
	if (apc_data_load(&extras->data, frame, bytes) < 0)
		return false;
	struct cursor in = cursor_over(bytes->data, bytes->size);

	if (!extras->size)
		return frame->type == EXTRA_VERSION && unpack(&in) == EXTRAS_VERSION;
	if (frame->type == EXTRA_LOSS)
		read_losses(&in, &capture->losses);
	return frame->type && !in.failed;
}

static int open_or_grow(struct extras *extras, const char *directory)
{
	struct error ignored;

	if (extras->data.files.count)
		return apc_data_grow(&extras->data);
	extras->scan.data = &extras->data;
	return apc_data_add_file(&extras->data, directory, APC_EXTRAS_FILE, &ignored);
}

void extras_index(struct extras *extras, const char *directory, struct capture *capture)
{
	struct buffer bytes = { 0 };
	struct frame frame;

	if (open_or_grow(extras, directory) < 0)
		return;
	while (!extras->is_spoilt && frame_scan_next(&extras->scan, &frame)) {
		if (read_frame(extras, &frame, &bytes, capture))
			extras->size = extras->scan.at;
		else
			extras->is_spoilt = true;
	}
	buffer_free(&bytes);
}

void extras_close(struct extras *extras)
{
	apc_data_close(&extras->data);
	vec_free(&extras->charges);
	vec_free(&extras->waits);
}
