#include "gator-record/flight/snapshot.h"

#include "apc/energy.h"
#include "gator-record/history/excerpt.h"
#include "util/file.h"
#include "util/number.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

struct writing {
	struct recorder *recorder;
	const struct snapshot_setup *setup;

	int energy_file; /* -1 until there are rows, and after a failure */
	bool has_energy;
	int64_t rows_left;
};

static void take_event(void *context, const struct event *event)
{
	struct recorder *recorder = ((struct writing *)context)->recorder;

	recorder_observe(recorder, event);
	apc_write(recorder->writer, event);
}

static void take_cut(void *context, struct walk_end end)
{
	recorder_count_cut(((struct writing *)context)->recorder, 0, end);
}

static void begin_energy(struct writing *writing)
{
	struct recorder *recorder = writing->recorder;
	const struct snapshot_setup *setup = writing->setup;
	struct error error;

	writing->has_energy = true;
	writing->rows_left = energy_rows_before(setup->energy, recorder->capture.facts.duration_ns);
	writing->energy_file =
		energy_create(&recorder->output, setup->energy, setup->energy_meter, &error);
	if (writing->energy_file < 0)
		recorder_warn(recorder, DOUBT_ENERGY, NULL, "%s", error.cause);
}

/* A row has no time but its place, so the first is the one that is nearest to time zero. */
static void take_energy(void *context, int64_t start, struct slice rows)
{
	struct writing *writing = context;
	const struct energy_layout *layout = writing->setup->energy;
	size_t row_size = energy_row_size(layout);
	int64_t count = (int64_t)(rows.size / row_size), skipped = 0;

	if (!writing->has_energy) {
		begin_energy(writing);
		skipped =
			energy_rows_before(layout, MAX(-start - energy_row_time(layout, 1) / 2, 0));
		skipped = MIN(skipped, count);
	}
	count = MIN(count - skipped, writing->rows_left);
	writing->rows_left -= count;
	if (writing->energy_file < 0 ||
	    file_write_all(writing->energy_file, rows.data + skipped * row_size,
			   count * row_size) == 0)
		return;
	recorder_warn(writing->recorder, DOUBT_ENERGY, NULL,
		      "energy readings end early, because a write failed: %m");
	file_close(&writing->energy_file);
}

/* These say nothing of when, or are about the end, which the snapshot shares. */
static bool is_timeless(enum doubt_code code)
{
	return code == DOUBT_SURVIVORS || code == DOUBT_LATE || code == DOUBT_UNFOLLOWED ||
	       code == DOUBT_SAMPLING || code == DOUBT_RECORDER;
}

/* What was noticed or counted while recording may have been before the snapshot begins. */
static void qualify_doubts(struct doubts *doubts, size_t early)
{
	struct doubts qualified = { 0 };

	for (size_t i = 0; i < doubts->all.count; i++) {
		const struct doubt *doubt = &doubts->all.items[i];

		doubts_add_about(&qualified, *doubt, "%s%s", doubt->text,
				 i < early || is_timeless(doubt->code)
					 ? ""
					 : " (counted from the start of the flight recording)");
	}
	doubts_free(doubts);
	*doubts = qualified;
}

/* The other clocks are read afresh, since the time of day may have been set since the start. */
static void move_time_zero(struct capture_facts *facts, int64_t start)
{
	facts->monotonic += start;
	facts->duration_ns -= start;

	int64_t age = clock_ns(CAPTURE_CLOCK) - facts->monotonic;

	facts->wall_clock = clock_ns(CLOCK_REALTIME) - age;
	facts->uptime = clock_ns(CLOCK_BOOTTIME) - age;
	facts->created = facts->wall_clock / NS_PER_SEC;
}

