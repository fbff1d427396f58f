/*
 * What a perf.data file says of itself: its events, its machine and the files that were sampled. A
 * file keeps these in sections, and a pipe's stream in records. A recording owns its lists and
 * strings, but its tracing data points into the file. A zeroed one is empty.
 */
#pragma once

#include "gator-convert/perf/framing.h"
#include "perf/record.h"
#include "util/error.h"
#include "util/idmap.h"

#define RECORDED_EVENTS_MAX 4096

/* The bits in a file's header that say which sections follow its records. */
enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOST = 3,
	FEATURE_RELEASE = 4,
	FEATURE_ARCHITECTURE = 6,
	FEATURE_CORES = 7,
	FEATURE_COMMAND_LINE = 11,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_PMUS = 16,
	FEATURE_DIRECTORY = 24,
	FEATURES = 256,
};

struct recorded_event {
	struct perf_event_attr attr;
	struct perf_layout layout;
	const char *name;   /* as perf spells it, or NULL */
	bool overwrites;    /* its ring kept only the newest records */
	uint16_t depth_max; /* of the kernel's walk; 0 for its default */
};

/* One of the descriptors that perf opened for an event. */
struct event_stream {
	uint32_t event;
	int32_t core;      /* or NO_CORE */
	bool watches_core; /* and not a thread */
};

struct recording {
	VEC(struct recorded_event) events;
	string_list event_names;
	VEC(struct event_stream) streams;
	struct idmap stream_by_id;
	struct idmap pmu_names; /* by the type of their events */

	/* Each string is NULL if the file does not say. */
	const char *host, *release, *architecture, *command_line;
	uint32_t cores;
	bool is_directory; /* more records are in files beside it */

	struct intern listed_paths;
	string_list build_ids; /* of each of those; NULL if it was listed with two */

	struct slice tracing_data; /* holds the tracepoints' formats */
	struct buffer kallsyms;    /* only simpleperf keeps it */
	struct buffer split;       /* the pieces so far of one of simpleperf's long records */
	struct pool pool;
};

/* One of the kernel's records, with whose it is, and when and where it was written. */
struct stamped {
	const struct perf_event_header *record;
	uint32_t event;
	struct perf_stamp stamp; /* the time is 0 if it has none; the core may be NO_CORE */
};

void recording_free(struct recording *recording);

/* Takes a struct perf_event_attr of any size, and the ids of its streams. */
int recording_add_event(struct recording *recording, struct slice attr, struct slice ids,
			struct error *error);

/* Passes over a feature that is of no use, and what it cannot parse. */
void recording_take_feature(struct recording *recording, uint64_t feature, struct cursor in);

/* Takes a record that the tool wrote. Fails if it shows a kind of recording that cannot be read. */
int recording_take_record(struct recording *recording, const struct framed *record,
			  struct error *error);

/* False if the record is too short, is of no known event, or has an impossible time or core. */
bool recording_stamp(const struct recording *recording, const struct perf_event_header *record,
		     struct stamped *stamped);

/* NULL for an id that is not known. */
const struct event_stream *recording_stream(const struct recording *recording, uint64_t id);

/* In hexadecimal. NULL unless the file lists just one for the path. */
const char *recording_build_id(const struct recording *recording, const char *path);

/* The text of a tracepoint's format, which the caller frees. NULL if the file has none. */
char *recording_trace_format(const struct recording *recording, const char *name);

/* The event that keeps the fields of every hit of the tracepoint with this format, or NULL. */
const struct recorded_event *recording_every_hit(const struct recording *recording,
						 const char *format);

/* The kernel's architecture by ELF's number, or EM_NONE. */
int recording_machine(const struct recording *recording);

/* Whether this machine has the name, the kernel and the architecture of the one that recorded. */
bool recording_is_local(const struct recording *recording);

/* perf's stand-in for an event, which only follows threads and mappings. */
static inline bool event_is_dummy(const struct recorded_event *event)
{
	return event->attr.type == PERF_TYPE_SOFTWARE && event->attr.config == PERF_COUNT_SW_DUMMY;
}
