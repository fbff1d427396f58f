/* Opening a capture: an index of its frames, and what the messages without a time say. */
#include "apc/protocol.h"
#include "apc/reader-internal.h"
#include "util/text.h"

#define DAMAGE_DOUBTS_MAX 5

void doubt_damage(struct doubts *doubts, uint64_t offset)
{
	char *text = xasprintf(
		"damaged data at offset %" PRIu64 "; the rest of that frame is skipped", offset);

	if (doubts_count(doubts, DOUBT_DAMAGE) < DAMAGE_DOUBTS_MAX)
		doubts_add(doubts, DOUBT_DAMAGE, "%s", text);
	else if (!doubts_contain(doubts, text))
		doubts_add(doubts, DOUBT_DAMAGE,
			   "there is more damage; 'gator-dump check' counts it");
	free(text);
}

static void learn_summary(struct apc_reader *reader, const struct message *summary)
{
	struct capture_facts *facts = &reader->capture.facts;
	struct cursor pairs = cursor_over(summary->bytes.data, summary->bytes.size);

	facts->wall_clock = summary->clocks[0];
	facts->uptime = summary->clocks[1];
	facts->monotonic = MAX(MIN(summary->clocks[2], TIME_MAX), -TIME_MAX);
	for (struct slice key; (key = unpack_string(&pairs)).size;)
		facts_add_attribute(facts, key, unpack_string(&pairs));
}

static void learn_cookie(struct apc_reader *reader, int32_t cookie, struct slice name)
{
	const struct capture_facts *facts = &reader->capture.facts;

	/* Where there are no programs, a cookie only labels a process. */
	if (cookie == COOKIE_KERNEL || cookie == COOKIE_UNKNOWN || facts->no_programs)
		return;
	name.size = strnlen(name.data, name.size);

	const struct kernel_module *module = modules_named(&facts->modules, name);

	if (module)
		idmap_put(&reader->module_by_cookie, (uint32_t)cookie)->pointer = (void *)module;
	else
		idmap_put(&reader->image_by_cookie, (uint32_t)cookie)->index =
			intern_bytes(&reader->images, name.data, name.size);
}

/* Takes in what has no time, and may be needed by a message that is earlier in the file. */
static void learn(struct apc_reader *reader, const struct message *message)
{
	struct capture_facts *facts = &reader->capture.facts;
	struct slice text = message->text;

	switch (message->type) {
	case MESSAGE_SUMMARY:
		learn_summary(reader, message);
		break;
	case MESSAGE_CORE_NAME:
		vec_push(&facts->core_names,
			 (struct core_name){
				 .core = message->core,
				 .cpuid = (int32_t)message->value,
				 .name = pool_copy(&facts->pool, text.data, text.size) });
		break;
	case MESSAGE_COOKIE:
		learn_cookie(reader, message->cookie, text);
		break;
	case MESSAGE_EXTERNAL:
		if (message->bytes.size)
			annotations_feed(reader->annotations, message->key, message->bytes);
		break;
	case MESSAGE_DISCONNECT:
		annotations_feed(reader->annotations, message->key, (struct slice){ 0 });
		break;
	case MESSAGE_PERF_SYMBOLS:
		buffer_add(&reader->kallsyms, text.data, text.size);
		break;
	default:
		if (reader->perf)
			perf_frames_learn(reader->perf, message);
	}
}

static void learn_frame(struct apc_reader *reader, struct decoder *decoder,
			const struct frame *frame)
{
	struct message message = { 0 };
	enum decoded decoded;

	decoder_start(decoder, &reader->data, frame);
	while ((decoded = decoder_next(decoder, &message)) == DECODED_MESSAGE)
		learn(reader, &message);
	if (decoded == DECODED_DAMAGE)
		doubt_damage(&reader->capture.doubts, message.offset);
}

