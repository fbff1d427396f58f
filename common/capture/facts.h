/*
 * What is true of a capture, apart from its events: where it was made, what it covers, and what it
 * could not observe. A producer fills them in as it learns them. A source has them all once it is
 * open, and reading does not change them. Strings live in the pool, or outlive the facts.
 */
#pragma once

#include "capture/event.h"
#include "capture/modules.h"
#include "capture/process-figures.h"
#include "capture/snapshot.h"
#include "catalogue/catalogue.h"

/* Counters of nanoseconds, which stand in for switches where those cannot be recorded. */
#define COUNTER_USER_TIME   "Linux_time_user"
#define COUNTER_SYSTEM_TIME "Linux_time_system"
#define COUNTER_IDLE_TIME   "Linux_time_idle"
#define COUNTER_THREAD_TIME "Linux_time_thread"

enum scope {
	SCOPE_SYSTEM,
	SCOPE_COMMAND,
	SCOPE_PROCESSES,
	SCOPE_USER, /* all of one user's processes, since the whole system was not allowed */
	SCOPE_LOG,
	SCOPE_UNKNOWN,
	SCOPES,
};

enum stop_reason {
	STOP_UNKNOWN,
	STOP_DURATION,
	STOP_BUFFER_FULL,
	STOP_SIGNAL,
	STOP_EXIT,
	STOP_ERROR,
	STOP_SNAPSHOT, /* the recording itself went on */
	STOP_REASONS,
};

/* As capture-info.xml and the reports spell them. */
extern const char *const scope_names[SCOPES], *const stop_reason_names[STOP_REASONS];

/* What a channel of an energy probe or a DAQ measures, in the order of its columns. */
enum energy_field { FIELD_POWER, FIELD_VOLTAGE, FIELD_CURRENT, ENERGY_FIELDS };

struct capture_counter {
	const char *name;
	const char *set; /* the counter set that `name` is a slot of, or NULL */
	int64_t event;   /* or NO_EVENT_CODE */
	int64_t count;   /* the sampling period; 0 for a counter that is only counted */
	const char *arg; /* in a stored capture, the tracepoint's field that it records; or NULL */
	struct counter_style style;
	bool multiplexed;     /* shared its hardware, so that its values are scaled estimates */
	bool has_threads;     /* its values say whose they are, so tid 0 is the idle thread */
	bool is_machine_wide; /* counts all that the machine does, whatever the scope */
	int64_t known_until;  /* a level is unknown from then on; 0 if it holds to the end */

	enum process_figure figure; /* facts_add_counter() sets it */
	bool is_unchosen; /* every recording has it, so reports on counters leave it out */

	/* What metrics go by. The strings may be NULL. */
	const char *pmu;      /* as a PMU's counters' names begin; facts_add_counter() sets it */
	const char *device;   /* the catalogue's name for that kind of core */
	const char *design;   /* and for the core that it is a variant of */
	const char *mnemonic; /* Arm's name for the event */
	int group;            /* those of one number took their turns together; 0 if unknown */
	bool has_moved;       /* some reading was not zero */

	bool has_charges;    /* its events were also laid to stacks */
	double charge_scale; /* makes up for the turns in which they were not */

	bool is_probed; /* comes from a probe or a DAQ, and these two say where */
	int channel;
	enum energy_field field;
};

/* One that was asked for and could not be recorded. */
struct skipped_counter {
	const char *name, *title, *label, *reason;
};

/* How to recognise the file of an image that was sampled. */
struct capture_image {
	const char *path;     /* as events name it */
	const char *file;     /* the path on the target, if another file had taken it; or NULL */
	const char *build_id; /* hexadecimal, or NULL */
	const char *copy;     /* a file inside the capture, or NULL */

	/* These stand in for a build id. */
	const char *checksum;      /* from elf_code_checksum(), or NULL */
	int64_t size, modified_ns; /* the size is 0 if they are not known */

	bool unseen; /* it was gone before the recorder could look, so nothing can recognise it */
};

struct core_name {
	int32_t core, cpuid;
	const char *name;
};

struct capture_attribute {
	const char *key, *value;
};

struct capture_facts {
	/* Who made it */
	const char *producer; /* NULL if it does not say */
	int protocol;

