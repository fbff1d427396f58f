#include "capture/capture.h"

#include "util/number.h"
#include "util/signals.h"
#include "util/text.h"

/* Below this share of the running time, samples are too few; below so many, chance may explain it.
 */
#define COVERAGE_LEAST_PERCENT 75
#define EXPECTED_SAMPLES_LEAST 200

/* What a shell adds to the number of the signal that killed its child. */
#define SHELL_SIGNAL_BASE 128

void capture_init(struct capture *capture)
{
	*capture = (struct capture){ 0 };
	facts_init(&capture->facts);
	settings_init(&capture->settings);
}

void capture_free(struct capture *capture)
{
	facts_free(&capture->facts);
	settings_free(&capture->settings);
	losses_free(&capture->losses);
	coverage_end(&capture->coverage, 0);
	doubts_free(&capture->doubts);
}

static void doubt_counters(const struct capture_facts *facts, struct doubts *doubts)
{
	vec_foreach(counter, &facts->skipped_counters)
		doubts_add_about(doubts,
				 (struct doubt){ .code = DOUBT_COUNTER, .counter = counter->name },
				 "%s%s%s was not recorded: %s", counter->title,
				 *counter->label ? ": " : "", counter->label, counter->reason);
	vec_foreach(counter, &facts->counters)
		if (counter->multiplexed)
			doubts_add_about(
				doubts,
				(struct doubt){ .code = DOUBT_COUNTER,
						.remedy = "record fewer counters at a time",
						.counter = counter->name },
				"%s shared its hardware counter, so its values are scaled estimates",
				counter->name);
}

static void doubt_ending(const struct capture_facts *facts, struct doubts *doubts)
{
	const char *reported = signal_name(facts->exit_status - SHELL_SIGNAL_BASE);

	if (facts->exit_signal)
		doubts_add(doubts, DOUBT_CRASH,
			   "the command was killed by %s, so its work is unfinished",
			   format_signal(facts->exit_signal).text);
	else if (reported)
		doubts_add(doubts, DOUBT_CRASH,
			   "the command exited with status %d, which is how a shell reports %s",
			   facts->exit_status, reported);
}

static void doubt_coverage(const struct capture *capture, struct doubts *doubts)
{
	const struct capture_facts *facts = &capture->facts;
	const struct coverage *coverage = &capture->coverage;
	double expected = (double)coverage->running_ns * facts->sample_rate / NS_PER_SEC;
	struct doubt doubt = { .code = DOUBT_UNSAMPLED };
	struct buffer causes = { 0 };

	if (expected < EXPECTED_SAMPLES_LEAST ||
	    100 * (double)coverage->samples >= COVERAGE_LEAST_PERCENT * expected)
		return;
	if (facts->no_kernel_samples) {
		buffer_join(&causes, " or ", "in the kernel");
		doubt.remedy = "record as root, without --exclude-kernel";
	}
	if (facts->has_thread_timers) {
		buffer_join(&causes, " or ", "in threads that ran for less than a sampling period");
		doubt.remedy =
			facts->no_kernel_samples
				? "record as root, without --exclude-kernel or --period-per thread"
				: "record as root, without --period-per thread";
	}
	doubts_add_about(
		doubts, doubt,
		"the samples account for only %s of the %s of running time, so the profile may be out of proportion%s%s",
		format_duration(coverage->samples * (NS_PER_SEC / facts->sample_rate)).text,
		format_duration(coverage->running_ns).text,
		causes.size ? "; the rest may have been spent " : "", buffer_text(&causes));
	buffer_free(&causes);
}

void capture_judge_outcome(const struct capture *capture, struct doubts *doubts)
{
	doubt_ending(&capture->facts, doubts);
	doubt_coverage(capture, doubts);
}

void capture_list_doubts(const struct capture *capture, struct doubts *doubts)
{
	vec_foreach(doubt, &capture->doubts.all)
		doubts_add_copy(doubts, doubt);
	capture_judge_outcome(capture, doubts);
	doubt_counters(&capture->facts, doubts);
}
