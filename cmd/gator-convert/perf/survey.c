#include "gator-convert/perf/survey.h"

/* The kernel's second thread, which perf lists only when it records the whole system. */
#define KTHREADD_PID 2

/* Samples that the user's own filter dropped. */
#define LOST_TO_FILTER (1 << 15)

void survey_free(struct survey *survey)
{
	vec_free(&survey->events);
}

static uint64_t word_of_record(const struct perf_event_header *record, size_t index)
{
	return index < perf_record_word_count(record) ? perf_record_words(record)[index] : 0;
}

static bool names_kthreadd(const struct perf_event_header *record)
{
	uint64_t name = word_of_record(record, 1);

	return word_of_record(record, 0) == id_pair(KTHREADD_PID, KTHREADD_PID) &&
	       memcmp(&name, "kthreadd", sizeof(name)) == 0;
}

static void take_activity(struct survey *survey, const struct perf_stamp *stamp)
{
	survey->lacks_times |= !stamp->time;
	survey->lacks_cores |= stamp->cpu == NO_CORE;
	if (stamp->cpu != NO_CORE)
		cpu_set_add(&survey->heard_from, stamp->cpu);
}

static void take_sample(struct survey *survey, const struct stamped *stamped)
{
	struct event_survey *event = vec_at(&survey->events, stamped->event);

	survey->samples++;
	if (!event->samples++ || stamped->stamp.time < event->first)
		event->first = stamped->stamp.time;
}

void survey_take(struct survey *survey, const struct stamped *stamped)
{
	const struct perf_event_header *record = stamped->record;
	const struct perf_stamp *stamp = &stamped->stamp;

	survey->records++;
	survey->cores = MAX(survey->cores, stamp->cpu + 1);
	if (stamp->time) {
		survey->first = survey->first ? MIN(survey->first, stamp->time) : stamp->time;
		survey->last = MAX(survey->last, stamp->time);
	}
	if (record->type == PERF_RECORD_SAMPLE || perf_record_is_switch(record))
		take_activity(survey, stamp);
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		take_sample(survey, stamped);
		break;
	case PERF_RECORD_SWITCH:
		survey->has_thread_switches = true;
		break;
	case PERF_RECORD_SWITCH_CPU_WIDE:
		survey->has_core_switches = true;
		break;
	case PERF_RECORD_COMM:
		survey->saw_whole_system |= names_kthreadd(record);
		break;
	case PERF_RECORD_LOST:
		survey->lost_in_rings += word_of_record(record, 1);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		if (is_total_of_losses(stamped) && !(record->misc & LOST_TO_FILTER))
			survey->lost_in_all += word_of_record(record, 0);
		break;
	case RECORD_DEFERRED_CHAIN:
		survey->has_deferred_chains = true;
		break;
	}
}
