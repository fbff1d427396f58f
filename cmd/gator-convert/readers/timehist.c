/*
 * The text of perf sched timehist. A row is written when a task leaves its core, and says how long
 * it had run. So nothing is known of a core after its last row, or between rows that a filter such
 * as --tid has thinned.
 */
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

/* perf cuts both the time and the run time to whole microseconds. */
#define ROUNDING_NS (2 * NS_PER_US)

/* "time [cpu] name[tid/pid] wait delay run", with more columns for some of perf's options. */
struct timehist_row {
	struct slice time, core, name, tid, pid, wait, delay, run_time, state;
	struct slice other; /* the word for a wake-up or a migration, which has no run time */
	struct slice waker, woken; /* the text on either side of that word */
};

struct timehist_core {
	bool has_rows, has_lost;
	int64_t known_until;
};

struct timehist {
	struct log *log;
	bool has_picture; /* the column that --cpu-visual adds */
	VEC(struct timehist_core) cores;
};

static bool is_made_of(struct slice text, const char *characters)
{
	for (size_t i = 0; i < text.size; i++)
		if (!is_one_of(text.data[i], characters))
			return false;
	return text.size;
}

static bool is_fixed_point(struct slice text)
{
	return is_made_of(text, "0123456789.") && slice_find(text, ".");
}

static bool take_time_and_core(struct slice *rest, struct timehist_row *row)
{
	row->time = take_token(rest);
	row->core = take_token(rest);
	return is_fixed_point(row->time) && is_made_of(row->core, "[0123456789]") &&
	       *row->core.data == '[';
}

/* A name may hold spaces and brackets. perf cuts a long one off, even within its ids. */
static bool take_task(struct slice *rest, struct timehist_row *row)
{
	const char *start = slice_trim(*rest).data;

	for (struct slice token; (token = take_token(rest)).size;) {
		const char *open = memrchr(token.data, '[', token.size);
		struct slice after = *rest, next = take_token(&after);

		row->name = slice_between(start, open ? open : slice_end(token));
		if (slice_is(token, "<idle>")) {
			row->tid = slice_of("0");
			return true;
		}
		if (!open || slice_find(next, "["))
			continue;
		row->pid = slice_between(open + 1, slice_end(token));

		bool is_whole = slice_find(row->pid, "]");

		row->pid = slice_take(&row->pid, ']');
		row->tid = slice_take(&row->pid, '/');
		row->pid.size = is_whole ? row->pid.size : 0;
		if (is_made_of(row->tid, "-0123456789"))
			return true;
	}
	return false;
}

static bool parse_rest(struct slice rest, struct timehist_row *row)
{
	const char *awakened = slice_find(rest, " awakened: ");

	if (awakened) {
		row->waker = slice_between(rest.data, awakened);
		row->woken = slice_between(awakened + strlen(" awakened: "), slice_end(rest));
	}
	if (awakened || slice_find(rest, " migrated: ")) {
		row->other = slice_of(awakened ? "awakened" : "migrated");
		return true;
	}
	if (!take_task(&rest, row))
		return false;

	struct slice token = take_token(&rest);

	/* The priority. */
	if (is_made_of(token, "->0123456789"))
		token = take_token(&rest);
	row->wait = token;
	row->delay = take_token(&rest);
	if (!is_fixed_point(row->wait) || !is_fixed_point(row->delay))
		return false;
	row->run_time = take_token(&rest);
	while (is_fixed_point(token = take_token(&rest)))
		continue;
	if (token.size == 1)
		row->state = token;
	return row->run_time.size > 4 && is_fixed_point(row->run_time) &&
	       row->run_time.data[row->run_time.size - 4] == '.';
}

static bool is_heading(struct slice line)
{
	return slice_starts_with(line, "time ") && slice_find(line, " task name ") &&
	       slice_find(line, " sch delay ");
}

static bool is_summary_heading(struct slice line)
{
	return slice_starts_with(line, "comm ") && slice_find(line, " sched-in ");
}

