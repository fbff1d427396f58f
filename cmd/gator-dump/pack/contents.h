/* What goes into a pack. The lists borrow from the dump, and last no longer than it. */
#pragma once

#include "gator-dump/analysis/listing.h"
#include "gator-dump/dump.h"

struct pack_contents {
	needed_files needed; /* for names, lines and instructions */
	needed_files own;    /* the rest of the capture; their kinds mean nothing */
	string_list lacks;   /* sentences on what is not there */
	struct intern places;
	struct listing_context listings; /* which holds the source files */
	struct pool pool;
};

/* The contents must be freed even if this fails. */
int pack_contents_find(struct pack_contents *contents, struct dump *dump, struct error *error);
void pack_contents_free(struct pack_contents *contents);
