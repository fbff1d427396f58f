/* The text of ftrace, trace-cmd report, perf script and systrace. */
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

/*
 * A line reads "task-pid (tgid) [cpu] flags time: event: details". perf has "task pid/tid [cpu]".
 */
struct trace_line {
	struct slice task, core, flags, time, event, details;
};

struct ftrace {
	struct log *log;
	VEC(uint32_t) running; /* by core: one more than the thread, or 0 if that is not known */
	uint64_t lost;         /* as of the last switch */
	VEC(bool) is_in_timer; /* by core */
	VEC(bool) is_waking;   /* by thread: its sched_wakeup will tell nothing new */
};

static bool is_all_digits(struct slice text)
{
	size_t i = 0;

	while (i < text.size && is_digit(text.data[i]))
		i++;
	return i && i == text.size;
}

static bool parse_after_core(struct slice rest, struct trace_line *line)
{
	line->flags.size = 0;
	line->time = take_token(&rest);
	if (!line->time.size || line->time.data[line->time.size - 1] != ':') {
		line->flags = line->time;
		line->time = take_token(&rest);
	}
	if (line->time.size < 2 || line->time.data[--line->time.size] != ':' ||
	    !is_digit(*line->time.data))
		return false;

	/* perf may print a period, and puts the subsystem before the event. */
	line->event = take_token(&rest);
	if (is_all_digits(line->event))
		line->event = take_token(&rest);
	line->event.size -= line->event.size && line->event.data[line->event.size - 1] == ':';
	while (slice_find(line->event, ":"))
		slice_take(&line->event, ':');
	line->details = slice_trim(rest);
	return true;
}

static bool parse_line(struct slice text, struct trace_line *line)
{
	for (struct slice rest = text; slice_take(&rest, '['), rest.size;) {
		struct slice after = rest;

		line->task = slice_trim(slice_between(text.data, rest.data - 1));
		line->core = slice_take(&after, ']');
		if (is_all_digits(line->core) && parse_after_core(after, line))
			return true;
	}
	return false;
}

/* From after `key` up to `next_key`, or to a space if that is NULL. */
static struct slice value_of(struct slice details, const char *key, const char *next_key)
{
	const char *start = slice_find(details, key);

	if (!start)
		return (struct slice){ 0 };
	struct slice rest = slice_between(start + strlen(key), slice_end(details));
	const char *end = slice_find(rest, next_key ? next_key : " ");

	return end ? slice_between(rest.data, end) : rest;
}

static struct slice take_last(struct slice *text, char separator)
{
	const char *found = text->size ? memrchr(text->data, separator, text->size) : NULL;
	struct slice last = slice_between(found ? found + 1 : text->data, slice_end(*text));

	text->size -= last.size + (found != NULL);
	return last;
}

static bool find_thread(struct log *log, struct slice id, struct slice name, uint32_t *thread)
{
	uint64_t number;

	if (!decimal_parse_whole(id, 0, &number))
		return false;
	*thread = log_is_idle_option(log, id) || log_is_idle_option(log, name)
			  ? THREAD_IDLE
			  : log_threads_numbered(&log->threads, number);
	log_threads_rename(&log->threads, *thread, name);
	return true;
}

/* trace-cmd's plugin and perf print "name:pid [priority] state". */
static bool parse_short_form(struct log *log, struct slice text, uint32_t *thread,
			     struct slice *state)
{
	struct slice tail = take_last(&text, '[');

	slice_take(&tail, ']');
	*state = slice_trim(tail);
	text = slice_trim(text);

	struct slice id = take_last(&text, ':');

	return find_thread(log, id, text, thread);
}

/*
 * A switch names the thread that leaves, which the core's last switch must have brought in. If not,
 * it is given an empty run, or else its wait for the core would go on through its next sleep.
 */
static void follow(struct ftrace *trace, uint32_t previous, const struct row *row)
{
	if (trace->lost != trace->log->lost)
		vec_free(&trace->running);
	trace->lost = trace->log->lost;

	uint32_t *running = vec_at(&trace->running, row->core);

	if (*running && previous != THREAD_NONE && previous != *running - 1) {
		flaw_note(&trace->log->flaws[FLAW_NOT_RUNNING],
			  (struct flaw){ .line = trace->log->line,
					 .time = row->time,
					 .thread = previous });
		if (previous != THREAD_IDLE)
			log_add(trace->log, &(struct row){ .kind = ROW_RUN,
							   .time = row->time,
							   .subject = previous,
							   .core = row->core });
	}
	*running = row->subject + 1;
}

