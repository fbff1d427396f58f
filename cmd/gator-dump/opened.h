/*
 * A capture that the user named, be it a folder or a zip. A zip is read from a temporary copy, of
 * which the source and the errors show nothing: they speak of the zip. It must not move once open.
 */
#pragma once

#include "apc/reader.h"
#include "gator-dump/zip/unzip.h"

struct opened {
	const char *folder; /* that holds its files */
	struct apc_reader *reader;
	struct event_source source; /* the reader's, but for its path and doubts */
	struct capture capture;     /* of which only the doubts are its own */
	struct unzipped unzipped;
	struct pool pool;
};

/* Without `needs_symbols`, what a pack holds for them is left in the zip. */
int opened_open(struct opened *opened, const char *path, bool needs_symbols, struct error *error);

/* The first half of that, for whoever reads the folder itself. It gives the source its path. */
int opened_unzip(struct opened *opened, const char *path, bool needs_symbols, struct error *error);
void opened_close(struct opened *opened);

/* A message with the capture's files named as the user knows them. It lasts until closing. */
const char *opened_restate(struct opened *opened, const char *text);
void opened_restate_error(struct opened *opened, struct error *error);
