#include "apc/follower.h"

#include "apc/presence.h"
#include "apc/protocol.h"
#include "apc/reader-internal.h"
#include "machine/cpus.h"
#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <unistd.h>

/* Several of the recorder's flushes have then been missed. */
#define NOTABLE_SILENCE_NS (3 * NS_PER_SEC)

struct apc_follower {
	struct apc_reader *reader;
	struct event_sink sink;
	struct event_query query;
	struct pass *pass; /* NULL until there is a frame to read */
	struct survey survey;
	int64_t energy_reached;
	bool has_tried_energy;

	struct writer_watch watch;
	bool is_at_rest, is_of_this_boot;
	enum recording recording;
	struct error failure;

	/* The side file as it was last read. The reader's facts borrow its images' strings. */
	struct capture side;
	struct stat side_status;
	struct losses placed; /* the counts of those that the extras have given a time */

	/* What is lent: the reader's capture, with doubts and losses of its own. */
	struct capture described;
	struct event_source source;
};

bool apc_is_ready(const char *path)
{
	int directory = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	bool is_ready = faccessat(directory, APC_CAPTURED_FILE, F_OK, 0) == 0 &&
			faccessat(directory, APC_DATA_FILE, F_OK, 0) == 0;

	file_close(&directory);
	return is_ready;
}

static void take_event(void *self, const struct event *event)
{
	struct apc_follower *follower = self;
	const struct capture_facts *facts = &follower->reader->capture.facts;

	survey_feed(&follower->survey, event);
	if (event->kind != EVENT_COUNTER ||
	    !facts->counters.items[event->counter.index].is_unchosen)
		event_emit(&follower->sink, event);
}

/* A count in the side file is never ahead of the extras, so the difference has no time. */
static void describe_losses(struct apc_follower *follower, struct losses *losses)
{
	const struct losses *stated = &follower->side.losses;

	losses->cores.count = 0;
	for (size_t core = 0; core < stated->cores.count; core++) {
		struct core_losses rest = stated->cores.items[core];
		const struct core_losses *placed = vec_at(&follower->placed.cores, core);

		rest.lost -= MIN(rest.lost, placed->lost);
		rest.throttled -= MIN(rest.throttled, placed->throttled);
		vec_push(&losses->cores, rest);
	}
	losses->lacks_gaps = losses_total(losses).lost;
	losses->is_uncounted = follower->reader->capture.losses.is_uncounted;
}

static void describe(struct apc_follower *follower)
{
	struct apc_reader *reader = follower->reader;
	struct capture *described = &follower->described;
	struct doubts *doubts = &described->doubts;

	doubts_free(doubts);
	vec_foreach(doubt, &reader->capture.doubts.all)
		doubts_add_copy(doubts, doubt);
	vec_foreach(doubt, &follower->side.doubts.all)
		doubts_add_copy(doubts, doubt);
	reader_doubt_skipped(reader, doubts);
	if (follower->survey.latest)
		survey_conclude(&follower->survey, doubts);
	if (reader->energy && reader->capture.settings.energy.type == ENERGY_DAQ &&
	    follower->watch.was_locked)
		doubts_add(
			doubts, DOUBT_ENERGY,
			"the DAQ's readings lag by caiman's head start, which only the finished capture corrects");
	described->facts = reader->capture.facts;
	described->settings = reader->capture.settings;
	describe_losses(follower, &described->losses);
	follower->source = (struct event_source){
		.capture = described,
		.images = &reader->images,
		.path = reader->path,
		.kernel_symbols = buffer_text(&reader->kallsyms),
		.lacks_kernel_symbols = reader->source.lacks_kernel_symbols,
	};
}

struct apc_follower *apc_follower_open(const char *path, bool is_at_rest, struct event_sink sink,
				       struct error *error)
{
	struct apc_reader *reader = reader_new(path, error);

	if (!reader)
		return NULL;
	struct apc_follower *follower = xzalloc(1, sizeof(*follower));
	struct capture_facts *facts = &reader->capture.facts;
	const char *boot_id = machine_boot_id(&facts->pool);

	*follower = (struct apc_follower){
		.reader = reader,
		.sink = sink,
		.query = query_for(ALL_EVENTS & ~(EVENT_BIT(EVENT_CHARGE) | EARLIER_SAMPLES)),
		.survey.reader = reader,
		.is_at_rest = is_at_rest,
		.is_of_this_boot = boot_id && facts->boot_id && text_equal(boot_id, facts->boot_id),
	};
	capture_init(&follower->side);
	annotations_skip_text(reader->annotations);
	writer_watch_open(&follower->watch, reader->path);
	describe(follower);
	return follower;
}

void apc_follower_close(struct apc_follower *follower)
{
	if (follower->pass)
		pass_free(follower->pass);
	writer_watch_close(&follower->watch);
	doubts_free(&follower->described.doubts);
	losses_free(&follower->described.losses);
	losses_free(&follower->placed);
	capture_free(&follower->side);
	apc_reader_close(follower->reader);
	free(follower);
}

