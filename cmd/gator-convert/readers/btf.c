/* Best Trace Format: "time,source,instance,type,target,instance,event,note". */
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

enum { TIME, SOURCE, SOURCE_INSTANCE, TYPE, TARGET, TARGET_INSTANCE, EVENT, CELLS };

struct btf {
	struct log *log;
	bool preempt_is_any_stop; /* FreeRTOS's exporter has no other word for one */
	struct intern cores;      /* those with no number in their name */
	VEC(uint16_t) last_cores; /* by thread */
	VEC(uint32_t) running;    /* by core */
	struct buffer marker;
};

static void take_parameter(struct btf *btf, struct slice line)
{
	struct slice name = slice_take(&line, ' ');

	if (slice_is(name, "#timeScale"))
		btf->log->time.stated = time_unit_named(slice_trim(line));
	else if (slice_is(name, "#creator"))
		btf->preempt_is_any_stop = slice_find(line, "FreeRTOS");
}

/* FreeRTOS's exporter writes a task as "[core/id]name", or as "[id]name". */
static uint32_t read_task(struct log *log, struct slice text, struct slice *core)
{
	struct slice name = text, id = { 0 };
	uint64_t number = 0;

	if (slice_starts_with(text, "[")) {
		id = slice_from(slice_take(&name, ']'), 1);
		if (slice_find(id, "/"))
			*core = slice_take(&id, '/');
	}
	if (is_idle_task_name(name) || log_is_idle_option(log, name) || log_is_idle_option(log, id))
		return THREAD_IDLE;
	if (!decimal_parse_whole(id, 0, &number) || !number)
		return log_threads_named(&log->threads, text);

	uint32_t thread = log_threads_numbered(&log->threads, number);

	log_threads_rename(&log->threads, thread, name);
	return thread;
}

/* The source is a core, or else the task that was on it. */
static int read_source(struct btf *btf, struct slice source, uint16_t *core)
{
	struct log *log = btf->log;
	struct slice unused;

	if (slice_starts_with(source, "[") || log_threads_rows_of(&log->threads, source)) {
		*core = *vec_at(&btf->last_cores, read_task(log, source, &unused));
		return 0;
	}
	if ((slice_starts_with(source, "core") || slice_starts_with(source, "cpu")) &&
	    slice_has_digit(source))
		return log_read_core(log, source, core);

	char *number = xasprintf("%" PRIu32, intern_bytes(&btf->cores, source.data, source.size));
	int result = log_read_core(log, slice_of(number), core);

	free(number);
	return result;
}

static bool is_any(struct slice text, const char *first, const char *second, const char *third)
{
	return slice_is(text, first) || slice_is(text, second) || slice_is(text, third);
}

static bool is_start(struct slice event)
{
	return is_any(event, "start", "resume", "poll_parking");
}

/* The source of an activation is usually a stimulus or a core, neither of which is a waker. */
static void take_activation(struct btf *btf, struct slice source, struct row row)
{
	struct log *log = btf->log;
	struct slice unused;

	row.kind = ROW_WAKEUP;
	row.waker = THREAD_NONE;
	log->tells_of_all_wakeups = true;
	log->knows_preemptions |= !btf->preempt_is_any_stop;
	if (slice_starts_with(source, "[") || log_threads_rows_of(&log->threads, source))
		row.waker = read_task(log, source, &unused);
	if (row.waker != THREAD_NONE && row.waker != THREAD_IDLE) {
		row.core = *vec_at(&btf->last_cores, row.waker);
		row.detail = WAKER_THREAD;
	}
	log_add(log, &row);
}

static void take_task_event(struct btf *btf, const struct slice *cells, struct slice note,
			    struct row row)
{
	struct log *log = btf->log;
	bool starts = is_start(cells[EVENT]);
	bool is_preempted = slice_is(cells[EVENT], "preempt") && !btf->preempt_is_any_stop;
	struct slice core = { 0 };

	row.subject = read_task(log, cells[TARGET], &core);
	if (slice_starts_with(note, "create")) {
		log_add_birth(log, row);
		return;
	}
	if (is_any(cells[EVENT], "activate", "release", "release_parking")) {
		take_activation(btf, cells[SOURCE], row);
		return;
	}
	if (!starts && !slice_is(cells[EVENT], "preempt") &&
	    !is_any(cells[EVENT], "terminate", "wait", "park")) {
		log_other(log, cells[EVENT]);
		return;
	}
	if ((core.size ? log_read_core(log, core, &row.core)
		       : read_source(btf, cells[SOURCE], &row.core)) < 0)
		return;
	*vec_at(&btf->last_cores, row.subject) = row.core;
	*vec_at(&btf->running, row.core) = starts ? row.subject : THREAD_IDLE;
	log->threads.all.items[row.subject].rows++;
	log->knows_preemptions |= is_preempted;
	row.kind = starts ? ROW_RUN : ROW_STOP;
	row.detail = is_preempted ? WAIT_PREEMPTED : WAIT_OTHER;
	log_add(log, &row);
}