static void describe(struct recorder *recorder, const struct occasion *occasion, int64_t start)
{
	const struct flight_options *options = &recorder->options.flight;
	struct capture_facts *facts = &recorder->capture.facts;
	struct snapshot *snapshot = &facts->snapshot;

	snapshot->trigger = occasion->trigger;
	snapshot->cause = pool_strdup(&facts->pool, occasion->cause);
	snapshot->trigger_ns =
		occasion->time < start ? -1 : MIN(occasion->time - start, facts->duration_ns);
	snapshot->stalled_tid = occasion->is_stall ? occasion->tid : 0;
	snapshot->is_cut_by_size =
		start > MAX(occasion->time - options->keep_ns, 0) ||
		(facts->stop_reason == STOP_SNAPSHOT &&
		 start + facts->duration_ns - occasion->time < options->after_ns);
	if (snapshot->is_cut_by_size)
		recorder_warn(recorder, DOUBT_RECORDER,
			      "raise --keep-size, or lower the sample rate",
			      "the snapshot has %s and not %s, because no more fitted into %s",
			      format_duration(facts->duration_ns).text,
			      format_duration(options->keep_ns + options->after_ns).text,
			      format_size(options->keep_size).text);
}

static void tell_history(struct recorder *recorder, struct history *history,
			 const struct snapshot_setup *setup, int64_t start)
{
	struct writing writing = { .recorder = recorder, .setup = setup, .energy_file = -1 };
	struct excerpt_sink sink = { .events = { .take = take_event, .context = &writing },
				     .annotations = recorder->writer,
				     .cut = take_cut,
				     .energy = take_energy };

	vec_foreach(source, &recorder->sources)
		if (source->operations->rewind)
			source->operations->rewind(source->self);
	excerpt_tell(history, start, &sink, &recorder->capture.facts.snapshot);
	file_close(&writing.energy_file);
	if (history->annotations.has_overflowed)
		recorder_warn(
			recorder, DOUBT_ANNOTATIONS, NULL,
			"some channels lack their names, or counters their values, because programs described more than %s of them",
			format_size(PAST_ANNOTATIONS_MAX).text);
}

/* Some file systems cannot sync a directory. Takes over `fd`. */
static int sync_tree(int fd)
{
	int result = fsync(fd) < 0 && errno != EINVAL ? -1 : 0;
	DIR *directory = result < 0 ? NULL : fdopendir(fd);

	if (!directory) {
		file_close(&fd);
		return result;
	}
	for (const struct dirent *entry; result == 0 && (entry = readdir(directory));)
		if (*entry->d_name != '.')
			result = sync_tree(openat(fd, entry->d_name,
						  O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
	closedir(directory);
	return result;
}

/* What sets off a snapshot may be about to bring the board down. */
static int make_durable(const struct apc_output *output, struct error *error)
{
	int parent = openat(output->parent, ".", O_RDONLY | O_CLOEXEC);

	if (parent >= 0)
		fsync(parent);
	file_close(&parent);
	if (sync_tree(openat(output->fd, ".", O_RDONLY | O_CLOEXEC)) < 0)
		return fail(error, "cannot write %s: %m", output->path);
	return 0;
}

int snapshot_write(struct recorder *recorder, struct history *history,
		   const struct snapshot_setup *setup, const struct occasion *occasion,
		   struct error *error)
{
	struct capture *capture = &recorder->capture;
	int64_t start =
		excerpt_choose_start(history, occasion->time - recorder->options.flight.keep_ns);

	if (apc_output_create(&recorder->output, setup->pattern, capture->settings.title, false,
			      error) < 0)
		return -1;
	start = MIN(start, capture->facts.duration_ns);
	recorder_judge(recorder);
	if (start)
		qualify_doubts(&capture->doubts, setup->early_doubts);
	move_time_zero(&capture->facts, start);
	describe(recorder, occasion, start);
	losses_free(&capture->losses);
	recorder->samples = 0;
	recorder->writer = apc_writer_new(&recorder->output, capture, &recorder->images);

	int result = apc_writer_start(recorder->writer, error);

	if (result == 0) {
		tell_history(recorder, history, setup, start);
		result = recorder_finish(recorder, result, error);
	}
	if (result == 0 && make_durable(&recorder->output, error) == 0)
		return 0;
	apc_output_discard(&recorder->output);
	error_set_remedy(error, "%s", "");
	return -1;
}
