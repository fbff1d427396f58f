/*
 * A National Instruments DAQ as a source. caiman writes energy/ itself, with no timestamps, so its
 * start is worked out from when the file grows, and the rows from before time zero are cut off.
 * A flight recorder has it write into memory instead, and takes the rows away as they come.
 */
#include "apc/energy.h"
#include "apc/protocol.h"
#include "gator-record/energy/caiman.h"
#include "gator-record/flight/flight.h"
#include "util/file.h"
#include "util/number.h"

#include <signal.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

/* NI's driver takes up to 8 s to deliver its first rows, and then a block every 100 ms. */
#define FIRST_ROWS_NS (20 * NS_PER_SEC)
#define LAST_ROWS_NS  (300 * NS_PER_MS)

/* caiman takes this many rows at once, and the last of them stay a while in its stdio buffer. */
#define BLOCK_ROWS 1000

#define TRIMMED_FILE ".trimmed"

#define SCRATCH_PATTERN "/dev/shm/gator-record-daq-@N"

/* Over a night, two crystals drift apart by seconds. So the start is worked out this often. */
#define RETIMING_NS (10 * NS_PER_SEC)

struct daq {
	struct recorder *recorder;
	struct apc_output folder;
	struct caiman caiman;
	struct energy_layout layout;
	int watch;
	int64_t started; /* on the capture's clock, the latest that row 0 can have been taken */

	/* Of a flight recording */
	struct apc_output scratch;
	int64_t rows_kept;
	int64_t lately_started, retimed_at;
};