/* FreeRTOS's exporter notes calls on the core that makes them, as in "resume radio[8]". */
static void take_call(struct btf *btf, struct slice note, struct row row)
{
	struct log *log = btf->log;
	struct slice call = take_token(&note);
	const char *bracket = note.size ? memrchr(note.data, '[', note.size) : NULL;
	uint64_t number;

	if (!bracket)
		return;
	note = slice_between(bracket + 1, slice_end(note));

	const struct idmap_slot *task = decimal_parse_whole(slice_take(&note, ']'), 0, &number)
						? idmap_find(&log->threads.by_number, number)
						: NULL;

	if (!task || !(slice_is(call, "resume") || slice_is(call, "delete")))
		return;
	row.subject = task->index;
	row.kind = slice_is(call, "resume") ? ROW_WAKEUP : ROW_EXIT;
	row.waker = *vec_at(&btf->running, row.core);
	row.detail = row.waker == THREAD_IDLE ? WAKER_UNKNOWN : WAKER_THREAD;
	log_add(log, &row);
}

static void take_stimulus(struct btf *btf, const struct slice *cells, struct slice note,
			  struct row row)
{
	if (slice_starts_with(cells[SOURCE], "core") &&
	    read_source(btf, cells[SOURCE], &row.core) < 0)
		return;
	if (btf->preempt_is_any_stop && slice_is(cells[TARGET], "task"))
		take_call(btf, note, row);
	row.subject = THREAD_NONE;
	btf->marker.size = 0;
	buffer_add(&btf->marker, cells[TARGET].data, cells[TARGET].size);
	buffer_add(&btf->marker, " ", note.size > 0);
	buffer_add(&btf->marker, note.data, note.size);
	log_add_marker(btf->log, row, slice_of(buffer_text(&btf->marker)));
}

/* Leaves the note in `line`. Returns whether the cells are those of an event. */
static bool split(struct slice *line, struct slice cells[CELLS])
{
	uint64_t instance;

	for (int i = 0; i < CELLS; i++)
		cells[i] = slice_trim(slice_take(line, ','));
	return cells[EVENT].size && cells[TYPE].size && cells[TYPE].size <= 3 &&
	       is_letter(*cells[TYPE].data) && is_letter(*cells[EVENT].data) &&
	       decimal_parse_whole(cells[TARGET_INSTANCE], 0, &instance);
}

static enum evidence recognise(const struct options *options, struct slice line)
{
	struct slice cells[CELLS];

	(void)options;
	if (!is_digit(*line.data) || !split(&line, cells))
		return EVIDENCE_NONE;
	return is_any(cells[TYPE], "T", "I", "ISR") && is_start(cells[EVENT]) ? EVIDENCE_PROOF
									      : EVIDENCE_SHAPE;
}

static void take_line(void *self, struct slice line)
{
	struct btf *btf = self;
	struct log *log = btf->log;
	struct slice cells[CELLS], note = line;
	struct row row = { 0 };

	if (!is_digit(*line.data)) {
		take_parameter(btf, line);
		log_skip(log);
	} else if (!split(&note, cells)) {
		error_set(&log->error, "'%.*s' is not a whole BTF event", SLICE_SHOWN(line));
		log_bad(log);
	} else if (log_read_time(log, cells[TIME], NULL, &row.time) == 0 &&
		   log_begin_record(log, 0, row.time)) {
		if (is_any(cells[TYPE], "T", "I", "ISR"))
			take_task_event(btf, cells, slice_trim(note), row);
		else if (slice_is(cells[TYPE], "STI"))
			take_stimulus(btf, cells, slice_trim(note), row);
		else
			log_other(log, cells[EVENT]);
	}
}

static void *open_btf(struct log *log, const struct format *format)
{
	struct btf *btf = xzalloc(1, sizeof(*btf));

	(void)format;
	btf->log = log;
	return btf;
}

static void close_btf(void *self)
{
	struct btf *btf = self;

	intern_free(&btf->cores);
	vec_free(&btf->last_cores);
	vec_free(&btf->running);
	buffer_free(&btf->marker);
	free(btf);
}

const struct reader btf_reader = { .recognise = recognise,
				   .has_fixed_unit = true,
				   .open = open_btf,
				   .close = close_btf,
				   .line = take_line };
