#include "gator-dump/reports/verdict.h"

#include "cli/cli.h"
#include "util/buffer.h"

#include <math.h>

const char *const verdict_names[VERDICTS] = {
	[VERDICT_PASS] = "pass",
	[VERDICT_REGRESSED] = "regressed",
	[VERDICT_INCONCLUSIVE] = "inconclusive",
	[VERDICT_INVALID] = "invalid",
};

/* The change that a row shows is in self samples, which may not be what grew. */
const char *const finding_names[] = {
	[FOUND_NOTHING] = "",
	[FOUND_UNSTEADY] = "unsteady",
	[FOUND_DRIFTED] = "grew with the rest",
	[FOUND_UNSAMPLED] = "grew without samples",
	[FOUND_TOTAL_REGRESSED] = "total regressed",
	[FOUND_REGRESSED] = "regressed",
};

#define add_reason(reasons, ...) \
	vec_push(&(reasons)->lines, pool_printf(&(reasons)->pool, __VA_ARGS__))

static size_t count_findings(const struct gate *gate, enum finding finding)
{
	size_t count = 0;

	for (size_t i = 0; i < gate->comparison->rows.count; i++)
		count += gate->findings[i] == finding;
	return count;
}

static void explain_findings(struct reasons *reasons, const struct gate *gate)
{
	size_t drifted = count_findings(gate, FOUND_DRIFTED);
	size_t unsteady = count_findings(gate, FOUND_UNSTEADY);
	double percent = 100 * gate->threshold;

	if (gate->regressions)
		add_reason(reasons, "%zu of these grew by more than %g%%", gate->regressions,
			   percent);
	if (drifted || (gate->regressions && gate->common_growth > gate->threshold))
		add_reason(
			reasons,
			"the functions grew together by %.1f%%, as they would on a slower machine; several captures a side would tell whether it was",
			100 * gate->common_growth);
	if (count_findings(gate, FOUND_UNSAMPLED))
		add_reason(
			reasons,
			"the running time grew by more than %g%% and the samples did not, as when interrupts or a hypervisor take the core",
			percent);
	if (unsteady)
		add_reason(
			reasons,
			"%zu %s grew by more than %g%%, which the noise between runs could explain; more captures a side would tell",
			unsteady, gate->regressions ? "more" : "of these", percent);
}

static void explain_sight(struct reasons *reasons, const struct gate *gate,
			  const char *const *labels)
{
	const struct comparison *comparison = gate->comparison;
	const struct compared *row = gate->yardstick;

	if (!row) {
		add_reason(reasons,
			   "there is nothing to compare, so no growth could have been seen");
		return;
	}

	const char *label = labels[row - comparison->rows.items];

	if (row->kind == COMPARED_TIME)
		label = "the running time";
	if (isfinite(gate->least_visible))
		add_reason(reasons,
			   "the smallest growth that could have been seen is %.1f%%, in %s%s",
			   100 * gate->least_visible, row->function ? "the hottest function, " : "",
			   label);
	else
		add_reason(reasons, "%s was nothing before, so its growth has no measure", label);

	if (comparison->runs->count > SIDES)
		add_reason(reasons,
			   "the noise between runs was measured over %zu before and %zu after",
			   comparison->run_counts[BEFORE], comparison->run_counts[AFTER]);
	else if (row->function)
		add_reason(
			reasons,
			"with one capture a side, only sampling noise is known, and not the noise between runs");
	else
		add_reason(reasons, "with one capture a side, the noise between runs is not known");
}

static void advise(struct reasons *reasons, const struct gate *gate)
{
	const struct gate_advice *advice = &gate->advice;
	struct buffer ways = { 0 };

	if (advice->runs && advice->runs != SIZE_MAX)
		buffer_printf(&ways, " %zu captures a side", advice->runs);
	if (advice->rate)
		buffer_printf(&ways, " with %s %d",
			      gate->comparison->runs->items[0].is_from_perf ? "-F" : "-r",
			      advice->rate);
	if (advice->length)
		buffer_printf(&ways, " %s %.10g times as much work", advice->rate ? "and" : "with",
			      advice->length);
	if (ways.size)
		add_reason(reasons, "to see a growth of %g%%, record%s", 200 * gate->threshold,
			   buffer_text(&ways));
	if (advice->runs == SIZE_MAX)
		add_reason(reasons, "the runs differ too much for more of them to help");
	if (!gate->threshold)
		add_reason(reasons,
			   "no recording can rule out every growth; set a threshold above 0");
	buffer_free(&ways);
}

void reasons_make(struct reasons *reasons, const struct gate *gate, const char *const *labels)
{
	*reasons = (struct reasons){ 0 };
	vec_foreach(flaw, &gate->validity.flaws)
		add_reason(reasons, "%s", *flaw);
	if (gate->verdict == VERDICT_INVALID)
		return;
	explain_findings(reasons, gate);
	explain_sight(reasons, gate, labels);
	if (gate->verdict == VERDICT_INCONCLUSIVE && gate_is_blind(gate))
		advise(reasons, gate);
}

void reasons_free(struct reasons *reasons)
{
	vec_free(&reasons->lines);
	pool_free(&reasons->pool);
}

int verdict_give(enum verdict verdict, const struct reasons *reasons, bool fail_inconclusive)
{
	bool passes =
		verdict == VERDICT_PASS || (verdict == VERDICT_INCONCLUSIVE && !fail_inconclusive);

	if (cli_flush_stdout()) {
		vec_foreach(line, &reasons->lines)
			cli_note_at_exit(*line);
		cli_set_verdict(verdict_names[verdict]);
	}
	return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
