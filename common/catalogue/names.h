/* Counter names, whose spelling moved between gator's releases, and event titles as users type
 * them. */
#pragma once

#include "util/base.h"

#define COUNTER_IDLE_STATE "Linux_power_cpu_idle"

/* A form in which all spellings of a name are equal. */
struct name_key {
	char text[192];
};

/*
 * ARM_Cortex-A9_cnt0 and ARMv7_Cortex_A9_cnt0 have one key. So do Linux_sched_switch and
 * ARMv8_Cortex_A53_switch: later releases have such a counter for each cluster.
 */
struct name_key counter_name_key(const char *name);
bool counter_names_match(const char *a, const char *b);

/* Ignores case, and treats space, '-' and '_' alike. */
struct name_key title_key(const char *title);

/* The number of single edits between two keys. */
size_t name_distance(const struct name_key *a, const struct name_key *b);
