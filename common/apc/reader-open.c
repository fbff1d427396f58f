/* Opening a capture: its XML files, and an index of its frames. */
#include "apc/protocol.h"
#include "apc/reader-internal.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <sys/stat.h>

#define DAMAGE_NOTES_MAX 5
#define KALLSYMS_MAX     (256 * MIB)

/* The path of a regular file in the capture, or NULL with errno set. */
static const char *member(struct apc_reader *reader, const char *name)
{
	const char *path = pool_printf(&reader->meta.pool, "%s/%s", reader->path, name);
	int fd = file_open_regular(AT_FDCWD, path);

	if (fd < 0)
		return NULL;
	file_close(&fd);
	return path;
}

static int load_captured(struct apc_reader *reader, struct error *error)
{
	const char *path = member(reader, APC_CAPTURED_FILE);
	int cause = errno;
	struct stat status;

	if (!path && (cause == EACCES || stat(reader->path, &status) < 0)) {
		error_set(error, "cannot read %s: %s", reader->path, strerror(cause));
		return cause == EACCES
			       ? fail_remedy(error, "a capture is private to whoever recorded it")
			       : -1;
	}
	if (!path) {
		error_set(error, "%s is not a capture: it has no %s", reader->path,
			  APC_CAPTURED_FILE);
		return fail_remedy(error,
				   "name a .apc directory; gator-convert makes one from a log");
	}
	xmlNode *root = xml_load_as(path, "captured", error);
	int result = root ? meta_from_captured_xml(&reader->meta, root, error) : -1;

	xml_free(root);
	return result;
}

static int load_side_file(struct apc_reader *reader, const char *path, struct error *error)
{
	xmlNode *root = xml_load_as(path, "capture_info", error);
	int result = root ? meta_from_side_file(&reader->meta, root, error) : -1;

	xml_free(root);
	return result;
}

static int load_session(struct apc_reader *reader, const char *path, struct error *error)
{
	return settings_load(&reader->meta.settings, path, error);
}

/* Counters keep what captured.xml says of them if no catalogue knows them. */
static void style_counters(struct capture_meta *meta, const struct catalogue *catalogue)
{
	vec_foreach(counter, &meta->counters) {
		const struct catalogue_event *event =
			catalogue_find(catalogue, counter->name, counter->event);
		struct counter_style *style = &counter->style;

		if (!event || style->title != counter->name)
			continue;
		*style = event->style;
		style->title =
			pool_strdup(&meta->pool, *style->title ? style->title : counter->name);
		style->name = pool_strdup(&meta->pool, style->name);
		style->units = pool_strdup(&meta->pool, style->units);
		style->description = pool_strdup(&meta->pool, style->description);
	}
}

static int load_events(struct apc_reader *reader, const char *path, struct error *error)
{
	struct catalogue catalogue = { 0 };
	int result = reader->meta.counters.count ? catalogue_load(&catalogue, path, error) : 0;

	style_counters(&reader->meta, &catalogue);
	catalogue_free(&catalogue);
	return result;
}

static void style_the_rest(struct capture_meta *meta)
{
	struct catalogue builtin = { 0 };

	vec_foreach(counter, &meta->counters)
		if (counter->style.title == counter->name && !builtin.events.count)
			catalogue_load_builtin(&builtin);
	style_counters(meta, &builtin);
	catalogue_free(&builtin);
}

/* The events are worth having even if one of these files is bad. */
static const struct optional_file {
	const char *name;
	int (*load)(struct apc_reader *reader, const char *path, struct error *error);
} optional_files[] = {
	{ .name = APC_SIDE_FILE, .load = load_side_file },
	{ .name = APC_SESSION_FILE, .load = load_session },
	{ .name = APC_EVENTS_FILE, .load = load_events },
};

int reader_load_xml(struct apc_reader *reader, struct error *error)
{
	struct capture_meta *meta = &reader->meta;

	if (load_captured(reader, error) < 0)
		return -1;
	array_foreach(file, optional_files) {
		const char *path = member(reader, file->name);

		if (path && file->load(reader, path, error) < 0)
			meta_flaw(meta, "ignored: %s", error->cause);
	}
	style_the_rest(meta);
	for (size_t i = 0; i < meta->counters.count; i++)
		idmap_put(&reader->counter_by_key, (uint32_t)meta->counters.items[i].key)->index =
			i;

	const char *kallsyms = member(reader, APC_KALLSYMS_FILE);

	if (kallsyms && file_read(AT_FDCWD, kallsyms, KALLSYMS_MAX, &reader->kallsyms) < 0)
		reader->kallsyms.size = 0;
	return 0;
}

void reader_note_damage(struct apc_reader *reader, uint64_t offset)
{
	reader->meta.complete = false;
	if (reader->damaged.count > DAMAGE_NOTES_MAX || idmap_find(&reader->damaged, offset))
		return;
	idmap_put(&reader->damaged, offset);
	if (reader->damaged.count > DAMAGE_NOTES_MAX)
		meta_note(&reader->meta, "there is more damage; 'gator-dump check' counts it");
	else
		meta_note(&reader->meta,
			  "damaged data at offset %" PRIu64 "; the rest of that frame is skipped",
			  offset);
}

