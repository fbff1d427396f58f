/* How far apart two sides' means of one figure may be by chance. */
#pragma once

#include "gator-dump/analysis/pairing.h"

/* The two kinds of noise are separate hurdles, so that neither can hide the other. */
struct noise {
	size_t runs[SIDES];

	/* What is known beforehand, as the variance of one run. */
	double per_sample[SIDES]; /* for each of its samples; 1 unless they were scaled */
	double fixed;

	/* What was measured: the standard deviation between runs. It needs three of them. */
	double deviation;
};

/* A chance, and how many standard deviations a normal variable exceeds with that chance. */
struct odds {
	double chance, deviations;
};

struct odds odds_of(double chance);

/* The growth that the known noise, or the measured noise, exceeds at the given odds. */
double noise_known_reach(const struct noise *noise, double before, double after, struct odds odds);
double noise_measured_reach(const struct noise *noise, struct odds odds);
