/*
 * Reads a .apc once through, in stages, while it may still be growing. It reads nothing twice, and
 * keeps nothing of what it has passed on. It leaves out charges, the text of annotations and
 * processes' figures.
 */
#pragma once

#include "capture/source.h"

enum recording {
	RECORDING_GOES_ON,
	RECORDING_IS_SILENT,   /* the recorder has written nothing of late, but may be alive */
	RECORDING_IS_BUFFERED, /* it will write nothing until the end */
	RECORDING_ENDED,
	RECORDING_FAILED, /* apc_follower_failure() says how */
};

static inline bool recording_is_over(enum recording recording)
{
	return recording >= RECORDING_ENDED;
}

/* Whether the directory has the files that opening needs. */
bool apc_is_ready(const char *path);

/*
 * The sink is borrowed. Its events come in time order, but for those that were written late and the
 * probe's readings. A capture that `is_at_rest`, as an unzipped one is, is never waited for.
 */
struct apc_follower *apc_follower_open(const char *path, bool is_at_rest, struct event_sink sink,
				       struct error *error);
void apc_follower_close(struct apc_follower *follower);

/* Finds out what has been written since the last look, and whether more will come. */
enum recording apc_follower_look(struct apc_follower *follower);

/*
 * Passes on what the last look found, up to `until`, and returns the time before which all streams
 * have arrived. Samples and the probe's readings may be left out, except in the last `depth` of it.
 */
int64_t apc_follower_read(struct apc_follower *follower, int64_t until, int64_t depth);

/*
 * The capture as the last read left it, as a source that has no read(). Its losses are only those
 * that have no events. Its duration is known by the time that a read reaches it.
 */
const struct event_source *apc_follower_source(const struct apc_follower *follower);

const struct error *apc_follower_failure(const struct apc_follower *follower);
