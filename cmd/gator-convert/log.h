/*
 * What one reading of a log has found, as its reader reports it. A trial reads only the head of the
 * log, keeps no rows and carries on past bad lines; the next reading goes by what it found.
 */
#pragma once

#include "capture/capture.h"
#include "gator-convert/mentions.h"
#include "gator-convert/spool.h"
#include "gator-convert/threads.h"
#include "gator-convert/timebase.h"

struct log_counter {
	struct capture_counter counter;
	int decimals; /* the most that any value has */
	bool has_values;
};

/* What cannot be true of a schedule. */
enum flaw_kind { FLAW_TWO_CORES, FLAW_NOT_RUNNING, FLAW_OVERLAP, FLAW_KINDS };

/* The first instance of a kind, and how many there are. */
struct flaw {
	uint64_t count, line;
	int64_t time;
	uint32_t thread;
};

static inline void flaw_note(struct flaw *kind, struct flaw instance)
{
	if (!kind->count)
		*kind = instance;
	kind->count++;
}

/* What the words for events have said of a core so far. */
struct core_words {
	enum action last_plain;
	bool is_taken;
};

struct shown_row {
	struct row row;
	const char *text; /* a marker's */
};

struct log {
	const struct options *options;
	const char *name;
	struct spool *spool;     /* NULL in a trial */
	const struct log *trial; /* NULL in the first */
	struct timebase time;
	struct log_threads threads;
	struct mentions mentions;
	VEC(struct log_counter) counters; /* those asked for come first */
	struct intern counter_names;
	uint64_t lost;
	VEC(uint64_t) lost_at_start; /* by core: before its first record */
	int cores;
	bool knows_preemptions, knows_io_waits;
	bool names_sleeps;    /* in words such as "blocked" */
	bool has_switch_outs; /* rows that say so in those words, and should match a switch in */

	/* Of wake-ups */
	uint64_t wakeups;       /* that the capture has been given */
	int64_t wakeups_from;   /* before this, some core's records had been overwritten */
	bool has_early_wakeups; /* Linux wakes a thread that is still on its way to sleep */
	bool hides_interrupts;  /* the thread that one interrupted passes for the waker */
	bool hides_wakers; /* some wake-ups were logged only as they reached the thread's core */
	bool tells_of_all_wakeups; /* and not just of those by a call such as resume */
	uint64_t unwoken;          /* sleeps that ended without one */

	uint64_t line;
	struct slice text; /* of the line, borrowed while it is being read */
	bool is_cut_off;   /* the line has no end */

	uint64_t records, switches, others, skipped, bad;
	uint64_t numbered_rows, named_rows;
	uint64_t ignored_starts; /* in loose words */
	VEC(struct core_words) core_words;
	struct intern other_names;
	struct buffer layout; /* the columns or keys, in words */
	string_list warnings;
	struct flaw flaws[FLAW_KINDS];
	VEC(struct shown_row) shown; /* the first rows, in a dry run */

	/* A unit in a line that says other things too, and is not heeded. */
	const struct time_unit *mentioned_unit;
	uint64_t mention_line;

	/* What a trial passes on. */
	const char *header;
	uint64_t header_line;
	size_t last_width, last_indent; /* of a record: its cells, and the empty ones before them */
	uint64_t table_rows, first_row_line; /* lines that the separator splits into a row */
	size_t spare_cells;                  /* how many every row has beyond its columns */
	bool has_spare_cells;                /* in some row they cannot be the rest of a name */
	uint64_t plain_ins, plain_outs;      /* switches that are not in loose words */
	bool has_unpaired_words;             /* two of those in a row go the same way */
	uint64_t last_id, id_jumps;          /* with no jumps, "id" only numbers the rows */
	bool has_actions;       /* some rows say in or out, so one that says neither is no switch */
	bool has_bare_switches; /* rows that say neither, and say nothing of waking either */
	bool has_timer_exits;
	bool names_wakers; /* in lines of their own, which make other signs of a wake-up needless */

	/* A line that does not parse is an error once another follows it. */
	struct error error, first_bad;
	uint64_t first_bad_line;
	bool failed;

	struct pool pool;
};

/*
 * The log borrows the options, the name and the trial, which may be NULL. It owns the spool that it
 * is later given, and its threads, counters and warnings.
 */
void log_init(struct log *log, const struct options *options, const char *name,
	      const struct log *trial);
void log_free(struct log *log);

/* A line that is plainly not a record. One that tells of lost events is kept as a loss. */
void log_skip(struct log *log);

/* The tracer lost events since the core's last record. `core` may be NO_CORE. */
void log_lose(struct log *log, int32_t core, uint64_t count);

/* Returns whether the line is a tracer's own about lost events. */
bool log_take_loss(struct log *log, struct slice line);

/* Before the first record, heeds a line that is wholly a statement of the unit. */
void log_take_unit(struct log *log, struct slice line);

/* A record of a kind that says nothing of scheduling. */
void log_other(struct log *log, struct slice kind);

/* For a record that does not parse, and for a fatal fault. Set `error` first. Both return -1. */
int log_bad(struct log *log);
int log_fail(struct log *log);

/* A judgement that the user should know of. Only the first few are kept. */
void log_warn(struct log *log, const char *format, ...) PRINTF_LIKE(2, 3);

/* A warning that is given at most once, and so is always kept. */
void log_warn_at(struct log *log, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* These three return -1 after log_bad() or log_fail(). */
int log_read_time(struct log *log, struct slice text, const struct time_unit *unit, int64_t *time);
int log_read_core(struct log *log, struct slice text, uint16_t *core);
int log_add_value(struct log *log, struct row row, struct slice value);

/* A core's intervals of idle time may be listed apart from its other records. */
static inline size_t log_stream(uint16_t core, bool is_idle_interval)
{
	return 2 * (size_t)core + is_idle_interval;
}

/* Counts a record at this time. Returns false for the remains of a last line. */
bool log_begin_record(struct log *log, size_t stream, int64_t time);

void log_add(struct log *log, const struct row *row);
void log_add_marker(struct log *log, struct row row, struct slice text);

/* The row's subject is created at its time. */
void log_add_birth(struct log *log, struct row row);

/* Adds an exit or a wake-up whose subject and waker, which may be empty, are only mentioned. */
void log_add_mentions(struct log *log, struct row row, struct slice subject, struct slice waker);

/* After log_finish(): a row's thread, which may be THREAD_NONE, and the waker of a wake-up. */
uint32_t log_subject(const struct log *log, const struct row *row);
struct waker log_waker(const struct log *log, const struct row *row);

/*
 * Finds or adds the counter of this name, and returns its index, or INTERN_NONE if there are too
 * many. The name is copied, but the style's strings are borrowed.
 */
uint32_t log_counter(struct log *log, struct slice name, struct counter_style style);

/* Whether --idle names it. */
bool log_is_idle_option(const struct log *log, struct slice text);

/* Once the reading has ended or failed: gives the threads their tids, and judges the whole. */
int log_finish(struct log *log);

/* Whether a thread that loses its core with no word of why was preempted. */
static inline bool log_implies_preemptions(const struct log *log)
{
	return log->names_sleeps && log->tells_of_all_wakeups && !log->has_switch_outs;
}
