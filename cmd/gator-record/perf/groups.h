/*
 * Opens the counters that perf counts, in groups. The kernel puts all of a group on the PMU or
 * none, so a metric's events go into one. The session's pool holds the groups.
 */
#pragma once

#include "gator-record/perf/turns.h"

#define MEMBERS_MAX 32

struct member {
	struct perf_event event;
	struct request *request;
	uint32_t index; /* among the capture's counters; the request's, unless an earlier group has
			   it */
};

struct totals {
	struct turns turns;
	uint64_t switches, values[MEMBERS_MAX];
};

struct core_counts {
	struct totals accounted;
	uint64_t lost_at_poll, switches_at_poll;
	bool tick_is_owed; /* the next reading that is used stands in for it */
	bool is_denied;    /* any turn on the PMU, as of the last poll */
};

enum group_kind {
	GROUP_OF_ONE,      /* has no leader */
	GROUP_POLLED,      /* its leader only holds it together */
	GROUP_AT_SWITCHES, /* its leader reads it at every context switch on a core */
};

struct group {
	struct recorder *recorder;
	enum group_kind kind;
	struct perf_event leader;
	bool has_timer; /* which reads it too, if it has to take turns */
	struct perf_event timer;
	const struct pmu *pmu;
	size_t size;
	struct member members[MEMBERS_MAX];
	VEC(struct core_counts) cores; /* for whoever reads the group, who frees it */
};

typedef VEC(struct group *) group_list;

/* Accepts or skips each request that perf counts. The caller sets the callbacks of leaders and
 * timers. */
void groups_open(struct recorder *recorder, group_list *groups);
