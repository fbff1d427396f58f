/* For a dry run: prints a recording's first events, as they were understood. */
#pragma once

#include "gator-convert/perf/replay.h"

/* It begins zeroed but for the replay, which it borrows. */
struct preview {
	const struct replay *replay;
	struct table *table;
	size_t rows;
};

/* It also counts the losses in the capture, as a writer would. */
struct event_sink preview_sink(struct preview *preview);
void preview_finish(struct preview *preview);
