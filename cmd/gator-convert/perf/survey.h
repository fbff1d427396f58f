/* What a first pass over the kernel's records shows. A zeroed survey has seen none, and it owns its
 * list. */
#pragma once

#include "gator-convert/perf/recording.h"

struct event_survey {
	uint64_t samples;
	uint64_t first; /* the time of the earliest */
};

struct survey {
	uint64_t records, samples;
	uint64_t unplaced;    /* records that recording_stamp() refused */
	uint64_t first, last; /* times; 0 if no record has one */
	int32_t cores;        /* one more than the highest that was seen */
	struct cpu_set heard_from;
	VEC(struct event_survey) events;

	bool lacks_times, lacks_cores; /* some sample or switch has none */
	bool has_core_switches, has_thread_switches;
	bool has_deferred_chains;
	bool saw_whole_system; /* threads that only the watcher of a whole core meets */

	/* What the rings said that they dropped, and what perf counted when it had finished. */
	uint64_t lost_in_rings, lost_in_all;
};

void survey_free(struct survey *survey);
void survey_take(struct survey *survey, const struct stamped *stamped);

static inline struct event_survey survey_of_event(const struct survey *survey, size_t event)
{
	return event < survey->events.count ? survey->events.items[event]
					    : (struct event_survey){ 0 };
}

/* Whether it is perf's final count of an event's lost records, and not a loss of its own. */
static inline bool is_total_of_losses(const struct stamped *stamped)
{
	return stamped->record->type == PERF_RECORD_LOST_SAMPLES && !stamped->stamp.time;
}
