/* Shared by the files that make up the reader. */
#pragma once

#include "apc/annotation-reader.h"
#include "apc/energy-reader.h"
#include "apc/extras.h"
#include "apc/message.h"
#include "apc/reader.h"
#include "util/idmap.h"

#define RANK_OF_SWITCHES 4

/* The frames of one type and core, whose messages are in time order. */
struct frame_stream {
	frame_list frames;
	int type;
	int rank; /* decides between equal times */
};

/*
 * It owns all that it points to. Opening fills it in, and later passes learn nothing new. But a
 * follower goes on adding to its reader, and takes away the frames that it has read.
 */
struct apc_reader {
	struct event_source source;
	char *path;
	struct capture capture;
	struct apc_layout layout;
	struct apc_data data;
	struct extras extras;
	struct intern images;
	struct idmap image_by_cookie, module_by_cookie, counter_by_key;
	struct idmap process_part_by_key; /* the counter that takes a key's values for processes */
	VEC(struct frame_stream) streams;
	struct idmap stream_by_key; /* a place in those, plus one */
	struct frame_scan scan;     /* as far as they have been indexed */
	size_t unknown_frames, unused_frames;
	struct buffer kallsyms;
	struct perf_frames *perf;     /* NULL unless the capture has such frames */
	struct energy_reader *energy; /* likewise */
	struct annotations *annotations;
	const struct event *annotation_events;
	size_t annotation_count;

	/* Of perf frames only, where finding them again would mean decoding every record. */
	VEC(struct event) thread_events;
	unsigned passes;
};

/* Where the events of one pass go. */
struct delivery {
	const struct apc_reader *reader;
	struct event_sink sink;
	struct doubts *doubts;
	bool is_first; /* the pass that opening makes */
};

/* What only the events can tell. It begins zeroed but for the reader, to whose facts it adds. */
struct survey {
	struct apc_reader *reader;
	int64_t latest;
	bool has_samples, has_wait_reasons;
};

/* reader.c. A new reader knows what the XML files say, and nothing yet of the data. */
struct apc_reader *reader_new(const char *path, struct error *error);
void reader_order_losses(struct capture *capture);
void survey_feed(struct survey *survey, const struct event *event);
void survey_conclude(const struct survey *survey, struct doubts *doubts);

/* reader-files.c. The last files are those that are not whole until the capture has ended. */
int reader_load_files(struct apc_reader *reader, struct error *error);
void reader_load_last_files(struct apc_reader *reader);

/* reader-index.c. The first takes in the frames that it has not seen, and may be repeated. */
void reader_index(struct apc_reader *reader);
void reader_judge_ending(struct apc_reader *reader);
void reader_doubt_skipped(const struct apc_reader *reader, struct doubts *doubts);

/* reader-pass.c */
void reader_pass(struct apc_reader *reader, const struct event_query *query, struct event_sink sink,
		 struct doubts *doubts);

/* A pass that is made in stages, while the capture grows. It borrows its arguments. */
struct pass *pass_new(struct apc_reader *reader, const struct event_query *query,
		      struct event_sink sink, struct doubts *doubts);
void pass_free(struct pass *pass);

/*
 * Delivers the events before `until`, and takes what it has used off the reader's lists. Unless the
 * data `is_whole`, it stops where a stream may still lack a frame. Returns the time before which
 * all has been delivered, which is INT64_MAX at the end of a capture of unknown length.
 */
int64_t pass_resume(struct pass *pass, int64_t until, bool is_whole);

static inline uint32_t reader_image(const struct apc_reader *reader, uint32_t cookie)
{
	const struct idmap_slot *slot = idmap_find(&reader->image_by_cookie, cookie);

	return slot ? slot->index : IMAGE_UNKNOWN;
}

/* Takes a frame that has a cookie for its image. A module's code is the kernel's, at its address.
 */
static inline void reader_locate(const struct apc_reader *reader, struct location *frame)
{
	const struct kernel_module *module = idmap_get(&reader->module_by_cookie, frame->image);

	frame->offset += module ? module->start : 0;
	frame->image = module ? IMAGE_KERNEL : reader_image(reader, frame->image);
}

/* NULL unless captured.xml has the key. */
static inline const struct capture_counter *reader_counter(const struct apc_reader *reader,
							   int32_t key)
{
	const struct idmap_slot *slot = idmap_find(&reader->counter_by_key, (uint32_t)key);

	return slot ? &reader->capture.facts.counters.items[slot->index] : NULL;
}

void doubt_damage(struct doubts *doubts, uint64_t offset);

/* Takes a MESSAGE_COUNTER, and drops it unless captured.xml has its key. */
void deliver_counter(const struct delivery *delivery, const struct message *value);

/*
 * perf-frames.c turns gatord's perf records into events. It learns their attributes while the
 * capture is indexed, and takes the rest in each pass. It borrows the reader that owns it.
 */
struct perf_frames *perf_frames_new(struct apc_reader *reader);
void perf_frames_free(struct perf_frames *perf);
void perf_frames_learn(struct perf_frames *perf, const struct message *message);

/* `delivery` must last until the end of the pass. */
void perf_frames_begin(struct perf_frames *perf, const struct delivery *delivery);
int64_t perf_frames_time(const struct perf_frames *perf, const struct message *record);
void perf_frames_deliver(struct perf_frames *perf, const struct message *message, int64_t time);
void perf_frames_end(struct perf_frames *perf);

/* Gives the capture what the first pass has shown so far. Its images then point into `perf`. */
void perf_frames_conclude(struct perf_frames *perf, struct capture *capture, struct doubts *doubts);
