/*
 * A temporary copy of the one capture in a zip. It is a real folder, because libelf maps files and
 * libdw looks beside them. It is private, and is removed however the program ends.
 */
#pragma once

#include "util/error.h"

/* A zeroed one is empty. */
struct unzipped {
	char *folder; /* with no links in its path */
	struct sweeper *sweeper;
};

/* `unwanted` is a folder in the capture to leave out, or NULL. A failure leaves nothing. */
int unzip(struct unzipped *unzipped, const char *path, const char *unwanted, struct error *error);
void unzipped_remove(struct unzipped *unzipped);