static void learn_summary(struct capture_meta *meta, const struct message *summary)
{
	struct cursor pairs = cursor_over(summary->bytes.data, summary->bytes.size);

	meta->wall_clock = summary->clocks[0];
	meta->uptime = summary->clocks[1];
	meta->monotonic = MAX(MIN(summary->clocks[2], TIME_MAX), -TIME_MAX);
	for (struct slice key; (key = unpack_string(&pairs)).size;)
		meta_add_attribute(meta, key, unpack_string(&pairs));

	/* Without privilege gatord polls /proc, which does not say why a thread stopped. */
	if (!meta->perf_frames && meta_attribute(meta, "nosync"))
		meta->no_preemptions = meta->no_io_waits = true;
}

/* Takes in what has no time, and may be needed by a message that is earlier in the file. */
static void learn(struct apc_reader *reader, const struct message *message)
{
	struct capture_meta *meta = &reader->meta;
	struct slice text = message->text;

	switch (message->type) {
	case MESSAGE_SUMMARY:
		learn_summary(meta, message);
		break;
	case MESSAGE_CORE_NAME:
		vec_push(
			&meta->core_names,
			(struct core_name){ .core = message->core,
					    .cpuid = (int32_t)message->value,
					    .name = pool_copy(&meta->pool, text.data, text.size) });
		break;
	case MESSAGE_COOKIE:
		if (message->cookie != COOKIE_KERNEL && message->cookie != COOKIE_UNKNOWN)
			idmap_put(&reader->image_by_cookie, (uint32_t)message->cookie)->index =
				intern_bytes(&reader->images, text.data,
					     strnlen(text.data, text.size));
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
		reader_note_damage(reader, message.offset);
}

/* At equal times, a thread is introduced before it runs, and runs before it is sampled. */
static int rank_of(int type)
{
	static const int ranks[FRAME_TYPE_COUNT] = {
		[FRAME_PROC] = 1,      [FRAME_ACTIVITY] = 2,      [FRAME_NAME] = 3,
		[FRAME_SCHEDULER] = 4, [FRAME_BACKTRACE] = 5,     [FRAME_PERF_DATA] = 5,
		[FRAME_COUNTER] = 6,   [FRAME_BLOCK_COUNTER] = 6, [FRAME_IDLE] = 6,
	};

	return type < FRAME_TYPE_COUNT ? ranks[type] : 0;
}

static void file_frame(struct apc_reader *reader, struct idmap *streams, const struct frame *frame)
{
	int core = frame->type == FRAME_PROC ? NO_CORE : frame->core;
	struct idmap_slot *slot = idmap_put(streams, id_pair(frame->type, core));

	if (!slot->index) {
		vec_push(&reader->streams, (struct frame_stream){ .decoder.meta = &reader->meta,
								  .rank = rank_of(frame->type) });
		slot->index = reader->streams.count;
	}
	vec_push(&reader->streams.items[slot->index - 1].frames, *frame);
	reader->meta.cores = MAX(reader->meta.cores, core + 1);
}

static void judge_ending(struct capture_meta *meta, const struct frame_scan *scan)
{
	bool shorter = meta->data_size >= 0 && scan->at < (uint64_t)meta->data_size;

	if (scan->end == SCAN_DAMAGED)
		meta_note(meta,
			  "damaged frame length at offset %" PRIu64 "; the rest cannot be read",
			  scan->at);
	else if (scan->end == SCAN_CUT_SHORT || shorter || !scan->at)
		meta_note(meta, "the capture is incomplete: it is cut short after offset %" PRIu64,
			  scan->at);
	else if (!meta->complete && meta->stop_reason != STOP_ERROR)
		meta_note(
			meta,
			"the capture is incomplete: the recorder was killed, or is still running");
	else
		return;
	meta->complete = false;
	meta->duration_ns = -1;
}

void reader_index(struct apc_reader *reader)
{
	struct capture_meta *meta = &reader->meta;
	struct frame_scan scan = { .data = &reader->data };
	struct decoder decoder = { .meta = meta };
	struct idmap streams = { 0 };
	size_t unknown = 0, unused = 0;
	bool finished = meta->complete || !meta->has_side_file;

	for (struct frame frame; frame_scan_next(&scan, &frame);) {
		int type = frame.type;

		if (!type || type == FRAME_SUMMARY || type == FRAME_NAME ||
		    type == FRAME_EXTERNAL || (type == FRAME_PROC && reader->perf))
			learn_frame(reader, &decoder, &frame);
		if (rank_of(type))
			file_frame(reader, &streams, &frame);
		else if (type == FRAME_OLD_ANNOTATE || type == FRAME_PERF_AUX ||
			 type == FRAME_PERF_SYNC)
			unused += type != FRAME_PERF_SYNC;
		else
			unknown += type > FRAME_SUMMARY && type != FRAME_EXTERNAL;
	}
	meta->complete = finished;
	judge_ending(meta, &scan);
	meta->complete &= !reader->damaged.count;
	reader->annotation_events =
		annotations_finish(reader->annotations, &reader->annotation_count);
	if (unknown)
		meta_note(meta, "frames of unknown types skipped: %zu", unknown);
	if (unused)
		meta_note(meta, "frames of SPE data or obsolete annotations skipped: %zu", unused);
	decoder_free(&decoder);
	idmap_free(&streams);
}
