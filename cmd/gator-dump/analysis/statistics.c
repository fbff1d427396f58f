#include "gator-dump/analysis/statistics.h"

#include <math.h>

/* Enough to reach the precision of a double. */
#define HALVINGS 60

/* Welford's way, in which equal values give exactly no spread. */
void spread_add(struct spread *spread, double value)
{
	if (isnan(value))
		return;
	double distance = value - spread->mean;

	spread->count++;
	spread->mean += distance / (double)spread->count;
	spread->squares += distance * (value - spread->mean);
}

/* The chance of exceeding x. */
typedef double tail_function(double x, size_t freedom);

static double normal_tail(double x, size_t freedom)
{
	(void)freedom;
	return erfc(x / M_SQRT2) / 2;
}

/* For whole degrees of freedom, the distribution is a finite series in an angle's cosine. */
static double student_tail(double x, size_t freedom)
{
	double angle = atan(x / sqrt((double)freedom));
	bool is_odd = freedom % 2;
	double cosine = cos(angle), term = is_odd ? cosine : 1, sum = 0;

	for (size_t power = is_odd; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}

	double within = is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;

	return (1 - within) / 2;
}

/* Searches by angle, so that one range holds every answer however large. */
static double invert(tail_function *tail, double chance, size_t freedom)
{
	double low = 0, high = M_PI_2;

	for (int i = 0; i < HALVINGS; i++) {
		double middle = (low + high) / 2;

		if (tail(tan(middle), freedom) > chance)
			low = middle;
		else
			high = middle;
	}
	return tan(high);
}

double normal_quantile(double chance)
{
	return invert(normal_tail, chance, 0);
}

double student_quantile(double chance, size_t freedom)
{
	return invert(student_tail, chance, freedom);
}
