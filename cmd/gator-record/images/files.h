/*
 * The files behind the recorded processes' mappings. A path alone does not say which file is meant:
 * it may be a container's, or have been replaced. So each distinct file gets an image of its own,
 * and is reached through /proc if its path leads elsewhere. The set owns its descriptors and
 * strings, and borrows the table of images, until it is freed.
 */
#pragma once

#include "perf/maps.h"
#include "unwind/setup.h"
#include "util/idmap.h"

#include <sys/stat.h>

struct mapped_file {
	const char *path;     /* as its process knows it; NULL for an image that was never mapped */
	const char *build_id; /* or NULL */
	bool was_seen;        /* `status` is known to be that of the file that was mapped */
	struct stat status;

	/* Private */
	struct mapping_report latest;
	bool tried_to_open, was_wanted;
	int fd;
};

/* `time_zero` points to the capture's clock at its start. */
struct mapped_files *mapped_files_new(struct intern *images, const int64_t *time_zero);
void mapped_files_free(struct mapped_files *files);

/* For the tracker. */
struct image_namer mapped_files_namer(struct mapped_files *files);

/* For the unwinder. */
struct image_files mapped_files_for_unwinding(struct mapped_files *files);

/* Valid until the next mapping is named. */
const struct mapped_file *mapped_files_get(struct mapped_files *files, uint32_t image);

/*
 * Lends a descriptor of the image's contents, the vDSO's included, until the next call or the next
 * mapping is named. From the first call on the file is held, and so outlives its name, unless
 * descriptors run short while it still has that. Returns -1 if it is out of
 * reach, or has been overwritten. `tid` is a thread that runs the image, or 0.
 */
int mapped_files_open(struct mapped_files *files, uint32_t image, int32_t tid);

/* Lets go of a file. It can be opened again for as long as it has its name, or is mapped. */
void mapped_files_release(struct mapped_files *files, uint32_t image);

/* The set of images that have been mapped or opened since they were last let go. */
const struct idmap *mapped_files_in_use(const struct mapped_files *files);

/* Whether a file is the one that was seen, and has not been written to since. */
bool mapped_file_is(const struct mapped_file *file, const struct stat *status);
bool mapped_file_is_at_its_path(const struct mapped_file *file);

/* Whether a file has had to be done without, for want of a descriptor. */
bool mapped_files_ran_short(const struct mapped_files *files);