/* What a recorder learns as it goes. The rest of the side file is settled before any data. */
static void take_news(struct capture_facts *facts, const struct capture_facts *news)
{
	facts->images.count = 0;
	vec_foreach(image, &news->images)
		vec_push(&facts->images, *image);
	for (size_t i = 0; i < news->counters.count; i++)
		facts->counters.items[i].multiplexed |= news->counters.items[i].multiplexed;
	facts->complete = news->complete;
	facts->duration_ns = news->duration_ns;
	facts->stop_reason = news->stop_reason;
	facts->exit_status = news->exit_status;
	facts->exit_signal = news->exit_signal;
}

/* One that cannot be read leaves things as they were. */
static void load_side_file(struct apc_follower *follower, const char *path)
{
	struct apc_reader *reader = follower->reader;
	struct apc_layout layout = { .sizes = APC_SIZES_UNSTATED };
	struct error ignored;
	struct capture side;
	xmlNode *root = xml_load_as(path, "capture_info", &ignored);

	capture_init(&side);
	side.facts.cores = reader->capture.facts.cores;
	for (size_t i = 0; i < reader->layout.keys.count; i++) {
		vec_push(&side.facts.counters, reader->capture.facts.counters.items[i]);
		vec_push(&layout.keys, reader->layout.keys.items[i]);
	}
	if (root && side_file_read(&side, &layout, root, &ignored) == 0) {
		take_news(&reader->capture.facts, &side.facts);
		reader->layout.sizes = layout.sizes;
		capture_free(&follower->side);
		follower->side = side;
	} else {
		capture_free(&side);
	}
	vec_free(&layout.keys);
	xml_free(root);
}

static void look_at_side_file(struct apc_follower *follower)
{
	char *path = xasprintf("%s/" APC_SIDE_FILE, follower->reader->path);
	int fd = file_open_regular(AT_FDCWD, path);
	struct stat now, *before = &follower->side_status;

	if (fd >= 0 && fstat(fd, &now) == 0 &&
	    (now.st_ino != before->st_ino || now.st_size != before->st_size ||
	     file_modified_ns(&now) != file_modified_ns(before))) {
		*before = now;
		load_side_file(follower, path);
	}
	file_close(&fd);
	free(path);
}

static void look_at_extras(struct apc_follower *follower)
{
	struct apc_reader *reader = follower->reader;
	const struct losses *losses = &reader->capture.losses;
	size_t known = losses->timed.count;

	extras_index(&reader->extras, reader->path, &reader->capture);
	reader->extras.charges.count = 0;
	for (size_t i = known; i < losses->timed.count; i++)
		losses_add(&follower->placed, &losses->timed.items[i]);
	if (losses->timed.count > known)
		reader_order_losses(&reader->capture);
}

static bool has_all_its_data(const struct apc_reader *reader)
{
	return reader->capture.facts.complete && reader->scan.end == SCAN_WHOLE &&
	       (int64_t)reader->scan.at >= reader->layout.sizes.data;
}

static bool is_buffered(const struct apc_reader *reader)
{
	return reader->layout.has_side_file && !reader->data.size &&
	       reader->capture.settings.buffer_mode != BUFFER_STREAMING;
}

/* Silence says nothing of a recorder on another machine that writes only at the end. */
static bool is_over(const struct apc_follower *follower, enum presence presence)
{
	const struct apc_reader *reader = follower->reader;

	if (follower->is_at_rest || has_all_its_data(reader) || reader->scan.end == SCAN_DAMAGED ||
	    reader->capture.facts.stop_reason == STOP_ERROR)
		return true;
	if (presence == WRITER_SILENT)
		return follower->is_of_this_boot || !is_buffered(reader);
	return presence == WRITER_GONE;
}

static enum recording judge_ending(struct apc_follower *follower, enum presence presence)
{
	struct apc_reader *reader = follower->reader;
	const struct capture_facts *facts = &reader->capture.facts;
	struct error *failure = &follower->failure;
	bool was_finished = facts->complete || !reader->layout.has_side_file;

	reader_load_last_files(reader);
	reader_judge_ending(reader);
	if (facts->stop_reason == STOP_ERROR)
		error_set(failure, "the recording of %s was stopped by an error", reader->path);
	else if (facts->complete)
		return RECORDING_ENDED;
	else if (reader->scan.end == SCAN_DAMAGED)
		error_set(failure, "%s is damaged at offset %" PRIu64, reader->path,
			  reader->scan.at);
	else if (was_finished)
		error_set(failure, "%s is cut short", reader->path);
	else if (follower->is_at_rest)
		error_set(failure, "%s holds a capture that was never finished", reader->path);
	else if (presence == WRITER_GONE)
		error_set(failure, "the recorder has died without finishing %s", reader->path);
	else
		error_set(
			failure,
			"the recorder seems to have died: %s is unfinished, and has stopped growing",
			reader->path);
	if (reader->scan.at)
		error_set_remedy(failure, "the other reports can read what was written");
	return RECORDING_FAILED;
}

