/* Shared by the files that make up the reader. */
#pragma once

#include "apc/annotation-reader.h"
#include "apc/energy-reader.h"
#include "apc/message.h"
#include "apc/reader.h"
#include "util/idmap.h"

/* The frames of one type and core, whose messages are in time order. */
struct frame_stream {
	VEC(struct frame) frames;
	size_t next_frame;
	struct decoder decoder;
	struct message message; /* the next to deliver */
	int64_t time;
	int rank; /* decides between equal times */
};

struct apc_reader {
	char *path;
	struct capture_meta meta;
	struct apc_data data;
	struct intern images;
	struct idmap image_by_cookie, counter_by_key;
	VEC(struct frame_stream) streams;
	struct buffer kallsyms;
	struct perf_frames *perf;
	struct annotations *annotations;
	const struct event *annotation_events;
	size_t annotation_count;
	struct energy_reader *energy;
	struct idmap damaged; /* offsets */

	struct event_sink sink;
	unsigned passes;
	int64_t latest;
};

int reader_load_xml(struct apc_reader *reader, struct error *error);
void reader_index(struct apc_reader *reader);
void reader_note_damage(struct apc_reader *reader, uint64_t offset);

/* Sends an event on to the sink. */
void reader_emit(void *reader, const struct event *event);
void reader_emit_counter(struct apc_reader *reader, const struct message *value);

/* perf-frames.c. It learns attributes while indexing, then takes the rest in time order. */
struct perf_frames *perf_frames_new(struct apc_reader *reader);
void perf_frames_free(struct perf_frames *perf);
void perf_frames_learn(struct perf_frames *perf, const struct message *message);
void perf_frames_begin(struct perf_frames *perf);
int64_t perf_frames_time(const struct perf_frames *perf, const struct message *record);
void perf_frames_deliver(struct perf_frames *perf, const struct message *message, int64_t time);
void perf_frames_end(struct perf_frames *perf);
