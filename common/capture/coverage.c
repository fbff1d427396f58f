#include "capture/coverage.h"

struct core_run {
	bool is_busy;
	int64_t since;
};

static void begin_run(struct coverage *coverage, size_t core, int64_t time, bool is_busy)
{
	struct core_run *run = vec_at(&coverage->cores, core);

	if (run->is_busy && time > run->since)
		coverage->running_ns = add_saturating(coverage->running_ns, time - run->since);
	*run = (struct core_run){ .is_busy = is_busy, .since = time };
}

void coverage_feed(struct coverage *coverage, const struct event *event)
{
	if (event->kind == EVENT_SAMPLE)
		coverage->samples += event->tid != IDLE_TID;
	else if (event->kind == EVENT_SWITCH)
		begin_run(coverage, event->core, event->time, event->tid != IDLE_TID);
	else if (event->kind == EVENT_LOSS && event->loss.length)
		begin_run(coverage, event->core, event->time, false);
}

void coverage_end(struct coverage *coverage, int64_t time)
{
	for (size_t core = 0; core < coverage->cores.count; core++)
		begin_run(coverage, core, time, false);
	vec_free(&coverage->cores);
}
