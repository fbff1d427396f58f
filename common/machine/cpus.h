/* The machine's cores, and what it calls itself. */
#pragma once

#include "apc/event.h"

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

void cpus_online(struct cpu_set *set);

/* One more than the highest core that is present, online or not. */
int cpus_count(void);

/* The implementer and part from a core's MIDR, as in 0x41d03; 0 where it has none. */
uint32_t cpu_identify(int core);

/* The board's model, or else the host name. */
const char *machine_name(struct pool *pool);

/* As the protocol's "uname" attribute has it. */
const char *machine_uname(struct pool *pool);

/* Differs between machines and between boots. NULL if unknown. */
const char *machine_boot_id(struct pool *pool);
