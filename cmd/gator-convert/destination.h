/*
 * The capture that a conversion is making. It owns the description and the directory. Unless it is
 * committed, freeing it removes the directory, so a failed or interrupted conversion leaves
 * nothing.
 */
#pragma once

#include "apc/output.h"
#include "capture/capture.h"
#include "gator-convert/input.h"
#include "gator-convert/options.h"

struct destination {
	struct capture capture;
	struct apc_output output;
	int64_t next_progress;
};

void destination_init(struct destination *destination);
void destination_free(struct destination *destination);

/* Makes the directory, and titles the capture after the input. A dry run has no directory. */
int destination_create(struct destination *destination, const struct options *options,
		       const struct input *input, struct error *error);

/* A file with no name, for what may not fit in memory, though a dry run keeps it there. The caller
 * closes it. */
int destination_scratch(const struct destination *destination, struct error *error);

/* Fails once the user has interrupted the conversion. `whole` is 0 if it is not known. */
int destination_progress(struct destination *destination, const char *step, uint64_t done,
			 uint64_t whole, struct error *error);

/* Keeps the capture, and prints its path. */
void destination_commit(struct destination *destination);