/* As a number, the state is a zombie's or a dead thread's in these two values only. */
static bool is_dead(struct slice state)
{
	if (state.size == 1)
		return is_one_of(*state.data, "XZx");
	return slice_is(state, "16") || slice_is(state, "32");
}

static bool take_switch(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	struct log *log = trace->log;
	struct slice details = line->details, state, unused;
	const char *arrow = slice_find(details, " ==> ");
	uint32_t previous = THREAD_NONE;

	if (slice_find(details, "next_pid=")) {
		state = value_of(details, "prev_state=", NULL);
		find_thread(log, value_of(details, "prev_pid=", NULL),
			    value_of(details, "prev_comm=", " prev_pid="), &previous);
		if (!find_thread(log, value_of(details, "next_pid=", NULL),
				 value_of(details, "next_comm=", " next_pid="), &row.subject))
			return false;
	} else if (!arrow ||
		   !parse_short_form(log, slice_between(details.data, arrow), &previous, &state) ||
		   !parse_short_form(log,
				     slice_between(arrow + strlen(" ==> "), slice_end(details)),
				     &row.subject, &unused)) {
		return false;
	}
	row.detail = wait_reason_named(state);
	log->knows_preemptions = log->knows_io_waits = true;
	follow(trace, previous, &row);
	log_add(log, &row);
	*vec_at(&trace->is_in_timer, row.core) = false;
	if (is_dead(state))
		log_add(log, &(struct row){ .kind = ROW_EXIT,
					    .time = row.time,
					    .subject = previous,
					    .core = row.core });
	return true;
}

static bool has_flag(const struct trace_line *line, const char *flags)
{
	for (size_t i = 0; i < line->flags.size; i++)
		if (is_one_of(line->flags.data[i], flags))
			return true;
	return false;
}

static enum waker_kind find_waker(struct ftrace *trace, const struct trace_line *line,
				  const struct row *row)
{
	struct log *log = trace->log;

	if (*vec_at(&trace->is_in_timer, row->core))
		return WAKER_TIMER;
	if (has_flag(line, "hHzZ"))
		return WAKER_INTERRUPT;
	if (has_flag(line, "s"))
		return WAKER_SOFTIRQ;
	if (row->waker == THREAD_NONE)
		return WAKER_UNKNOWN;
	log->hides_interrupts |= !line->flags.size && slice_find(line->event, "new") == NULL;
	return row->waker == THREAD_IDLE ? WAKER_INTERRUPT : WAKER_THREAD;
}

/* One core may leave it to another to finish a wake-up, and interrupt it to say so. */
static bool may_be_relayed(const struct log *log, const struct row *row)
{
	return MAX(log->cores, log->trial ? log->trial->cores : 0) > 1 &&
	       (!row->target || row->target - 1 == row->core);
}

/* Returns false if the details are not those of a wake-up that happened. */
static bool read_woken(struct log *log, struct slice details, struct row *row)
{
	struct slice target = value_of(details, "target_cpu=", NULL), tail;
	uint64_t core;

	if (slice_is(value_of(details, " success=", NULL), "0"))
		return false;
	if (!target.size)
		target = value_of(details, " CPU:", NULL);
	if (decimal_parse_whole(target, 0, &core) && core < CORES_MAX)
		row->target = (uint32_t)core + 1;
	else if (log->is_cut_off)
		return false;
	if (!slice_find(details, " pid="))
		return parse_short_form(log, details, &row->subject, &tail);
	return find_thread(log, value_of(details, " pid=", NULL),
			   value_of(details, "comm=", " pid="), &row->subject);
}

static bool take_wakeup(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	struct log *log = trace->log;
	bool is_late = slice_is(line->event, "sched_wakeup");

	row.waker = row.subject;
	if (!read_woken(log, line->details, &row)) {
		log_other(log, line->event);
		return true;
	}
	bool *is_waking = vec_at(&trace->is_waking, row.subject), was_waking = *is_waking;

	*is_waking = slice_is(line->event, "sched_waking");
	log->names_wakers |= *is_waking;
	if (is_late && was_waking)
		return true;
	if (!is_late && !*is_waking)
		log_add_birth(log, row);
	row.kind = ROW_WAKEUP;
	row.detail = find_waker(trace, line, &row);
	if (is_late && may_be_relayed(log, &row)) {
		bool is_unknown = row.detail == WAKER_INTERRUPT;

		log->hides_wakers |= !(log->trial && log->trial->names_wakers) &&
				     (is_unknown || !line->flags.size);
		row.detail = is_unknown ? WAKER_UNKNOWN : row.detail;
	}
	if (row.detail != WAKER_THREAD && row.detail != WAKER_SOFTIRQ)
		row.waker = THREAD_NONE;
	log_add(log, &row);
	return true;
}

