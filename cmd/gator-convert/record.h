/* A record of named fields, from a table, key=value pairs, XML or a pattern, and what it means. */
#pragma once

#include "gator-convert/log.h"

#define FIELDS (ROLES + COUNTERS_MAX)

/* The fields point into text that the reader holds. A field that is absent is empty. */
struct record {
	struct slice fields[FIELDS];
	const struct time_unit *units[ROLES];
	bool is_definite[ROLES]; /* of the fields that record_set() has filled */
};

/* The field that tells threads apart. */
static inline enum role record_identity(const struct record *record)
{
	static const enum role preferred[] = { ROLE_TID, ROLE_TASK, ROLE_PID, ROLE_ID };

	array_foreach(role, preferred)
		if (record->fields[*role].size)
			return *role;
	return ROLE_NAME;
}

void record_clear(struct record *record, const struct options *options);

/* Keeps the first of two fields of one role, unless only the second is definite. */
void record_set(struct record *record, struct field_name name, struct slice value);

/* Decides what "from" and "to" are, once all the fields are there. */
void record_settle(struct record *record);

/* Whether it has more to say than a time. */
bool record_has_content(const struct record *record, const struct options *options);

/* Returns -1 after log_bad() or log_fail(). */
int record_take(struct log *log, const struct record *record);

/* Takes the name, if any, from a record that has no time. Returns whether there was one. */
bool record_take_name(struct log *log, const struct record *record);

/* Says once, in the log's layout, which fields its records have. */
void record_describe(struct log *log, const struct record *record);

/* From a state as Linux prints it, in letters or as a number. */
enum wait_reason wait_reason_named(struct slice state);
