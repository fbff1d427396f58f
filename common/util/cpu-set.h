/* A set of cores. A zeroed one is empty. */
#pragma once

#include "util/base.h"

#define CORES_MAX 4096
#define NO_CORE   (-1)

struct cpu_set {
	uint64_t words[CORES_MAX / 64];
};

static inline bool cpu_set_has(const struct cpu_set *set, int core)
{
	return core >= 0 && core < CORES_MAX && (set->words[core / 64] >> (core % 64) & 1);
}

static inline void cpu_set_add(struct cpu_set *set, int core)
{
	set->words[core / 64] |= UINT64_C(1) << (core % 64);
}

/* The first member from `core` on, or -1. */
int cpu_set_next(const struct cpu_set *set, int core);

#define cpu_foreach(core, set) \
	for (int core = cpu_set_next(set, 0); core >= 0; core = cpu_set_next(set, core + 1))

/* Adds a list such as "0-3,6". */
bool cpu_set_parse(struct cpu_set *set, const char *list);
