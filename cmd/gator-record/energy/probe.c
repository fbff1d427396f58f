/* The Arm Energy Probe as a source. Once it has started, nothing that it does ends the capture. */
#include "gator-record/energy/probe-frames.h"
#include "gator-record/flight/flight.h"
#include "util/file.h"
#include "util/number.h"

#include <errno.h>
#include <unistd.h>

/* Well short of the 6.5 s after which a gap's length could no longer be told. */
#define SILENCE_MAX_NS (2 * NS_PER_SEC)

/* How long the first frame may take, and for how long after it frames are timed. */
#define FIRST_FRAME_NS NS_PER_SEC
#define TIMING_NS      (50 * NS_PER_MS)

/* The longest wait for the capture's last frames to cross the bus. */
#define LAST_FRAMES_NS (300 * NS_PER_MS)

#define READ_SIZE (16 * KIB)

#define METER_NAME "ARM Streamline Energy Probe"

struct probe {
	struct recorder *recorder;
	struct energy_layout layout;
	struct probe_frames frames;
	struct buffer first_frames;
	int port, file;
	int64_t started; /* a reading of the capture's clock */
	int64_t last_heard;
	int64_t rows_kept; /* by a flight recorder */
};

static void give_up(struct probe *probe, const char *reason)
{
	recorder_warn(
		probe->recorder, DOUBT_ENERGY, NULL, "the energy probe %s; its readings end at %s",
		reason,
		format_duration(energy_row_time(&probe->layout, MAX(probe->frames.next_row, 0)))
			.text);
	recorder_unwatch(probe->recorder, probe->port);
	probe_close(&probe->port);
}

static void on_data(void *self, int fd)
{
	struct probe *probe = self;
	char bytes[READ_SIZE];
	ssize_t size = read(fd, bytes, sizeof(bytes));

	if (size < 0 && errno == EAGAIN)
		return;
	if (size <= 0) {
		give_up(probe, "was unplugged");
		return;
	}
	probe->last_heard = recorder_now(probe->recorder);
	probe_frames_feed(&probe->frames, (struct slice){ .data = bytes, .size = size },
			  probe->last_heard);
	if (probe->frames.lost_framing)
		give_up(probe, "lost part of a frame");
}

/*
 * Frames carry no time, and any one of them may be read late. The promptest shows when the probe
 * began. They are watched for a time and not counted, because after a stall the first thousands are
 * all late. Returns whether there were any.
 */
static bool time_first_frames(struct probe *probe)
{
	int64_t deadline = clock_ns(CAPTURE_CLOCK) + FIRST_FRAME_NS, count = 0;
	char bytes[READ_SIZE];

	while (clock_ns(CAPTURE_CLOCK) < deadline) {
		if (poll(&(struct pollfd){ .fd = probe->port, .events = POLLIN }, 1, 10) <= 0)
			continue;
		ssize_t size = read(probe->port, bytes, sizeof(bytes));
		int64_t now = clock_ns(CAPTURE_CLOCK);

		if (size <= 0)
			break;
		if (!count)
			deadline = now + TIMING_NS;
		buffer_add(&probe->first_frames, bytes, size);
		count = (int64_t)(probe->first_frames.size / probe_frame_size(&probe->layout));
		probe->started = MIN(probe->started, now - energy_row_time(&probe->layout, count));
	}
	return count > 0;
}

static int start(void *self, struct error *error)
{
	struct probe *probe = self;

	(void)error;
	probe_frames_init(&probe->frames, &probe->layout,
			  probe->started - probe->recorder->capture.facts.monotonic);
	probe_frames_feed(&probe->frames,
			  (struct slice){ .data = probe->first_frames.data,
					  .size = probe->first_frames.size },
			  0);
	recorder_watch(probe->recorder, probe->port, POLLIN, on_data, probe);
	return 0;
}

/* What a history has cannot be taken back, so it gets only rows that are known to be whole. */
static void keep_rows(struct probe *probe)
{
	struct probe_frames *frames = &probe->frames;
	int64_t end = probe->port < 0 ? frames->next_row : frames->sound_rows;
	size_t size = MAX(end - probe->rows_kept, 0) * energy_row_size(&probe->layout);

	if (!size)
		return;
	history_add_energy(flight_history(probe->recorder->flight),
			   energy_row_time(&probe->layout, probe->rows_kept),
			   energy_row_time(&probe->layout, end),
			   (struct slice){ .data = frames->rows.data, .size = size });
	buffer_drop_front(&frames->rows, size);
	probe->rows_kept = end;
}

