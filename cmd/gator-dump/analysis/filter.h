/* The part of a capture that a report is about. Whoever fills one in owns its lists. */
#pragma once

#include "util/cpu-set.h"
#include "util/vec.h"

typedef VEC(int32_t) id_list;

/* Values of one kind are alternatives, and so are tids and names. Other kinds must all hold. */
struct filter {
	int64_t from, to; /* `to` itself is outside */
	id_list pids, tids;
	string_list names; /* shell patterns */
	bool has_cores;
	struct cpu_set cores;
};

static inline bool filter_chooses_threads(const struct filter *filter)
{
	return filter->pids.count || filter->tids.count || filter->names.count;
}

static inline bool filter_has_time(const struct filter *filter, int64_t time)
{
	return time >= filter->from && time < filter->to;
}

static inline bool filter_has_core(const struct filter *filter, int32_t core)
{
	return !filter->has_cores || core == NO_CORE || cpu_set_has(&filter->cores, core);
}
