#include "capture/coverage.h"

#include "util/number.h"

#include <math.h>

/* Samples are too few if they fall short by this share, and by more than chance would explain. */
#define SHORTFALL_SHARE      0.25
#define SHORTFALL_DEVIATIONS 4
#define EXPECTED_SAMPLES_MIN 50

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
	coverage->is_known = true;
}

struct explanation {
	const char *where, *remedy;
};

static struct explanation explain(const struct capture_facts *facts)
{
	if (facts->no_kernel_samples && facts->has_thread_timers)
		return (struct explanation){
			.where =
				"in the kernel, or in threads that ran for less than a sampling period",
			.remedy =
				"record as root, and leave out any --exclude-kernel or --period-per"
		};
	if (facts->no_kernel_samples)
		return (struct explanation){ .where = "in the kernel",
					     .remedy = "record without --exclude-kernel" };
	if (facts->has_thread_timers)
		return (struct explanation){
			.where = "in threads that ran for less than a sampling period",
			.remedy = "record as root, and leave out any --period-per"
		};
	return (struct explanation){
		.where =
			"in very short runs after timed sleeps, with interrupts off, or by a hypervisor",
		.remedy =
			facts_cover_all_threads(facts)
				? NULL
				: "if the program sleeps often, record it with --period-per thread"
	};
}

void coverage_judge(const struct coverage *coverage, const struct capture_facts *facts,
		    struct doubts *doubts)
{
	double expected = (double)coverage->running_ns * facts->sample_rate / NS_PER_SEC;
	double shortfall = expected - (double)coverage->samples;

	if (!coverage->is_known || facts->no_samples || expected < EXPECTED_SAMPLES_MIN ||
	    shortfall < fmax(SHORTFALL_SHARE * expected, SHORTFALL_DEVIATIONS * sqrt(expected)))
		return;
	struct explanation explanation = explain(facts);

	if (facts_come_from_perf(facts))
		explanation.remedy = NULL;
	doubts_add_about(
		doubts, (struct doubt){ .code = DOUBT_UNSAMPLED, .remedy = explanation.remedy },
		"the samples account for only %s of the %s of running time, so the profile may be out of proportion; the rest may have been spent %s",
		format_duration(coverage->samples * (NS_PER_SEC / facts->sample_rate)).text,
		format_duration(coverage->running_ns).text, explanation.where);
}