static void write_rows(struct probe *probe)
{
	struct buffer *rows = &probe->frames.rows;

	if (probe->recorder->flight) {
		keep_rows(probe);
		return;
	}
	if (probe->file >= 0 && file_write_all(probe->file, rows->data, rows->size) < 0) {
		recorder_warn(probe->recorder, DOUBT_ENERGY, NULL,
			      "energy readings end early, because a write failed: %m");
		file_close(&probe->file);
	}
	rows->size = 0;
}

static void tick(void *self, int64_t now)
{
	struct probe *probe = self;
	size_t held = settings_buffer_size(&probe->recorder->capture.settings);

	if (probe->port >= 0 && now - probe->last_heard > SILENCE_MAX_NS)
		give_up(probe, "fell silent");
	if (!held)
		write_rows(probe);
	else if (probe->frames.rows.size >= held)
		recorder_stop(probe->recorder, STOP_BUFFER_FULL);
}

static void take_last_frames(void *self)
{
	struct probe *probe = self;
	struct recorder *recorder = probe->recorder;
	int64_t rows = energy_rows_before(&probe->layout, recorder->capture.facts.duration_ns);
	int64_t deadline = recorder_now(recorder) + LAST_FRAMES_NS;

	while (probe->port >= 0 && probe->frames.next_row < rows &&
	       recorder_now(recorder) < deadline)
		if (poll(&(struct pollfd){ .fd = probe->port, .events = POLLIN }, 1, 1) > 0)
			on_data(probe, probe->port);
	if (probe->port >= 0 && probe->frames.next_row < rows)
		give_up(probe, "fell silent");
	probe_close(&probe->port);
	write_rows(probe);
	rows = MAX(MIN(rows, probe->frames.next_row), 0);
	if (probe->file >= 0)
		(void)!ftruncate(probe->file, (off_t)(rows * energy_row_size(&probe->layout)));
}

static void judge(void *self)
{
	const struct probe *probe = self;

	if (probe->frames.gaps)
		recorder_warn(
			probe->recorder, DOUBT_ENERGY, NULL,
			"gaps in the energy probe's frames: %" PRId64
			" (%s in all), filled with the reading before",
			probe->frames.gaps,
			format_duration(energy_row_time(&probe->layout, probe->frames.missing))
				.text);
}

static void close_source(void *self)
{
	struct probe *probe = self;

	probe_close(&probe->port);
	file_close(&probe->file);
	probe_frames_free(&probe->frames);
	buffer_free(&probe->first_frames);
	free(probe);
}

static int prepare_output(struct probe *probe, struct error *error)
{
	struct recorder *recorder = probe->recorder;

	if (recorder->flight) {
		flight_describe_energy(recorder->flight, &probe->layout, METER_NAME);
		return 0;
	}
	probe->file = energy_create(&recorder->output, &probe->layout, METER_NAME, error);
	return probe->file < 0 ? -1 : 0;
}

static int open_port(struct capture *capture, struct error *error)
{
	const char *device = capture->settings.energy.device;

	device = device && *device ? device : probe_find(&capture->facts.pool);
	if (device)
		return probe_open(device, error);
	error_set(error, "no Arm Energy Probe is plugged in");
	return fail_remedy(error, "if one is, name its serial port with --energy-device");
}

/* On failure, errno is as probe_start() leaves it. */
static int start_probe(struct probe *probe, const struct energy_settings *settings,
		       struct error *error)
{
	energy_layout_for(&probe->layout, settings);
	if (probe_start(probe->port, settings, error) < 0)
		return -1;
	if (time_first_frames(probe))
		return 0;
	error_set(error, "the energy probe sends no readings");
	errno = ETIMEDOUT;
	return -1;
}

int energy_probe_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .start = start,
							     .tick = tick,
							     .drain = take_last_frames,
							     .judge = judge,
							     .close = close_source };
	struct energy_settings *settings = &recorder->capture.settings.energy;
	int port = settings->type == ENERGY_PROBE ? open_port(&recorder->capture, error) : -1;

	if (port < 0)
		return settings->type == ENERGY_PROBE ? -1 : 0;
	struct probe *probe = xzalloc(1, sizeof(*probe));

	*probe = (struct probe){
		.recorder = recorder, .port = port, .file = -1, .started = INT64_MAX
	};
	if (start_probe(probe, settings, error) == 0) {
		recorder_add_source(recorder, &operations, probe);
		return prepare_output(probe, error);
	}
	bool is_something_else = errno == EPROTO;

	close_source(probe);
	if (is_something_else)
		return -1;
	recorder_warn(recorder, DOUBT_ENERGY, "plug it in again", "%s; recording without energy",
		      error->cause);
	settings->type = ENERGY_NONE;
	return 0;
}
