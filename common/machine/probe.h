/* What this machine can count for this user, and where each count comes from. */
#pragma once

#include "catalogue/catalogue.h"
#include "machine/access.h"
#include "machine/cpus.h"
#include "machine/trace-format.h"

/* A PMU, or the cores of one kind under it. */
struct pmu {
	const char *name;
	uint32_t type;
	const struct counter_set *set; /* or NULL */
	bool is_uncore;
	struct cpu_set cores; /* where its events are opened */
	struct idmap absent;  /* the codes that the kernel shows it not to implement */
	int code_bits;        /* that the driver of an Arm core keeps; 0 if it does not say */
};

/* A machine owns its PMUs, its tracefs descriptor and the reasons that its functions return. */
struct machine {
	struct perf_access access;
	VEC(struct pmu *) pmus;
	int tracefs, tracefs_errno; /* opened on first need */
	struct pool pool;
};

enum counter_source {
	FROM_DERIVATION, /* has no values */
	FROM_SWITCHES,
	FROM_IDLE_TRACEPOINT,
	FROM_DISKS,
	FROM_NETWORK,
	FROM_INTERRUPTS,
	FROM_MEMINFO,
	FROM_CPUFREQ,
	FROM_FILE,
	FROM_PERF,
	FROM_TRACEPOINT_FIELD,
};

/* Says where a counter's values come from. It borrows its PMU from the machine. */
struct binding {
	enum counter_source source;
	const char *path; /* of the kernel's table */
	const char *key;  /* in /proc/meminfo; NULL there for all that is not free */
	int column;       /* in a table of disks or interfaces, counted after the name */
	uint32_t type;    /* perf's */
	uint64_t config;
	const struct pmu *pmu; /* NULL for an event that any core can count */
	struct trace_field field;
};

/*
 * Adds to the catalogue the events that the machine itself describes. The catalogue must outlive
 * the machine, which the caller frees.
 */
struct machine *machine_probe(struct catalogue *catalogue);
/* Accepts NULL. */
void machine_free(struct machine *machine);

bool machine_has_set(const struct machine *machine, const struct counter_set *set);

/* Why the set's PMU is known not to count one of Arm's codes, or NULL. */
const char *machine_rules_out(struct machine *machine, const struct counter_set *set, int64_t code);

/* What to call a core in a capture, in `pool`. NULL if it is not known to be an Arm core. */
const char *machine_core_name(const struct machine *machine, const struct catalogue *catalogue,
			      int core, struct pool *pool);

/* True only if tracefs can be read, and shows that. */
bool machine_lacks_tracepoint(struct machine *machine, const char *tracepoint);

/* Returns their names in `names`, one to a line, or NULL. */
char *machine_list_tracepoints(struct machine *machine, struct buffer *names);

/* Both fill in `binding` and return NULL, or return why it cannot be done. `field` may be NULL. */
const char *machine_bind(struct machine *machine, const struct catalogue_event *event,
			 struct binding *binding);
const char *machine_bind_tracepoint(struct machine *machine, const char *tracepoint,
				    const char *field, struct binding *binding);

/* The catalogue's name for one of perf's software events, or NULL. */
const char *machine_software_counter(uint64_t config);

/* These are the steps of machine_probe(), in pmus.c, pmuv3.c and sensors.c. */
void machine_find_pmus(struct machine *machine, struct catalogue *catalogue);
void pmuv3_find_absent(struct pmu *pmu, const struct idmap *listed);
void machine_find_sensors(struct catalogue *catalogue);