static int64_t rows_written(const struct daq *daq)
{
	struct stat status;

	if (fstatat(daq->folder.fd, APC_DATA_FILE, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return 0;
	return status.st_size / (off_t)energy_row_size(&daq->layout);
}

static void on_growth(void *self, int fd)
{
	struct daq *daq = self;
	char events[4096];

	(void)!read(fd, events, sizeof(events));

	int64_t rows = (rows_written(daq) + BLOCK_ROWS - 1) / BLOCK_ROWS * BLOCK_ROWS;
	int64_t started = clock_ns(CAPTURE_CLOCK) - energy_row_time(&daq->layout, rows);

	if (!rows)
		return;
	daq->started = MIN(daq->started, started);
	daq->lately_started = MIN(daq->lately_started, started);
}

static void await_growth(struct daq *daq)
{
	poll(&(struct pollfd){ .fd = daq->watch, .events = POLLIN }, 1, 20);
	on_growth(daq, daq->watch);
}

static int64_t rows_before_zero(const struct daq *daq)
{
	return energy_rows_before(&daq->layout,
				  MAX(daq->recorder->capture.facts.monotonic - daq->started, 0));
}

static int64_t rows_needed(const struct daq *daq)
{
	return rows_before_zero(daq) +
	       energy_rows_before(&daq->layout, daq->recorder->capture.facts.duration_ns);
}

static void keep_rows(struct daq *daq)
{
	int64_t zero = daq->started - daq->recorder->capture.facts.monotonic;
	int64_t first = daq->rows_kept, end = rows_written(daq);
	off_t row_size = (off_t)energy_row_size(&daq->layout), size = (end - first) * row_size;
	int fd =
		openat(daq->folder.fd, APC_DATA_FILE, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct buffer rows = { 0 };

	if (size > 0 && pread(fd, buffer_reserve(&rows, size), size, first * row_size) == size) {
		history_add_energy(flight_history(daq->recorder->flight),
				   zero + energy_row_time(&daq->layout, first),
				   zero + energy_row_time(&daq->layout, end),
				   (struct slice){ .data = rows.data, .size = size });
		fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, end * row_size);
		daq->rows_kept = end;
	}
	file_close(&fd);
	buffer_free(&rows);
}

static void tick(void *self, int64_t now)
{
	struct daq *daq = self;

	if (!daq->recorder->flight)
		return;
	if (now - daq->retimed_at >= RETIMING_NS) {
		if (daq->lately_started != INT64_MAX)
			daq->started = daq->lately_started;
		daq->lately_started = INT64_MAX;
		daq->retimed_at = now;
	}
	keep_rows(daq);
}

static void take_last_rows(void *self)
{
	struct daq *daq = self;
	int64_t deadline = recorder_now(daq->recorder) + LAST_ROWS_NS;

	while (rows_written(daq) < rows_needed(daq) && caiman_is_running(&daq->caiman) &&
	       recorder_now(daq->recorder) < deadline)
		await_growth(daq);
	caiman_stop(&daq->caiman);
	if (daq->recorder->flight)
		keep_rows(daq);
}

static void judge(void *self)
{
	const struct daq *daq = self;
	int64_t rows = MAX(rows_written(daq) - rows_before_zero(daq), 0);
	int64_t end = energy_row_time(&daq->layout, rows);

	if (end < daq->recorder->capture.facts.duration_ns - LAST_ROWS_NS)
		recorder_warn(daq->recorder, DOUBT_ENERGY, NULL,
			      "caiman stopped early; its readings end at %s",
			      format_duration(end).text);
}

static void trim(const struct daq *daq)
{
	struct error ignored;
	int folder = daq->folder.fd;
	off_t row_size = (off_t)energy_row_size(&daq->layout), first = rows_before_zero(daq);
	off_t kept = MAX(MIN(rows_written(daq), rows_needed(daq)) - first, 0);
	int from = openat(folder, APC_DATA_FILE, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	int to = apc_output_open(&daq->folder, TRIMMED_FILE, &ignored);
	bool done = from >= 0 && to >= 0 && file_copy_fd(from, first * row_size, to) == 0 &&
		    ftruncate(to, kept * row_size) == 0 &&
		    renameat(folder, TRIMMED_FILE, folder, APC_DATA_FILE) == 0;

	if (!done) {
		recorder_warn(
			daq->recorder, DOUBT_ENERGY, NULL,
			"energy readings begin %s before the capture, and could not be cut: %m",
			format_duration(energy_row_time(&daq->layout, first)).text);
		unlinkat(folder, TRIMMED_FILE, 0);
	}
	file_close(&from);
	file_close(&to);
}

static void finish(void *self)
{
	const struct daq *daq = self;

	if (!daq->recorder->flight)
		trim(daq);
}

static void close_source(void *self)
{
	struct daq *daq = self;

	caiman_stop(&daq->caiman);
	file_close(&daq->watch);
	apc_output_close(&daq->folder);
	apc_output_discard(&daq->scratch);
	free(daq);
}

static bool is_interrupted(void)
{
	sigset_t pending;

	return sigpending(&pending) == 0 &&
	       (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
		sigismember(&pending, SIGHUP));
}

static const char *likely_remedy(const struct daq *daq)
{
	const char *device = daq->recorder->capture.settings.energy.device;

	if (geteuid() == 0 && daq->folder.owner == (uid_t)-1)
		return "it will not run as root, except under sudo";
	if (!device || !*device)
		return "it may be unable to find the DAQ; name it, as in --energy-device Dev1";
	return "it needs DAQ support, NI's library and a DAQ";
}

static int await_first_rows(struct daq *daq, struct error *error)
{
	int64_t deadline = clock_ns(CAPTURE_CLOCK) + FIRST_ROWS_NS;

	while (daq->started == INT64_MAX) {
		if (!caiman_is_running(&daq->caiman)) {
			error_set(error, "caiman ended without measuring anything");
			return fail_remedy(error, "%s", likely_remedy(daq));
		}
		if (is_interrupted() || clock_ns(CAPTURE_CLOCK) > deadline)
			return fail(error, "gave up waiting for caiman's first readings");
		await_growth(daq);
	}
	return 0;
}

/* The layout that we expect serves until caiman has described its own. */
static int adopt_layout(struct daq *daq, struct error *error)
{
	char *path = xasprintf("%s/" APC_CAPTURED_FILE, daq->folder.path);
	int result = energy_layout_load(&daq->layout, path, error);

	free(path);
	daq->started = daq->lately_started = INT64_MAX;
	if (result == 0)
		result = await_first_rows(daq, error);
	return result;
}

static int make_folder(struct daq *daq, struct error *error)
{
	struct recorder *recorder = daq->recorder;

	if (!recorder->flight)
		return apc_output_subdirectory(&recorder->output, APC_ENERGY_FOLDER, &daq->folder,
					       error);
	flight_describe_energy(recorder->flight, &daq->layout, "NI DAQ");
	if (apc_output_create(&daq->scratch, SCRATCH_PATTERN, "", false, error) < 0)
		return fail_remedy(error, "with --keep-last, caiman needs /dev/shm to write into");
	return apc_output_subdirectory(&daq->scratch, APC_ENERGY_FOLDER, &daq->folder, error);
}

int energy_daq_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick,
							     .drain = take_last_rows,
							     .judge = judge,
							     .finish = finish,
							     .close = close_source };
	const struct energy_settings *settings = &recorder->capture.settings.energy;

	if (settings->type != ENERGY_DAQ)
		return 0;
	struct daq *daq = xzalloc(1, sizeof(*daq));

	*daq = (struct daq){ .recorder = recorder,
			     .folder.fd = -1,
			     .scratch.fd = -1,
			     .watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
			     .started = INT64_MAX };
	energy_layout_for(&daq->layout, settings);
	recorder_add_source(recorder, &operations, daq);
	if (make_folder(daq, error) < 0)
		return -1;
	if (daq->watch < 0 || inotify_add_watch(daq->watch, daq->folder.path, IN_MODIFY) < 0)
		return fail(error, "cannot watch %s: %m", daq->folder.path);
	recorder_watch(recorder, daq->watch, POLLIN, on_growth, daq);
	if (caiman_start(&daq->caiman, settings, &daq->folder, error) == 0 &&
	    await_first_rows(daq, error) == 0 && adopt_layout(daq, error) == 0)
		return 0;
	caiman_stop(&daq->caiman);
	return -1;
}
