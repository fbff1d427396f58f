/*
 * Opens perf events on every core, for the whole system or for chosen threads, and merges their
 * records. The session owns its rings, its descriptors and its tracker. It borrows the recorder,
 * and each event that is added.
 */
#pragma once

#include "gator-record/perf/census.h"
#include "gator-record/perf/ring.h"
#include "gator-record/recorder.h"
#include "machine/cpus.h"
#include "perf/tracker.h"
#include "unwind/unwinder.h"
#include "util/idmap.h"

/* One kind of event. The session opens it once for each core and thread. */
struct perf_event {
	struct perf_event_attr attr;
	const struct cpu_set *cores;     /* NULL for all */
	const struct perf_event *leader; /* of its group */
	const char *filter;              /* for a tracepoint, where the kernel can apply one */
	bool whole_core;                 /* whatever the capture's scope */
	bool is_hardware;                /* so it may have to take turns */
	bool held;                       /* stays disabled until it is released */

	/* NULL for an event that writes no samples. A sample lasts only for the call. */
	void (*on_sample)(void *context, struct moment at, const struct perf_sample *sample);

	/* Optional: the event was opened afresh on a core, and counts from zero there. */
	void (*on_reopen)(void *context, int core);
	void *context;
};

/* An event as it is opened on one core for one target. */
struct perf_handle {
	struct perf_event *event;
	int fd;
	int32_t tid;
	bool awaits_exec;
};

struct perf_core {
	struct ring ring;
	VEC(struct perf_handle) handles;
	const struct perf_event_header *next; /* while merging */
	struct perf_stamp next_stamp;
	int64_t next_time;

	int64_t latest; /* the time of the last record that was delivered */
	uint64_t lost;  /* as its ring has reported */

	/* The tracking event's part of that, and when it was last seen to have grown. */
	uint64_t tracking_lost;
	int64_t tracking_whole_since;

	uint64_t tracked_before_start; /* the time for which that event ran until then */
};

#define FORMAT_LOST  (1 << 4) /* PERF_FORMAT_LOST, from Linux 6.0 */
#define FORMAT_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

struct perf_target {
	int32_t tid; /* -1 for the whole system */
	bool awaits_exec;
};

struct perf_session {
	struct recorder *recorder;
	struct tracker *tracker;
	struct census census;
	bool system_wide, exclude_kernel;

	/*
	 * Every new thread starts a period of its own, and one that ends sooner is never sampled.
	 * So where it is allowed whole cores are sampled, and what is not the subject's is thrown
	 * away.
	 */
	bool samples_whole_cores;
	struct unwinder *unwinder; /* the sampling source owns it */
	size_t stack_size;         /* that a sample copies */

	/* Optional: is told of each sched_switch on whole cores, before its switch records. */
	void (*on_switch)(void *context, struct moment at, const struct perf_sample *sample);
	void *switch_context;
	bool sees_all_switches; /* that tracepoint is open, unfiltered */

	VEC(struct perf_target) targets;
	VEC(struct perf_core) cores;
	struct cpu_set online; /* at the start; the others may refuse events */
	VEC(struct perf_event *) events;
	const struct perf_event *tracking; /* reports switches, threads and mappings */
	struct idmap event_by_id;
	size_t ring_size;
	uint64_t loss_format; /* a read_format with times and, if the kernel can, lost records */
	struct pool pool;     /* for events, which must last as long as the session */
};

/*
 * Maps a ring for each core that takes one, as near to `size` as the mlock limit allows. On
 * failure, errno says why.
 */
int perf_session_map_rings(struct perf_session *session, size_t size);

/*
 * Opens the event, disabled, wherever it belongs, and adds the fields that every record needs to
 * its attributes. The event must stay in place until the session is closed. On failure nothing
 * stays open, and errno says why.
 */
int perf_session_add(struct perf_session *session, struct perf_event *event);

void perf_session_remove_last(struct perf_session *session);

void perf_session_enable(struct perf_session *session, bool enable);

/* Enables an event before the others, or one that was held. */
void perf_session_enable_one(struct perf_session *session, struct perf_event *event);

/* Disables an event, and holds it until it is enabled by itself. */
void perf_session_hold(struct perf_session *session, struct perf_event *event);

/*
 * Delivers every record up to a time, oldest first, unless the capture's buffer fills. If a ring
 * was full, the census then makes up for what it may have lost.
 */
void perf_session_drain(struct perf_session *session, int64_t until);
void perf_session_drain_now(struct perf_session *session);

/* Closes what died when a core went offline. Events that follow threads live on. */
void perf_session_leave_core(struct perf_session *session, int core);

/* Opens and enables whatever a core that has come online lacks. */
int perf_session_join_core(struct perf_session *session, int core);

void perf_session_close(struct perf_session *session);

/* Whether an event can watch whole cores, as those of one thread cannot. */
static inline bool perf_session_has_cores(const struct perf_session *session)
{
	return session->recorder->access.level == PERF_EVERYTHING;
}

/* Reads a handle's counts. `words` gives the room that the reading points into. */
bool perf_handle_read(const struct perf_handle *handle, uint64_t *words, size_t count,
		      struct perf_reading *reading);

/*
 * These are in gaps.c. The first returns whether a reported loss is a gap in the capture. The
 * second follows the last drain, because a ring reports a loss only with its next record.
 */
bool gaps_take_report(struct perf_session *session, struct moment at, uint64_t lost);
void gaps_end(struct perf_session *session, int64_t end);

/* The event that counts what a request names. */
struct perf_event perf_event_for(const struct perf_session *session, const struct request *request);

/* sampling.c: how large a ring the samples call for. The result need not be a power of two, and is
 * UINT64_MAX if they come in bursts. */
uint64_t sampling_ring_size(const struct recorder *recorder);

/* Whether the events that a counter's samples stand for are too far from its own total. */
bool sampling_strays(const struct recorder *recorder, double sampled, double counted);

/* How often a counter's events are sampled, in hertz, where the kernel chooses the period. */
int sampling_event_rate(const struct recorder *recorder);

/* perf_session_add() for an event whose samples are to have call stacks, if the settings say so. */
int sampling_add(struct perf_session *session, struct perf_event *event, size_t stack_size);

/* Gives a sample its whole stack. Returns false for one that is not the subject's. */
bool sampling_unwind(struct perf_session *session, bool sees_others, struct moment at,
		     struct perf_sample *sample, struct walk_end *end);

/*
 * These are in source.c, and say from errno why an event did not open. The first sets an error that
 * ends the capture. The second returns a phrase that the recorder owns.
 */
int perf_explain_failure(const struct recorder *recorder, struct error *error);
const char *perf_refusal(struct recorder *recorder);
