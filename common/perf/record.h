/*
 * Parses the records of a perf ring buffer, as perf_event_open(2) lays them out. Every read is
 * checked against the record's size.
 */
#pragma once

#include "perf/maps.h"

#include <linux/perf_event.h>

#ifndef PERF_RECORD_MISC_SWITCH_OUT_PREEMPT
#define PERF_RECORD_MISC_SWITCH_OUT_PREEMPT (1 << 14)
#endif

/* What of an event's attributes decides the shape of its records. */
struct perf_layout {
	uint64_t sample_type, read_format, user_registers;
};

/* The most that a reading of one event takes. */
#define PERF_READING_WORDS 5

/* The values and ids point into the record or the words that were parsed. */
struct perf_reading {
	uint64_t time_enabled, time_running;
	uint64_t lost; /* records, where the reading is not a group's */
	size_t count, stride;
	const uint64_t *values; /* every `stride` words */
	const uint64_t *ids;    /* likewise; NULL without PERF_FORMAT_ID */
};

/* Points into the record. A field that the layout lacks is zero. */
struct perf_sample {
	uint64_t ip, time, period;
	uint64_t id, stream_id; /* they differ for an event that was inherited */
	int32_t pid, tid, cpu;
	bool in_kernel;
	struct perf_reading reading;
	const uint64_t *chain;
	size_t chain_size;
	struct slice raw;
	uint64_t register_abi, register_mask;
	const uint64_t *registers;
	struct slice stack;
	size_t stack_room; /* how much of it the event asked for */
};

/* What sample_id_all puts at the end of every other record. A field that it lacks is zero. */
struct perf_stamp {
	uint64_t time, id; /* the id is PERF_SAMPLE_ID's */
	int32_t pid, tid, cpu;
};

static inline const uint64_t *perf_record_words(const struct perf_event_header *record)
{
	return (const uint64_t *)record + 1;
}

static inline size_t perf_record_word_count(const struct perf_event_header *record)
{
	return record->size / sizeof(uint64_t) - (record->size >= sizeof(uint64_t));
}

static inline bool perf_record_is_switch(const struct perf_event_header *record)
{
	return record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE;
}

static inline bool perf_record_is_mapping(const struct perf_event_header *record)
{
	return record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;
}

/* The event that wrote the record, given PERF_SAMPLE_IDENTIFIER. */
static inline uint64_t perf_record_id(const struct perf_event_header *record)
{
	size_t count = perf_record_word_count(record);

	if (!count)
		return 0;
	return perf_record_words(record)[record->type == PERF_RECORD_SAMPLE ? 0 : count - 1];
}

/* These return false if the record is too short for its layout. The first takes any record. */
bool perf_parse_stamp(const struct perf_event_header *record, const struct perf_layout *layout,
		      struct perf_stamp *stamp);
bool perf_parse_sample(const struct perf_event_header *record, const struct perf_layout *layout,
		       struct perf_sample *sample);

/* Takes an MMAP or MMAP2 record, into which the path then points. False if it is not of code. */
bool perf_parse_mapping(const struct perf_event_header *record, struct mapping_report *report);

/* Parses what read() returns for an event. */
bool perf_parse_reading(const uint64_t *words, size_t count, uint64_t read_format,
			struct perf_reading *reading);
