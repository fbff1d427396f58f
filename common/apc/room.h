/*
 * Room on the disk that a capture is written to. A reserve holds some back in a file that has no
 * name, so that a full disk still lets the capture be closed. It owns that file's descriptor, which
 * is -1 while it holds nothing. Where the file system cannot allocate ahead, it holds nothing.
 */
#pragma once

#include "apc/output.h"

struct reserve {
	int fd;
	uint64_t optional; /* the part that is for symbols and copies, which can be done without */
};

/* How much more a file of `size` bytes can take. */
uint64_t room_in_file(int fd, uint64_t size);

/* These take the size of the side file, which has to be written once more at the end. */
void reserve_take(struct reserve *reserve, const struct apc_output *output, size_t side_file);
void reserve_grow(struct reserve *reserve, size_t side_file);
void reserve_release_optional(struct reserve *reserve, size_t side_file);

void reserve_release(struct reserve *reserve);
