#include "gator-dump/analysis/durations.h"

#define SIGNIFICANT_BITS 8

struct duration_class {
	int64_t count, longest;
};

static uint64_t key_of(uint64_t ns)
{
	int dropped = MAX(64 - __builtin_clzll(ns | 1) - SIGNIFICANT_BITS, 0);

	return ns >> dropped << dropped;
}

void durations_add(struct durations *durations, int64_t ns)
{
	struct duration_class *class =
		vec_at(&durations->classes, idmap_number(&durations->by_key, key_of(ns)));

	class->count++;
	class->longest = MAX(class->longest, ns);
	durations->count++;
}

static int compare_classes(const void *first, const void *second)
{
	const struct duration_class *a = first, *b = second;

	return COMPARE(a->longest, b->longest);
}

/* The shortest that at least this share of them do not exceed. */
static int64_t percentile(const struct durations *durations, int percent)
{
	int64_t passed = 0;

	vec_foreach(class, &durations->classes) {
		passed += class->count;
		if (100 * passed >= percent * durations->count)
			return class->longest;
	}
	return -1;
}

struct quantiles durations_finish(struct durations *durations)
{
	vec_sort(&durations->classes, compare_classes);

	struct quantiles quantiles = { .median = percentile(durations, 50),
				       .p99 = percentile(durations, 99),
				       .longest = MAX(percentile(durations, 100), 0) };

	vec_free(&durations->classes);
	idmap_free(&durations->by_key);
	return quantiles;
}
