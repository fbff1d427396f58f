/*
 * The files that a recording's threads had mapped: what identifies each, and where this machine has
 * it. The set owns its table of images, and borrows the recording and the options until it is
 * freed.
 */
#pragma once

#include "gator-convert/destination.h"
#include "gator-convert/perf/recording.h"
#include "unwind/setup.h"

/* `ended_ns` is by the wall clock. A file that was written later is not the one that was mapped. */
struct recorded_images *recorded_images_new(const struct recording *recording,
					    const struct options *options, int64_t ended_ns);
/* Accepts NULL. */
void recorded_images_free(struct recorded_images *images);

/* For the tracker, and for the unwinder. */
struct image_namer recorded_images_namer(struct recorded_images *images);
struct image_files recorded_images_files(struct recorded_images *images);

/* Notes the images on a sample's or a charge's stack. */
void recorded_images_observe(struct recorded_images *images, const struct event *event);

/*
 * Describes those in the capture's facts, which then borrow the set's strings. Those that
 * gator-dump would not find by itself are copied into the capture.
 */
void recorded_images_finish(struct recorded_images *images, struct destination *destination);

/* Where perf keeps its copy of the file with this build id: a folder, or for an old perf the file.
 */
const char *build_id_cache_path(const char *build_id, struct pool *pool);