	/* Where */
	const char *target;
	const char *boot_id;     /* or NULL */
	int cores, stated_cores; /* the first is the greater if events show more than were stated */
	uint32_t cpuid;
	VEC(struct core_name) core_names;
	VEC(struct capture_attribute) attributes;

	/* When. The clocks were read at time zero. */
	int64_t created; /* seconds since 1970 */
	int64_t wall_clock, uptime, monotonic;
	int64_t duration_ns; /* -1 until it is known */
	enum stop_reason stop_reason;
	bool complete;
	struct snapshot snapshot;

	/* How the command ended, if it did so by itself */
	int exit_status; /* or -1 */
	int exit_signal; /* or 0 */

	/* Of what */
	enum scope scope;
	const char *subject; /* the command, the pids or the log; or NULL */
	int sample_rate;
	bool has_thread_timers; /* each thread had a timer of its own, and not each core */
	VEC(struct capture_counter) counters;
	VEC(struct capture_image) images;
	module_list modules;
	struct metrics metrics; /* those that the user's own files defined */

	/* What is known of waits, beyond the switches */
	bool has_wakeups;
	bool has_wait_stacks;
	int64_t min_wait_ns; /* shorter waits have no stacks, nor have the threads that end them */

	/* What was not observed */
	bool no_switches;
	bool switches_end_early; /* as does all that is counted at switches */
	bool no_samples;         /* whatever the sample rate says */
	bool no_kernel_samples;
	bool no_io_waits;     /* switches never say WAIT_IO, whatever happened */
	bool no_preemptions;  /* likewise WAIT_PREEMPTED */
	bool no_programs;     /* so a thread without one need not be the kernel's */
	bool no_first_period; /* an increment read at time zero built up before the capture */
	bool no_settings;     /* the settings may not be those that were in force */
	VEC(struct skipped_counter) skipped_counters;

	struct pool pool;
};

void facts_init(struct capture_facts *facts);
void facts_free(struct capture_facts *facts);

/* Copies the counter but not its strings, and returns its index. */
uint32_t facts_add_counter(struct capture_facts *facts, const struct capture_counter *counter);

/* The same for the counter of a process's figure, which is then an unchosen one. */
uint32_t facts_add_figure(struct capture_facts *facts, enum process_figure figure);

bool facts_have_figure(const struct capture_facts *facts, enum process_figure figure);
bool facts_have_chosen_counters(const struct capture_facts *facts);

void facts_add_attribute(struct capture_facts *facts, struct slice key, struct slice value);

/* Whether `name` is the counter's own, its Title:Name or its mnemonic, in any spelling. */
bool counter_goes_by(const struct capture_counter *counter, const char *name);

/* Whether both count the same thing, as two clusters' own counters do. */
bool counters_are_alike(const struct capture_counter *a, const struct capture_counter *b);

/* Whether a PMU's counter never moved, although there was work for it to count. */
bool counter_is_silent(const struct capture_facts *facts, const struct capture_counter *counter);

/* NULL if there is none. */
const char *facts_attribute(const struct capture_facts *facts, const char *key);

/* Whether the samples tell user time from system time. A log has none, and all its time is one. */
bool facts_show_modes(const struct capture_facts *facts);

/* Whether perf made the recording, so that advice on how to record must be in its terms. */
bool facts_come_from_perf(const struct capture_facts *facts);

/* How to make a capture like this one that has wake-ups, and the stacks of waits. */
const char *facts_advise_on_waits(const struct capture_facts *facts);

/* Whether a core that runs no recorded thread is idle, and not just running someone else's. */
static inline bool facts_cover_all_threads(const struct capture_facts *facts)
{
	return facts->scope == SCOPE_SYSTEM || facts->scope == SCOPE_LOG;
}

/* Where wake-ups are known, a thread that comes back without one was preempted. */
static inline bool facts_show_preemptions(const struct capture_facts *facts)
{
	return !facts->no_switches && (!facts->no_preemptions || facts->has_wakeups);
}

static inline bool facts_explain_waits(const struct capture_facts *facts)
{
	return !facts->no_switches && (facts->has_wakeups || facts->has_wait_stacks);
}

static inline bool facts_show_io_waits(const struct capture_facts *facts)
{
	return !facts->no_switches && !facts->no_io_waits;
}
