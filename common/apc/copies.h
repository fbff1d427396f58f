/*
 * Copies of sampled programs, kept in a capture because analysis could not find them elsewhere. It
 * begins zeroed but for the first two fields, which it borrows. The names go in the pool.
 */
#pragma once

#include "apc/output.h"
#include "capture/facts.h"

struct apc_copies {
	const struct apc_output *output;
	struct pool *pool;
	uint64_t size; /* of the programs so far, which is limited */
};

/* Copies the whole of `fd` under a free name, and gives that to the image. */
int apc_copies_add(struct apc_copies *copies, int fd, struct capture_image *image,
		   struct error *error);

/* For a file that the user asked for by name, which has no limit. */
bool apc_name_is_taken(const struct apc_output *output, const char *name);
int apc_copy_file(const struct apc_output *output, int fd, const char *name, struct error *error);
