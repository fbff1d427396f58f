/*
 * The directory of a capture that is being written. It is private to its owner, who under sudo
 * is the calling user, and no file in it is ever opened through a symbolic link. Nor does
 * root reach it through a link that another user has put in a shared directory.
 *
 * The directory is locked with flock() until the output is closed, which tells a reader that the
 * writer is alive.
 */
#pragma once

#include "util/error.h"
#include "xml/xml.h"

#include <sys/types.h>

/* An output owns its strings and descriptors, until it is closed or discarded. */
struct apc_output {
	char *path;
	int fd;
	char *replaced; /* the name that --force gives the old capture, until a commit */
	uid_t owner;    /* -1 leaves it alone */
	gid_t group;
	int parent; /* the directory that holds it, once there is a path */
};

/* The user to whom a capture is given, or -1 if it stays this process's. */
uid_t apc_output_owner(void);

/*
 * Expands @F to `title` and @N to the first free number, adds ".apc", and makes the directory. A
 * failure leaves nothing to close.
 */
int apc_output_create(struct apc_output *output, const char *pattern, const char *title, bool force,
		      struct error *error);

/* Says whether that would find a directory to write in, and writes nothing. */
int apc_output_check(const char *pattern, const char *title, struct error *error);

/* The new capture is there to stay: removes the one that it replaces. */
void apc_output_commit(struct apc_output *output);

/* Removes the new capture, puts back the one that it would have replaced, and closes the output. */
void apc_output_discard(struct apc_output *output);

/* Leaves the directory as it is. Closing twice is harmless. */
void apc_output_close(struct apc_output *output);

/* Makes a subdirectory, to be used and closed as an output of its own. */
int apc_output_subdirectory(const struct apc_output *output, const char *name,
			    struct apc_output *inner, struct error *error);

/* Creates a file that must not exist yet. Returns its descriptor, which the caller closes. */
int apc_output_open(const struct apc_output *output, const char *name, struct error *error);

/* These write or replace a whole file, atomically. The second frees the document. */
int apc_output_write(const struct apc_output *output, const char *name,
		     const struct buffer *contents, struct error *error);
int apc_output_write_xml(const struct apc_output *output, const char *name, xmlNode *root,
			 struct error *error);

/* Whether a file of this name has a meaning of its own in a capture. */
bool apc_name_is_reserved(const char *name);
bool apc_name_is_data_file(const char *name);