static bool take_fork(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	if (find_thread(trace->log, value_of(line->details, "child_pid=", NULL),
			value_of(line->details, "child_comm=", " child_pid="), &row.subject))
		log_add_birth(trace->log, row);
	else
		log_other(trace->log, line->event);
	return true;
}

/* Without the exits, nothing would show that a later interrupt is not the timer's. */
static bool take_timer(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	struct log *log = trace->log;
	bool is_exit = slice_is(line->event, "hrtimer_expire_exit");

	log->has_timer_exits |= is_exit;
	*vec_at(&trace->is_in_timer, row.core) =
		!is_exit && (log->has_timer_exits || (log->trial && log->trial->has_timer_exits));
	return true;
}

static bool take_power(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	struct log *log = trace->log;
	struct counter_style style = style_plain("Clock", "Frequency");
	uint64_t state;

	if (!decimal_parse_whole(value_of(line->details, "state=", NULL), 0, &state) ||
	    state > UINT32_MAX || !slice_has_digit(value_of(line->details, "cpu_id=", NULL)))
		return false;
	if (log_read_core(log, value_of(line->details, "cpu_id=", NULL), &row.core) < 0)
		return true;
	style.class = CLASS_ABSOLUTE;
	style.display = DISPLAY_MAXIMUM;
	style.per_cpu = true;
	if (slice_is(line->event, "cpu_idle")) {
		style.title = "Idle";
		style.name = "State";
		row = (struct row){ .time = row.time,
				    .value = (int32_t)state,
				    .subject =
					    log_counter(log, slice_of(COUNTER_IDLE_STATE), style),
				    .core = row.core,
				    .kind = ROW_IDLE_STATE };
	} else {
		style.units = "Hz";
		row = (struct row){ .time = row.time,
				    .value = (int64_t)state * 1000,
				    .subject = log_counter(log, slice_of(COUNTER_FREQUENCY), style),
				    .core = row.core,
				    .kind = ROW_COUNTER };
	}
	if (row.subject != INTERN_NONE)
		log_add(log, &row);
	return true;
}

/* systrace writes "B|pid|name" and "E" around a slice, and "C|pid|name|value" for a counter. */
static bool take_mark(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	struct log *log = trace->log;
	struct slice text = line->details, rest;

	if (slice_starts_with(text, "tracing_mark_write: "))
		take_token(&text);
	rest = text = slice_trim(text);

	struct slice phase = slice_take(&rest, '|');
	bool is_systrace = phase.size == 1 && is_all_digits(slice_take(&rest, '|'));

	if (is_systrace && *phase.data == 'C') {
		struct counter_style style = style_plain("", "");

		style.class = CLASS_ABSOLUTE;
		style.display = DISPLAY_AVERAGE;
		row.subject = log_counter(log, slice_take(&rest, '|'), style);
		if (row.subject != INTERN_NONE)
			log_add_value(log, row, slice_take(&rest, '|'));
	} else if (!slice_is(phase, "E")) {
		log_add_marker(log, row, is_systrace ? rest : text);
	}
	return true;
}

/* The task that wrote the line, whose process is there too if the trace was made with tgids. */
static uint32_t take_task(struct log *log, struct slice task)
{
	struct slice process = { 0 };
	uint64_t tid, pid;

	if (task.size && task.data[task.size - 1] == ')' && slice_find(task, " (")) {
		task.size--;
		process = slice_trim(take_last(&task, '('));
		task = slice_trim(task);
	}
	size_t digits = 0;

	while (digits < task.size && is_digit(task.data[task.size - 1 - digits]))
		digits++;
	if (!decimal_parse_whole(slice_from(task, task.size - digits), 0, &tid))
		return THREAD_NONE;
	task.size -= digits;
	if (task.size && task.data[--task.size] == '/')
		process = take_last(&task, ' ');

	uint32_t thread = log_threads_numbered(&log->threads, tid);

	if (tid && decimal_parse_whole(process, 0, &pid) && pid <= INT32_MAX)
		log->threads.all.items[thread].pid = (int32_t)pid;
	if (log->threads.all.items[thread].name == INTERN_NONE)
		log_threads_rename(&log->threads, thread, slice_trim(task));
	return thread;
}

static const struct {
	const char *name;
	bool (*take)(struct ftrace *trace, const struct trace_line *line, struct row row);
} events[] = {
	{ "sched_switch", take_switch },
	{ "cpu_idle", take_power },
	{ "cpu_frequency", take_power },
	{ "tracing_mark_write", take_mark },
	{ "print", take_mark },
	{ "sched_waking", take_wakeup },
	{ "sched_wakeup", take_wakeup },
	{ "sched_wakeup_new", take_wakeup },
	{ "sched_process_fork", take_fork },
	{ "hrtimer_expire_entry", take_timer },
	{ "hrtimer_expire_exit", take_timer },
};