static enum evidence recognise(const struct options *options, struct slice line)
{
	struct timehist_row row = { 0 };

	(void)options;
	if (is_heading(line) || is_summary_heading(line))
		return EVIDENCE_PROOF;
	if (!take_time_and_core(&line, &row) || !parse_rest(line, &row))
		return EVIDENCE_NONE;
	return row.other.size ? EVIDENCE_SHAPE : EVIDENCE_PROOF;
}

/* A task that is exiting has lost its id, and perf writes -1. */
static uint32_t read_thread(struct log *log, const struct timehist_row *row)
{
	uint64_t tid, pid;

	if (!decimal_parse_whole(row->tid, 0, &tid))
		return THREAD_NONE;
	if (!tid || log_is_idle_option(log, row->tid) || log_is_idle_option(log, row->name))
		return THREAD_IDLE;

	uint32_t thread = log_threads_numbered(&log->threads, tid);

	log_threads_rename(&log->threads, thread, row->name);
	if (decimal_parse_whole(row->pid, 0, &pid) && pid <= INT32_MAX)
		log->threads.all.items[thread].pid = (int32_t)pid;
	return thread;
}

/* perf's letters may be those of an older kernel, which had W for the bit that means preempted. */
static enum wait_reason read_state(struct log *log, struct slice state)
{
	if (!state.size)
		return WAIT_OTHER;
	log->knows_preemptions = log->knows_io_waits = true;
	return *state.data == 'W' ? WAIT_PREEMPTED : wait_reason_named(state);
}

static void add_gap(struct log *log, uint16_t number, const struct timehist_core *core)
{
	log_add(log, &(struct row){ .kind = ROW_LOSS, .time = core->known_until, .core = number });
}

static bool parse_milliseconds(struct slice text, int64_t *ns)
{
	struct decimal ms;

	if (!decimal_parse(text, '.', &ms) || ms.whole > UINT32_MAX)
		return false;
	*ns = (int64_t)ms.whole * NS_PER_MS + ms.billionths / 1000;
	return true;
}

/* Later perfs give a thread that was preempted a delay too, which is then its whole wait. */
static void add_delay(struct log *log, const struct timehist_row *text, struct row row)
{
	int64_t wait, delay;

	if (log->names_wakers || (log->trial && log->trial->names_wakers) ||
	    !parse_milliseconds(text->delay, &delay) || !delay ||
	    !parse_milliseconds(text->wait, &wait) || delay == wait)
		return;
	row.kind = ROW_WAKEUP;
	row.time -= delay;
	row.waker = THREAD_NONE;
	log_add(log, &row);
}

static void add_run(struct timehist *self, const struct timehist_row *text, struct row row,
		    int64_t start)
{
	struct log *log = self->log;
	struct timehist_core *core = vec_at(&self->cores, row.core);
	int64_t end = row.time;

	row.subject = read_thread(log, text);
	if (row.subject == THREAD_NONE)
		return;

	/* perf counts from the last switch that it saw, which after a loss was not this task's. */
	if (core->has_lost)
		start = end;
	if (core->has_rows && start - ROUNDING_NS > core->known_until)
		add_gap(log, row.core, core);
	else if (core->has_rows && core->known_until <= end)
		start = core->known_until;
	*core = (struct timehist_core){ .has_rows = true, .known_until = end };
	timebase_extend(&log->time, start, log->line);
	row.time = start;
	add_delay(log, text, row);
	row.kind = ROW_RUN;
	log_add(log, &row);
	row.kind = ROW_STOP;
	row.time = end;
	row.detail = read_state(log, text->state);
	if (row.subject != THREAD_IDLE)
		log_add(log, &row);
}

