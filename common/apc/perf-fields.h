/*
 * Some of gatord's counters are not counts of a tracepoint, but a field of its raw data: the clock
 * frequency, and every event with an arg. This finds those fields, and delivers their values. It
 * begins zeroed but for the reader, which it borrows, and it keeps copies of the formats.
 */
#pragma once

#include "apc/reader-internal.h"

struct perf_fields {
	const struct apc_reader *reader;
	struct idmap format_by_tracepoint;
	struct idmap field_by_key;  /* of counters: a place in `fields` */
	struct idmap clock_by_core; /* the key of its cluster's frequency */
	VEC(struct counter_field) fields;
	struct pool pool;
};

void perf_fields_free(struct perf_fields *fields);

/* Takes any message of an attributes frame. */
void perf_fields_learn(struct perf_fields *fields, const struct message *message);

/*
 * Once all is learnt: the event of this key records the tracepoint's raw data. If it is a counter
 * and its field cannot be found, it has no values, and a doubt says so.
 */
void perf_fields_add(struct perf_fields *fields, int32_t key, uint64_t tracepoint,
		     struct doubts *doubts);

static inline bool perf_fields_have(const struct perf_fields *fields, int32_t key)
{
	return idmap_find(&fields->field_by_key, (uint32_t)key);
}

/* Takes a MESSAGE_COUNTER that lacks its value, of a key that the fields have. */
void perf_fields_deliver(const struct perf_fields *fields, const struct delivery *delivery,
			 struct message reading, struct slice raw);