/*
 * The order is the reverse of the writer's, so that each thing is at least as new as the one
 * before: a writer that has gone left its last side file, and that tells of data and extras that
 * are there.
 */
static enum recording look(struct apc_follower *follower)
{
	struct apc_reader *reader = follower->reader;
	enum presence presence = writer_watch_ask(&follower->watch);

	if (reader->layout.has_side_file)
		look_at_side_file(follower);
	if (apc_data_grow(&reader->data) < 0 || reader->data.size < reader->scan.at) {
		error_set(&follower->failure, "%s has been removed or replaced", reader->path);
		reader->capture.facts.complete = false;
		reader->capture.facts.duration_ns = -1;
		return RECORDING_FAILED;
	}
	look_at_extras(follower);
	reader_index(reader);
	if (is_over(follower, presence))
		return judge_ending(follower, presence);
	if (is_buffered(reader))
		return RECORDING_IS_BUFFERED;
	return writer_watch_silence(&follower->watch) < NOTABLE_SILENCE_NS ? RECORDING_GOES_ON
									   : RECORDING_IS_SILENT;
}

enum recording apc_follower_look(struct apc_follower *follower)
{
	if (!recording_is_over(follower->recording))
		follower->recording = look(follower);
	return follower->recording;
}

/* Samples are most of a capture. Some core's last frame but one shows how far the pass will get. */
static void skip_old_samples(struct apc_follower *follower, int64_t until, int64_t depth)
{
	struct apc_reader *reader = follower->reader;
	int64_t last = 0;

	vec_foreach(stream, &reader->streams) {
		const frame_list *frames = &stream->frames;

		if (stream->type != FRAME_BACKTRACE || frames->count < 2)
			continue;
		int64_t time = frame_first_time(&reader->data, frames->items[frames->count - 2], 0);

		if (time <= frame_first_time(&reader->data, frames->items[frames->count - 1], 0))
			last = MAX(last, time);
	}
	follower->query.from = MAX(MIN(last, until) - depth, 0);
	vec_foreach(stream, &reader->streams) {
		size_t old = stream->type == FRAME_BACKTRACE
				     ? frames_find_time(&reader->data, &stream->frames, 0,
							follower->query.from)
				     : 0;

		vec_drop_front(&stream->frames, old);
	}
}

static int64_t read_frames(struct apc_follower *follower, int64_t until, int64_t depth)
{
	struct apc_reader *reader = follower->reader;
	struct capture_facts *facts = &reader->capture.facts;
	bool is_ending = recording_is_over(follower->recording);
	bool is_whole = is_ending && reader->scan.end == SCAN_WHOLE;

	/* The last readings have the very time of the end. */
	if (facts->duration_ns >= 0)
		until = MIN(until, facts->duration_ns + 1);
	if (!follower->pass)
		follower->pass =
			pass_new(reader, &follower->query,
				 (struct event_sink){ .take = take_event, .context = follower },
				 &reader->capture.doubts);
	skip_old_samples(follower, until, depth);
	reader->annotation_events =
		annotations_collect(reader->annotations, &reader->annotation_count);

	int64_t reached = pass_resume(follower->pass, until, is_whole);

	if (reached == INT64_MAX)
		facts->duration_ns = follower->survey.latest;
	else if (is_ending && !is_whole && reached < until)
		facts->duration_ns = reached;
	return facts->duration_ns >= 0 ? MIN(reached, facts->duration_ns) : reached;
}

static void read_energy(struct apc_follower *follower, int64_t reached, int64_t depth)
{
	struct apc_reader *reader = follower->reader;

	if (!follower->has_tried_energy &&
	    (recording_is_over(follower->recording) || energy_has_begun(reader->path))) {
		reader->energy = energy_reader_open(reader->path, &reader->capture);
		follower->has_tried_energy = true;
	}
	if (!reader->energy)
		return;
	int64_t from = MAX(follower->energy_reached, reached - depth);
	int64_t end = energy_reader_grow(reader->energy, &reader->capture.facts);

	end = MIN(end, reached);
	if (from >= end)
		return;
	energy_reader_run(reader->energy, from, end, follower->sink);
	follower->energy_reached = end;
}

int64_t apc_follower_read(struct apc_follower *follower, int64_t until, int64_t depth)
{
	/* gatord's perf records mean nothing before the frames that describe them. */
	bool can_begin = recording_is_over(follower->recording) || follower->reader->streams.count;
	int64_t reached = can_begin ? read_frames(follower, until, depth) : 0;

	read_energy(follower, reached, depth);
	describe(follower);
	return reached;
}

const struct event_source *apc_follower_source(const struct apc_follower *follower)
{
	return &follower->source;
}

const struct error *apc_follower_failure(const struct apc_follower *follower)
{
	return &follower->failure;
}
