/*
 * The data file for events that protocol 23 cannot carry, which are losses, charges and waits. It
 * has the same framing, and frames of types of its own. See gator-apc(5).
 */
#pragma once

#include "apc/frames.h"
#include "capture/capture.h"

/* How a message of a frame of waits begins. A wait's reason, or a waker's kind, is added. */
enum {
	CODE_STRANGER,
	CODE_WAIT = 8,
	CODE_WAKEUP = 16,
	CODE_STRANGERS_WAKEUP = 24,
	CODE_LAST_OF_WAITS = 31,
};

/* The file as it is open for reading. A zeroed one is that of a capture that has none. */
struct extras {
	struct apc_data data;
	struct frame_scan scan;
	bool is_spoilt; /* nothing beyond `size` can be read, however the file grows */
	frame_list charges, waits;
	uint64_t size; /* of what could be read; 0 if it is missing or of a later version */
};

/* These append a frame. The last two empty the encoder's messages into one, if there are any. */
void extras_add_version(struct buffer *out);
void extras_add_loss(struct buffer *out, const struct event *loss);
void extras_add_charges(struct buffer *out, struct buffer *messages);
void extras_add_waits(struct buffer *out, struct buffer *messages);

/*
 * Opens the file in `directory`, and adds its losses to the capture's timed ones. A further call
 * takes in what is new. The extras must not move from the first call on.
 */
void extras_index(struct extras *extras, const char *directory, struct capture *capture);
void extras_close(struct extras *extras);