/* At equal times, a thread is introduced before it runs, and runs before it is sampled. */
static int rank_of(int type)
{
	static const int ranks[FRAME_TYPE_COUNT] = {
		[FRAME_PROC] = 1,      [FRAME_ACTIVITY] = 2,
		[FRAME_NAME] = 3,      [FRAME_SCHEDULER] = RANK_OF_SWITCHES,
		[FRAME_BACKTRACE] = 5, [FRAME_PERF_DATA] = 5,
		[FRAME_COUNTER] = 6,   [FRAME_BLOCK_COUNTER] = 6,
		[FRAME_IDLE] = 6,
	};

	return type < FRAME_TYPE_COUNT ? ranks[type] : 0;
}

static void file_frame(struct apc_reader *reader, const struct frame *frame)
{
	int core = frame->type == FRAME_PROC ? NO_CORE : frame->core;
	struct idmap_slot *slot = idmap_put(&reader->stream_by_key, id_pair(frame->type, core));

	if (!slot->index) {
		vec_push(&reader->streams, (struct frame_stream){ .type = frame->type,
								  .rank = rank_of(frame->type) });
		slot->index = reader->streams.count;
	}
	vec_push(&reader->streams.items[slot->index - 1].frames, *frame);
	reader->capture.facts.cores = MAX(reader->capture.facts.cores, core + 1);
}

void reader_judge_ending(struct apc_reader *reader)
{
	const struct frame_scan *scan = &reader->scan;
	struct capture_facts *facts = &reader->capture.facts;
	struct doubts *doubts = &reader->capture.doubts;
	int64_t stated_size = reader->layout.sizes.data;
	bool shorter = stated_size >= 0 && scan->at < (uint64_t)stated_size;

	/* Without a side file, only the last frame can show that something is missing. */
	facts->complete |= !reader->layout.has_side_file;
	if (scan->end == SCAN_DAMAGED)
		doubts_add(doubts, DOUBT_INCOMPLETE,
			   "damaged frame length at offset %" PRIu64 "; the rest cannot be read",
			   scan->at);
	else if (scan->end == SCAN_CUT_SHORT || shorter || !scan->at)
		doubts_add(doubts, DOUBT_INCOMPLETE,
			   "the capture is incomplete: it is cut short after offset %" PRIu64,
			   scan->at);
	else if (!facts->complete && facts->stop_reason != STOP_ERROR)
		doubts_add(
			doubts, DOUBT_INCOMPLETE,
			"the capture is incomplete: the recorder was killed, or is still running");
	else
		return;
	facts->complete = false;
	facts->duration_ns = -1;
}

void reader_index(struct apc_reader *reader)
{
	struct decoder decoder = { .layout = &reader->layout };

	for (struct frame frame; frame_scan_next(&reader->scan, &frame);) {
		int type = frame.type;

		if (!type || type == FRAME_SUMMARY || type == FRAME_NAME ||
		    type == FRAME_EXTERNAL || (type == FRAME_PROC && reader->perf))
			learn_frame(reader, &decoder, &frame);
		if (rank_of(type))
			file_frame(reader, &frame);
		else if (type == FRAME_OLD_ANNOTATE || type == FRAME_PERF_AUX)
			reader->unused_frames++;
		else if (type > FRAME_SUMMARY && type != FRAME_EXTERNAL && type != FRAME_PERF_SYNC)
			reader->unknown_frames++;
	}
	decoder_free(&decoder);
}

void reader_doubt_skipped(const struct apc_reader *reader, struct doubts *doubts)
{
	size_t unknown = reader->unknown_frames, unused = reader->unused_frames;

	annotations_doubt(reader->annotations, reader->layout.has_side_file, doubts);
	if (unknown)
		doubts_add(doubts, DOUBT_UNREAD, "frames of unknown types skipped: %zu", unknown);
	if (unused)
		doubts_add(doubts, DOUBT_UNREAD,
			   "frames of SPE data or obsolete annotations skipped: %zu", unused);
}