static void refuse(struct log *log, struct slice text)
{
	error_set(&log->error, "'%.*s' is not a whole trace event", SLICE_SHOWN(text));
	log_bad(log);
}

/* trace-cmd says how many cores there are, though some may have no events. */
static void take_heading(struct log *log, struct slice text)
{
	uint64_t cores;

	if (slice_starts_with(text, "cpus=") &&
	    decimal_parse_whole(slice_from(text, strlen("cpus=")), 0, &cores) && cores <= CORES_MAX)
		log->cores = MAX(log->cores, (int)cores);

	/* The kernel says this where the oldest record that it has kept of a core comes. */
	if (slice_starts_with(text, "##### CPU ") && slice_find(text, " buffer started ") &&
	    log->records)
		log->wakeups_from = log->time.last;
	log_skip(log);
}

static void take_event(struct ftrace *trace, const struct trace_line *line, struct row row)
{
	struct log *log = trace->log;
	uint64_t lost;

	array_foreach(event, events) {
		if (!slice_is(line->event, event->name))
			continue;
		if (!event->take(trace, line, row))
			refuse(log, line->details);
		return;
	}
	if (slice_is(line->event, "PERF_RECORD_LOST") &&
	    decimal_parse_whole(value_of(line->details, "lost ", NULL), 0, &lost))
		log_lose(log, row.core, lost);
	else
		log_other(log, line->event);
}

static void take_line(void *self, struct slice text)
{
	struct ftrace *trace = self;
	struct log *log = trace->log;
	struct trace_line line;
	struct row row = { 0 };
	uint64_t bad = log->bad;

	if (*text.data == '#' || !parse_line(text, &line)) {
		if (*text.data != '#' && slice_find(text, "sched_switch:"))
			refuse(log, text);
		else
			take_heading(log, text);
		return;
	}
	if (log_read_core(log, line.core, &row.core) < 0 ||
	    log_read_time(log, line.time, NULL, &row.time) < 0)
		return;
	row.subject = take_task(log, line.task);
	take_event(trace, &line, row);

	/* The colon after the time shows that it is whole, however the line ends. */
	log->is_cut_off = false;
	if (log->bad == bad)
		log_begin_record(log, log_stream(row.core, false), row.time);
}

/* Of a recording of chosen tasks, perf script prints "task tid time:", and no core. */
static bool is_coreless_sample(struct slice text)
{
	struct slice before = { 0 }, token;

	while ((token = take_token(&text)).size && token.data[token.size - 1] != ':')
		before = token;

	struct slice whole = slice_take(&token, '.');

	return is_all_digits(take_last(&before, '/')) && is_all_digits(whole) &&
	       token.size > strlen("000000") && is_all_digits(slice_take(&token, ':'));
}

static enum evidence recognise(const struct options *options, struct slice text)
{
	struct trace_line line;

	(void)options;
	if (*text.data == '#')
		return EVIDENCE_NONE;
	if (!parse_line(text, &line))
		return is_coreless_sample(text) ? EVIDENCE_SHAPE : EVIDENCE_NONE;

	/* A marker's text may be the records of another format. */
	array_foreach(event, events)
		if (slice_is(line.event, event->name) &&
		    (event->take == take_switch || event->take == take_power ||
		     (event->take == take_mark && slice_find(line.details, "C|"))))
			return EVIDENCE_PROOF;
	return EVIDENCE_SHAPE;
}

static void end_trace(void *self)
{
	struct log *log = ((struct ftrace *)self)->log;

	if (log->switches || log->counters.count || log->bad)
		return;
	error_set(&log->error, "%s: the trace has no sched_switch events", log->name);
	error_set_remedy(&log->error,
			 "if these are samples from perf script, give gator-convert the "
			 "perf.data itself; otherwise trace sched:sched_switch");
	log->failed = true;
}

static void *open_trace(struct log *log, const struct format *format)
{
	struct ftrace *trace = xzalloc(1, sizeof(*trace));

	(void)format;
	trace->log = log;
	log->has_early_wakeups = log->tells_of_all_wakeups = true;
	return trace;
}

static void close_trace(void *self)
{
	struct ftrace *trace = self;

	vec_free(&trace->running);
	vec_free(&trace->is_in_timer);
	vec_free(&trace->is_waking);
	free(trace);
}

const struct reader ftrace_reader = { .recognise = recognise,
				      .open = open_trace,
				      .close = close_trace,
				      .line = take_line,
				      .end = end_trace,
				      .has_fixed_unit = true };
