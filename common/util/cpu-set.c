#include "util/cpu-set.h"

#include "util/text.h"

int cpu_set_next(const struct cpu_set *set, int core)
{
	for (; core < CORES_MAX; core = (core | 63) + 1)
		if (set->words[core / 64] >> (core % 64))
			return core + __builtin_ctzll(set->words[core / 64] >> (core % 64));
	return -1;
}

bool cpu_set_parse(struct cpu_set *set, const char *list)
{
	for (char *end; is_digit(*list); list = end + 1) {
		long first = strtol(list, &end, 10);
		long last = *end == '-' && is_digit(end[1]) ? strtol(end + 1, &end, 10) : first;

		if (last < first || last >= CORES_MAX)
			return false;
		for (long core = first; core <= last; core++)
			cpu_set_add(set, (int)core);
		if (*end != ',')
			return !*end;
	}
	return false;
}
