/*
 * The data file for events that protocol 23 cannot carry, which so far are losses. It has the same
 * framing, and frames of types of its own. See gator-apc(5).
 */
#pragma once

#include "capture/capture.h"

/* These append a frame. The first begins the file, and the second takes an EVENT_LOSS. */
void extras_add_version(struct buffer *out);
void extras_add_loss(struct buffer *out, const struct event *loss);

/*
 * Adds the events of the file in `directory` to the capture's timed losses. Returns how many of its
 * bytes were read, which is 0 if it is missing or of a later version.
 */
uint64_t extras_read(const char *directory, struct capture *capture);
