/* Whether a comparison shows a regression, and whether it could have. See gator-gate(7). */
#pragma once

#include "gator-dump/analysis/validity.h"

enum verdict { VERDICT_PASS, VERDICT_REGRESSED, VERDICT_INCONCLUSIVE, VERDICT_INVALID, VERDICTS };

/* What became of a row. The later ones are worse. */
enum finding {
	FOUND_NOTHING,
	FOUND_UNSTEADY,  /* it grew too much, but so it does between the runs of one side */
	FOUND_DRIFTED,   /* it grew too much, but not if the machine was slower */
	FOUND_UNSAMPLED, /* the running time grew too much, but the samples did not */
	FOUND_TOTAL_REGRESSED,
	FOUND_REGRESSED,
};

/* What would let the gate see twice its threshold. Each is 0 if it need not change. */
struct gate_advice {
	int rate;      /* in hertz, for every run */
	double length; /* how many times as much work each run should do */
	size_t runs;   /* on each side; SIZE_MAX if no sensible number would do */
};

/* Growths are fractions, so 0.1 is 10%. The gate borrows the comparison, and owns the rest. */
struct gate {
	const struct comparison *comparison;
	double threshold;
	enum verdict verdict;
	struct validity validity;
	enum finding *findings; /* by row */
	size_t regressions;

	/* Of a single pair: a growth that the whole program shares, or 0. */
	double common_growth;

	/*
	 * The hottest function or, if nothing was sampled, the running time or a counter; and the
	 * least growth of it that is found 95 times in 100. NULL and infinite if there is none.
	 */
	const struct compared *yardstick;
	double least_visible;
	struct gate_advice advice; /* if that is more than twice the threshold */
};

void gate_judge(struct gate *gate, const struct comparison *comparison, double threshold);
void gate_free(struct gate *gate);

static inline bool gate_is_blind(const struct gate *gate)
{
	return gate->least_visible > 2 * gate->threshold;
}
