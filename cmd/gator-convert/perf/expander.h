/*
 * Expands what "perf record -z" compressed. The pieces make one stream, in which a record may
 * straddle two of them, so it is written out whole before it is read. An expander owns the
 * descriptor that it writes to.
 */
#pragma once

#include "util/error.h"

/* Copies of stacks compress some hundredfold. Only a file made to fill the disk comes near this. */
#define EXPANSION_MAX 4096

struct expander {
	int fd;
	uint64_t taken, written;
	struct ZSTD_DCtx_s *context; /* made on first need */
	bool is_damaged;             /* the rest of the stream is then passed over */
};

/* A damaged piece is no failure, since what came before it is good. */
int expander_feed(struct expander *expander, struct slice piece, struct error *error);
void expander_close(struct expander *expander);
