/*
 * The state of one recording, and the interface between it and its sources of data. The recorder
 * owns its members and its sources, and outlives every source.
 */
#pragma once

#include "apc/writer.h"
#include "gator-record/command.h"
#include "gator-record/counters/request.h"
#include "gator-record/images/files.h"
#include "gator-record/options.h"
#include "machine/access.h"
#include "unwind/cut.h"
#include "util/clock.h"

#include <poll.h>

#define TICK_NS (100 * NS_PER_MS)

/*
 * Any of these but `close` may be NULL. Sources are called in the order in which they were added,
 * and closed in the opposite order.
 */
struct source_operations {
	/* Just before time zero, for what takes too long to do after it. Events may be emitted. */
	void (*survey)(void *self);

	/* The output exists, and time zero is now. A command has not been let go yet. */
	int (*start)(void *self, struct error *error);

	/* Every event with a stack, every switch and every thread's change, on its way out. */
	void (*observe)(void *self, const struct event *event);
	void (*switched)(void *self, const struct event *event);
	void (*thread_changed)(void *self, const struct event *event);

	/* At the start, every TICK_NS, and at the end. */
	void (*tick)(void *self, int64_t now);

	/* The last moment at which /proc shows a command that has ended by itself. */
	void (*command_ended)(void *self);

	/* Before the last tick. */
	void (*stop)(void *self);

	/* After the last tick, when the duration is known: for data that is still on its way. */
	void (*drain)(void *self);

	/* Then: adds the doubts that rest on what was counted over the whole recording. */
	void (*judge)(void *self);

	/* After the last frame is written: the time for files of the source's own. */
	void (*finish)(void *self);

	/*
	 * A snapshot that a flight recorder takes as it goes on is written by a child, which must
	 * leave the rings, events and files' positions alone. There, in place of `stop` and
	 * `drain`, this emits what is held back, and what only an end would.
	 */
	void (*settle)(void *self);

	/* A snapshot's output exists, and its events are about to be observed for a second time. */
	void (*rewind)(void *self);

	/* Frees `self`. It is called even if the recording never started. */
	void (*close)(void *self);
};

struct source {
	const struct source_operations *operations;
	void *self;
};

typedef void ready_function(void *self, int fd);

struct watcher {
	ready_function *ready;
	void *self;
};

struct recorder {
	struct options options;
	struct capture capture;
	struct perf_access access;
	struct inventory inventory;
	request_list requests;
	struct command command;
	struct intern images;
	struct mapped_files *files;
	struct apc_output output;
	struct apc_writer *writer;
	struct flight *flight; /* with --keep-last; then only a snapshot has those two */

	VEC(struct source) sources;
	VEC(struct pollfd) descriptors;
	VEC(struct watcher) watchers; /* one for each descriptor */

	struct perf_session *perf; /* the perf source owns it; NULL where perf is forbidden */
	bool takes_annotations;
	uint64_t samples;
	struct cuts cuts; /* of their stacks */
	int64_t last_tick;
	int64_t last_exit; /* of a thread */
	int64_t latest;    /* the time of the last event written */
};

/* Opens a source if the options call for it. Nothing is recorded or created yet. */
typedef int source_opener(struct recorder *recorder, struct error *error);

source_opener perf_source_open, hotplug_open, sampling_open, tracepoints_open, perf_counting_open;
source_opener charges_open, escapes_open, scheduler_counters_open, kernel_tables_open,
	counter_files_open;
source_opener waits_open, proc_activity_open, images_open, kernel_symbols_open;
source_opener annotation_source_open, energy_daq_open, energy_probe_open, process_figures_open;

/* counters/choose.c: fills in the requests, which the sources then serve. */
int counters_choose(struct recorder *recorder, struct error *error);

/* The recorder takes over `self`, and borrows `operations` until it has closed the source. */
void recorder_add_source(struct recorder *recorder, const struct source_operations *operations,
			 void *self);

/*
 * Calls `ready` whenever the descriptor has one of `events`, an error or a hang-up. The descriptor
 * stays the caller's, who must unwatch it before closing it while the loop runs.
 */
void recorder_watch(struct recorder *recorder, int fd, short events, ready_function *ready,
		    void *self);
void recorder_unwatch(struct recorder *recorder, int fd);

void recorder_emit(void *recorder, const struct event *event);
void recorder_count_cut(struct recorder *recorder, int64_t time, struct walk_end end);
void recorder_emit_counter(struct recorder *recorder, uint32_t counter, int64_t time, int32_t core,
			   int32_t tid, int64_t value);

/* The part of recorder_emit() that a snapshot's events go through again. */
void recorder_observe(struct recorder *recorder, const struct event *event);

/* Whether the capture can take no more. */
static inline bool recorder_is_full(const struct recorder *recorder)
{
	return recorder->writer && apc_writer_is_full(recorder->writer);
}

/* The name of the output, before @F and @N are expanded. */
static inline const char *recorder_pattern(const struct recorder *recorder)
{
	const char *given = recorder->capture.settings.target_path;

	return given ? given : "@F_@N";
}

static inline int64_t recorder_now(const struct recorder *recorder)
{
	return clock_ns(CAPTURE_CLOCK) - recorder->capture.facts.monotonic;
}

static inline bool recorder_excludes_kernel(const struct recorder *recorder)
{
	return recorder->capture.settings.exclude_kernel ||
	       recorder->access.level < PERF_OWN_PROCESSES;
}

/* The first reason given is the one that counts. */
void recorder_stop(struct recorder *recorder, enum stop_reason reason);

void recorder_judge(struct recorder *recorder);

/* Closes the capture. If `result` is a failure, it and its error stay. */
int recorder_finish(struct recorder *recorder, int result, struct error *first_error);

/* These tell the user what will be missing and how to get it, and keep that in the capture. */
void recorder_doubt(struct recorder *recorder, const struct doubt *doubt);
void recorder_warn(struct recorder *recorder, enum doubt_code code, const char *remedy,
		   const char *format, ...) PRINTF_LIKE(4, 5);

void recorder_show_doubt(const struct doubt *doubt);

/*
 * These are in loop.c. The first blocks the signals that stop a capture, and returns the descriptor
 * from which loop_run() reads them, or -1.
 */
int loop_block_signals(sigset_t *original);
void loop_tick(struct recorder *recorder, int64_t now);
int loop_run(struct recorder *recorder, int signal_fd, struct error *error);

/* Puts the command's exit into the facts, if it has ended. */
void loop_note_ending(struct recorder *recorder);

/* Records nothing, but waits for the command to exit, for the duration to be up, or for a signal.
 */
void loop_await_command(struct recorder *recorder, int signal_fd);
