/* The Arm Energy Probe's serial port and commands. Every wait has a deadline. */
#pragma once

#include "capture/settings.h"

#define PROBE_CHANNELS 3

/* Returns the device of the first probe that is plugged in, as a path in `pool`, or NULL. */
const char *probe_find(struct pool *pool);

/* Returns a raw, locked port that does not block, for probe_close() to close, or -1. */
int probe_open(const char *device, struct error *error);

/*
 * Resets the probe, checks what it is, chooses the channels and starts it. Its first frame is the
 * next thing to read. On failure, errno is EPROTO if it answered wrongly, and ETIMEDOUT if it did
 * not answer.
 */
int probe_start(int fd, const struct energy_settings *settings, struct error *error);

/* Stops the probe, and closes the port unless that is -1. */
void probe_close(int *fd);
