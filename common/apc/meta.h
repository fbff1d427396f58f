/* All that a capture says about itself, apart from its events. Strings live in its pool. */
#pragma once

#include "capture/event.h"
#include "capture/settings.h"
#include "catalogue/catalogue.h"

#define SIDE_FILE_VERSION 1

/* Counters of nanoseconds, which stand in for switches where those cannot be recorded. */
#define COUNTER_IDLE_TIME   "Linux_time_idle"
#define COUNTER_THREAD_TIME "Linux_time_thread"

enum scope {
	SCOPE_SYSTEM,
	SCOPE_COMMAND,
	SCOPE_PROCESSES,
	SCOPE_USER, /* all of one user's processes, since the whole system was not allowed */
	SCOPE_LOG,
};

enum stop_reason {
	STOP_UNKNOWN,
	STOP_DURATION,
	STOP_BUFFER_FULL,
	STOP_SIGNAL,
	STOP_EXIT,
	STOP_ERROR
};

struct capture_counter {
	int32_t key;
	const char *name;
	const char *set; /* the counter set that `name` is a slot of, or NULL */
	int64_t event;   /* or NO_EVENT_CODE */
	int64_t count;   /* the sampling period; 0 for a counter that is only counted */
	struct counter_style style;
	bool is_implicit; /* defined by annotations or by energy/, and so not in captured.xml */
	const struct energy_column *meter; /* NULL unless it is from energy/ */
	int64_t known_until; /* a level is unknown from then on; 0 if it holds to the end */
	bool multiplexed;    /* shared its hardware, so that its values are scaled estimates */
};

static inline int64_t counter_level_end(const struct capture_counter *counter, int64_t end)
{
	return counter->known_until ? MIN(counter->known_until, end) : end;
}

/* One that was asked for and could not be recorded. */
struct skipped_counter {
	const char *name, *title, *label, *reason;
};

struct capture_image {
	const char *path;
	const char *build_id; /* hexadecimal, or NULL */
	const char *copy;     /* a file inside the capture, or NULL */
};

struct core_losses {
	uint64_t lost, throttled;
};

struct core_name {
	int32_t core, cpuid;
	const char *name;
};

struct capture_attribute {
	const char *key, *value;
};

struct capture_meta {
	/* captured.xml */
	int protocol;
	bool perf_frames;
	int64_t created; /* seconds since 1970 */
	const char *target;
	int sample_rate;
	int cores, stated_cores; /* a reader raises the first if events show more */
	uint32_t cpuid;
	VEC(struct capture_counter) counters;

	struct settings settings;

	/* The summary frame. The clocks are read at time zero. */
	int64_t wall_clock, uptime, monotonic;
	VEC(struct capture_attribute) attributes;
	VEC(struct core_name) core_names;

	/* Our side file */
	bool has_side_file;
	const char *producer, *subject; /* the subject is the command, the pids or the log */
	const char *boot_id;
	enum scope scope;
	enum stop_reason stop_reason;
	bool complete;
	bool no_switches;               /* scheduling could not be recorded */
	bool no_io_waits;               /* switches never say WAIT_IO, whatever happened */
	bool no_preemptions;            /* likewise WAIT_PREEMPTED */
	int64_t duration_ns, data_size; /* -1 if not recorded */
	int64_t cut_stacks;
	VEC(struct core_losses) losses; /* by core */
	VEC(struct capture_image) images;
	VEC(struct skipped_counter) skipped_counters;
	string_list notes;
	size_t stored_notes; /* the first so many came with the capture; the reader added the rest
			      */

	size_t foreign_streams; /* gatord's external data that is not annotations */
	string_list flaws;      /* the notes that are breaches of the format */

	struct pool pool;
};

void meta_init(struct capture_meta *meta);
void meta_free(struct capture_meta *meta);

/* Gives the counter the next key, and returns its index. Its strings must outlive `meta`. */
uint32_t meta_add_counter(struct capture_meta *meta, const struct capture_counter *counter);

void meta_add_attribute(struct capture_meta *meta, struct slice key, struct slice value);
const char *meta_attribute(const struct capture_meta *meta, const char *key);

/* Keeps a loss or a doubt for reports to show, once however often it is said. */
const char *meta_note(struct capture_meta *meta, const char *format, ...) PRINTF_LIKE(2, 3);

/* A note that 'gator-dump check' fails on. */
#define meta_flaw(meta, ...) meta_add_flaw(meta, meta_note(meta, __VA_ARGS__))
void meta_add_flaw(struct capture_meta *meta, const char *note);

void meta_count_loss(struct capture_meta *meta, const struct event *loss);
struct core_losses meta_total_losses(const struct capture_meta *meta);

/* Whether a core that runs no recorded thread is idle, and not just running someone else's. */
static inline bool meta_sees_all_threads(const struct capture_meta *meta)
{
	return meta->scope == SCOPE_SYSTEM || meta->scope == SCOPE_LOG;
}

const char *scope_name(enum scope scope);
const char *stop_reason_name(enum stop_reason reason);

/* captured-xml.c */
xmlNode *meta_to_captured_xml(const struct capture_meta *meta);
xmlNode *meta_to_events_xml(const struct capture_meta *meta);
int meta_from_captured_xml(struct capture_meta *meta, xmlNode *root, struct error *error);

/* side-file.c */
xmlNode *meta_to_side_file(const struct capture_meta *meta);
int meta_from_side_file(struct capture_meta *meta, xmlNode *root, struct error *error);
