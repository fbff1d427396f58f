#include "gator-dump/analysis/noise.h"

#include "gator-dump/analysis/statistics.h"

#include <math.h>

struct odds odds_of(double chance)
{
	return (struct odds){ .chance = chance, .deviations = normal_quantile(chance) };
}

static double both_sides(const struct noise *noise)
{
	return 1 / (double)noise->runs[BEFORE] + 1 / (double)noise->runs[AFTER];
}

/*
 * A count of samples has a variance equal to its mean, so with one run a side the difference has
 * before + after. If the rates differ, the coarser side's part is taken from the greater count,
 * since its own may be low by chance, or be too few for a normal curve.
 */
double noise_known_reach(const struct noise *noise, double before, double after, struct odds odds)
{
	double of_before = noise->per_sample[BEFORE] / (double)noise->runs[BEFORE];
	double of_after = noise->per_sample[AFTER] / (double)noise->runs[AFTER];
	double of_samples =
		fmax(before * of_before + after * of_after, after * of_before + before * of_after);

	return odds.deviations * sqrt(of_samples + noise->fixed * both_sides(noise));
}

/* Student's test. Its one deviation for both sides is exact if they are runs of the same work. */
double noise_measured_reach(const struct noise *noise, struct odds odds)
{
	if (!noise->deviation)
		return 0;
	size_t freedom = noise->runs[BEFORE] + noise->runs[AFTER] - 2;

	return student_quantile(odds.chance, freedom) * noise->deviation * sqrt(both_sides(noise));
}
