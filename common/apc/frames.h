/* A capture's data files, seen as one run of frames. */
#pragma once

#include "util/buffer.h"
#include "util/error.h"
#include "util/vec.h"

#define FRAME_SIZE_MAX (64 * MIB)

struct data_file {
	char *path;
	int fd;
	uint64_t start, size;
};

/* Owns the paths and descriptors of the data files. */
struct apc_data {
	VEC(struct data_file) files;
	uint64_t size;
};

/* A perf data frame holds runs of records from several cores; each run counts as a frame. */
struct frame {
	uint64_t offset; /* of its first message, through all the data files */
	uint32_t size;   /* of its messages */
	int16_t type;    /* 0 for one that does not fit */
	int16_t core;    /* NO_CORE where the type has none */
};

typedef VEC(struct frame) frame_list;

enum scan_end { SCAN_WHOLE, SCAN_CUT_SHORT, SCAN_DAMAGED };

/* One walk through the frames. It borrows the data, and has nothing to free. */
struct frame_scan {
	const struct apc_data *data;
	uint64_t at;
	uint64_t perf_frame_end;
	enum scan_end end; /* once the scan is over; `at` is then where it stopped */
	uint64_t window_start;
	size_t window_size;
	char window[512];
};

/* `data` must be zeroed, and must be closed even after a failure. */
int apc_data_open(struct apc_data *data, const char *directory, struct error *error);
/* Appends one file of any name. */
int apc_data_add_file(struct apc_data *data, const char *directory, const char *name,
		      struct error *error);
void apc_data_close(struct apc_data *data);

/* Takes in what was appended to the last file. Fails if that has been removed or replaced. */
int apc_data_grow(struct apc_data *data);

/* Replaces the buffer's contents with the frame's messages. */
int apc_data_load(const struct apc_data *data, const struct frame *frame, struct buffer *bytes);

/*
 * Begin with a scan that is zeroed but for `data`. Returns false when no whole frame is left. The
 * scan can go on once the data has grown.
 */
bool frame_scan_next(struct frame_scan *scan, struct frame *frame);

/* A frame's first time, which follows `skipped` other numbers: 0 or 1. INT64_MAX if it has none. */
int64_t frame_first_time(const struct apc_data *data, struct frame frame, int skipped);

/* The place of the last frame that begins before `time`, or 0. The frames are in time order. */
size_t frames_find_time(const struct apc_data *data, const frame_list *frames, int skipped,
			int64_t time);