/* perf calls the idle thread swapper here, and gives it no id. */
static bool take_wakeup(struct log *log, const struct timehist_row *text)
{
	struct slice before = text->waker, after = text->woken;
	struct timehist_row waker = { 0 }, woken = { 0 };
	struct row row = { .kind = ROW_WAKEUP };
	uint64_t core;

	if (!take_task(&after, &woken) ||
	    !decimal_parse_whole(slice_between(text->core.data + 1,
					       slice_end(text->core) - (text->core.size > 1)),
				 0, &core) ||
	    log_read_time(log, text->time, &seconds, &row.time) < 0)
		return false;
	if (!take_task(&before, &waker))
		waker.tid.size = 0;
	if (!waker.tid.size ? slice_starts_with(slice_trim(text->waker), "swapper")
			    : slice_is(waker.tid, "0")) {
		row.detail = WAKER_INTERRUPT;
		waker.tid.size = 0;
	}
	row.core = core < (uint64_t)log->cores ? (uint16_t)core : 0;
	log->names_wakers = log->hides_interrupts = true;
	log_add_mentions(log, row, woken.tid, waker.tid);
	return true;
}

static void take_row(struct timehist *self, const struct timehist_row *text)
{
	struct log *log = self->log;
	struct row row = { 0 };
	int64_t run;

	if (text->other.size) {
		log->records++;
		if (!text->woken.size || !take_wakeup(log, text))
			log_other(log, text->other);
	} else if (!parse_milliseconds(text->run_time, &run)) {
		error_set(&log->error, "'%.*s' is not a run time", SLICE_SHOWN(text->run_time));
		log_bad(log);
	} else if (log_read_core(log, text->core, &row.core) == 0 &&
		   log_read_time(log, text->time, &seconds, &row.time) == 0 &&
		   log_begin_record(log, log_stream(row.core, false), row.time)) {
		add_run(self, text, row, row.time - run);
	}
}

static void take_other_line(struct timehist *self, struct slice line)
{
	struct slice rest = line;
	uint64_t core = CORES_MAX, count = 0;

	if (is_heading(line))
		self->has_picture = slice_find(line, " cpu  01");
	take_token(&rest);
	if (remark_loss(rest, &core, &count) && core < CORES_MAX) {
		vec_at(&self->cores, core)->has_lost = true;
		log_lose(self->log, (int32_t)core, count);
	} else {
		log_skip(self->log);
	}
}

static void take_line(void *self, struct slice line)
{
	struct timehist *timehist = self;
	struct timehist_row row = { 0 };
	struct slice rest = line;

	if (!take_time_and_core(&rest, &row)) {
		take_other_line(timehist, line);
		return;
	}
	rest = slice_trim(rest);
	if (timehist->has_picture && rest.size > 1 && rest.data[1] == ' ')
		take_token(&rest);
	if (parse_rest(rest, &row)) {
		take_row(timehist, &row);
	} else {
		error_set(&timehist->log->error, "'%.*s' is not a whole row of perf sched timehist",
			  SLICE_SHOWN(line));
		log_bad(timehist->log);
	}
}

static void end_timehist(void *self)
{
	struct timehist *timehist = self;
	struct log *log = timehist->log;

	vec_foreach(core, &timehist->cores)
		if (core->has_rows && core->known_until < log->time.last)
			add_gap(log, (uint16_t)(core - timehist->cores.items), core);
	if (log->switches || log->bad)
		return;
	error_set(&log->error, "%s: no row says when a task ran", log->name);
	error_set_remedy(&log->error, "run perf sched timehist without -s or -I, or give "
				      "gator-convert the perf.data itself");
	log->failed = true;
}

static void *open_timehist(struct log *log, const struct format *format)
{
	struct timehist *timehist = xzalloc(1, sizeof(*timehist));

	(void)format;
	timehist->log = log;
	log->has_early_wakeups = log->tells_of_all_wakeups = true;
	return timehist;
}

static void close_timehist(void *self)
{
	struct timehist *timehist = self;

	vec_free(&timehist->cores);
	free(timehist);
}

const struct reader timehist_reader = { .recognise = recognise,
					.open = open_timehist,
					.close = close_timehist,
					.line = take_line,
					.end = end_timehist,
					.has_fixed_unit = true };
