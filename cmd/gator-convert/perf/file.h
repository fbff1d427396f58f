/*
 * A perf.data file, or what perf wrote to a pipe, mapped and indexed. A stream is first kept in a
 * scratch file, as are records that were compressed. A file owns its mappings and its parts, and
 * borrows the destination until it is freed. It begins zeroed but for that.
 */
#pragma once

#include "gator-convert/destination.h"
#include "gator-convert/input.h"
#include "gator-convert/perf/order.h"
#include "gator-convert/perf/survey.h"

struct perf_file {
	struct destination *destination;
	struct recording recording;
	struct survey survey;
	struct order order;
	int64_t modified_ns; /* by the wall clock, and so no earlier than the recording's end */
	VEC(struct slice) mappings;
};

/* What is cut short or damaged still opens, and the capture's doubts then say so. */
int perf_file_open(struct perf_file *file, struct input *input, struct error *error);
void perf_file_free(struct perf_file *file);
