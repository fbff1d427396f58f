/*
 * The events that can be counted, as events-*.xml files describe them. See gator-events(5). A
 * catalogue owns the sets and events that it returns, which stay in place until it is freed. A
 * zeroed one is empty.
 */
#pragma once

#include "catalogue/metrics.h"
#include "catalogue/names.h"
#include "catalogue/style.h"
#include "util/idmap.h"
#include "util/intern.h"

#define NO_EVENT_CODE (-1)
#define SLOTS_MAX     64
#define CLUSTER_MACRO "${cluster}"

/* The sets for Arm cores that are not known are Other_cnt, Other2_cnt and so on. */
#define UNKNOWN_CORE "Other"

/* A device's programmable counters. Slot N is the set's name followed by N. */
struct counter_set {
	const char *name;
	const char *device; /* as --target takes it */
	const char *modern; /* the name in gatord 5.18 and later, if that differs */
	const char *title;  /* for events that have none, or NULL */
	const char *codes;  /* which of a shared category's events it has; NULL for all */
	const struct counter_set *like; /* the core that this is a variant of, or NULL */
	struct listing *listing;        /* NULL unless it has events from the built-in lists */
	int slots;
	bool is_cpu;
};

/* The core whose design it is, under whatever name it is sold. */
static inline const char *counter_set_design(const struct counter_set *set)
{
	return set->like ? set->like->device : set->device;
}

struct catalogue_event {
	const char *counter;           /* NULL for an event that needs a slot */
	const struct counter_set *set; /* its device's, or NULL */
	int64_t code;
	const char *mnemonic; /* Arm's name for it, or NULL */
	struct counter_style style;
	bool can_sample;
	bool replaced; /* by a later file */
	const char *file;

	const char *path, *regex;     /* a file that is polled */
	const char *tracepoint, *arg; /* or a tracepoint */
	const char *pmu;              /* or an event that a PMU lists in sysfs */
	bool is_sensor;               /* `path` is one of the machine's own files */
	int64_t wraps_at;             /* for a file that counts upwards; 0 if it does not say */
};

typedef VEC(struct catalogue_event) event_array;

struct catalogue {
	VEC(struct counter_set *) sets;
	VEC(struct catalogue_event *) events; /* all but those of catalogue_listed() */
	struct lists *lists;
	struct idmap set_by_cpuid; /* names of sets */
	struct metrics metrics;    /* only those that files add; see metrics_open() */

	/* If files replace the built-in catalogue, this owns it, for its titles and cpuids. */
	struct catalogue *builtin;

	struct intern keys;
	struct idmap by_key;
	struct pool pool;
};

void catalogue_free(struct catalogue *catalogue);

/*
 * These add to the catalogue, and come before any search of it. A path is a file, or a directory of
 * events-*.xml.
 */
void catalogue_load_builtin(struct catalogue *catalogue);
int catalogue_load(struct catalogue *catalogue, const char *path, struct error *error);

/* Gives the events that files describe the mnemonics of their counterparts. */
void catalogue_adopt_mnemonics(struct catalogue *catalogue);

/* Finds the set, or adds it with no slots. */
struct counter_set *catalogue_add_set(struct catalogue *catalogue, const char *name);

/* Brings a core of catalogue->builtin, with its events, into the catalogue that replaced it. */
const struct counter_set *catalogue_restore_set(struct catalogue *catalogue,
						const struct counter_set *builtin);

/*
 * Copies the event but not its strings, which must last as long as the catalogue. It replaces an
 * event that another file defined.
 */
void catalogue_add(struct catalogue *catalogue, const struct catalogue_event *event);

/* These take any spelling of a name, and return NULL for one that is not there. */
const struct counter_set *catalogue_set(const struct catalogue *catalogue, const char *name);
const struct counter_set *catalogue_set_of_slot(const struct catalogue *catalogue, const char *slot,
						int *number);
const struct counter_set *catalogue_set_of_cpuid(const struct catalogue *catalogue, uint32_t cpuid);
const struct catalogue_event *catalogue_coded(const struct catalogue *catalogue, const char *set,
					      int64_t code);

/*
 * What a counter counts: a fixed one by its name alone, and a slot by its code. A slot that counts
 * cycles has the cycle counter's event.
 */
const struct catalogue_event *catalogue_find(const struct catalogue *catalogue, const char *counter,
					     int64_t code);

/* False for a fixed counter, even one whose name is like a slot's. */
bool catalogue_is_slot(const struct catalogue *catalogue, const char *counter);

/* The set's event with this mnemonic, which may be its cycle counter. NULL if it has none. */
const struct catalogue_event *catalogue_by_mnemonic(const struct catalogue *catalogue,
						    const struct counter_set *set,
						    const char *mnemonic);

/*
 * The events that a set takes from the built-in lists, some of which may have been replaced. They
 * are made on first need, so ask only for the sets that matter.
 */
const event_array *catalogue_listed(const struct catalogue *catalogue,
				    const struct counter_set *set);

/* The built-in event that a file's or the kernel's `event` is another description of, or NULL. */
const struct catalogue_event *catalogue_counterpart(const struct catalogue *catalogue,
						    const struct catalogue_event *event);

/* The event that every Arm core since Armv7 means by this code if it has it, or NULL. */
const struct catalogue_event *catalogue_architectural(const struct catalogue *catalogue,
						      int64_t code);

/* Adds an event for a name such as sched:sched_switch. Returns NULL for a name of another form. */
const struct catalogue_event *catalogue_add_tracepoint(struct catalogue *catalogue,
						       const char *name);

/* Stands in for a code that no file describes. It is not listed. */
const struct catalogue_event *catalogue_raw_event(struct catalogue *catalogue,
						  const struct counter_set *set, int64_t code);

/* The name of a set without its "_cnt", as ${cluster} stands for. */
const char *counter_set_prefix(const char *name, struct pool *pool);

/* Replaces ${cluster} by a set's prefix. The result is in `pool`, or is `counter` if unchanged. */
const char *counter_for_cluster(const char *counter, const char *set, struct pool *pool);
