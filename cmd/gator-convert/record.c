#include "gator-convert/record.h"

#include "perf/switch-states.h"

static size_t field_count(const struct options *options)
{
	return ROLES + options->counters.count;
}

void record_clear(struct record *record, const struct options *options)
{
	memset(record->fields, 0, field_count(options) * sizeof(*record->fields));
	memset(record->units, 0, sizeof(record->units));
}

void record_set(struct record *record, struct field_name name, struct slice value)
{
	bool is_better =
		name.role < ROLES && field_is_definite(name) && !record->is_definite[name.role];

	if (record->fields[name.role].size && !is_better)
		return;
	record->fields[name.role] = value;
	if (name.role < ROLES) {
		record->units[name.role] = name.unit;
		record->is_definite[name.role] = field_is_definite(name);
	}
}

static void move_field(struct record *record, enum role from, enum role to)
{
	if (record->fields[from].size)
		record_set(record, (struct field_name){ .role = to, .unit = record->units[from] },
			   record->fields[from]);
}

void record_settle(struct record *record)
{
	if (!record->fields[ROLE_TIME].size && record->fields[ROLE_FROM].size) {
		move_field(record, ROLE_FROM, ROLE_TIME);
		move_field(record, ROLE_TO, ROLE_END);
	} else if (!record->fields[record_identity(record)].size) {
		move_field(record, ROLE_TO, ROLE_TASK);
	}
	record->fields[ROLE_FROM].size = record->fields[ROLE_TO].size = 0;
}

static bool has_extras(const struct record *record, const struct options *options)
{
	for (size_t i = ROLES; i < field_count(options); i++)
		if (record->fields[i].size)
			return true;
	return record->fields[ROLE_MARKER].size;
}

bool record_has_content(const struct record *record, const struct options *options)
{
	return record->fields[record_identity(record)].size || record->fields[ROLE_IDLE].size ||
	       record->fields[ROLE_EVENT].size || record->fields[ROLE_STATE].size ||
	       has_extras(record, options);
}

void record_describe(struct log *log, const struct record *record)
{
	for (int role = ROLE_TIME; log->records == 1 && role < ROLES; role++)
		if (record->fields[role].size)
			buffer_join(&log->layout, ", ", role_name(role));
}

enum wait_reason wait_reason_named(struct slice state)
{
	uint64_t number;

	if (decimal_parse_whole(state, 0, &number))
		return switch_states_reason(&usual_switch_states, number);
	if (slice_is(state, "R") || slice_is(state, "R+") ||
	    (state.size > 1 && action_named(state) == ACTION_PREEMPTED))
		return WAIT_PREEMPTED;
	return slice_is(state, "D") || slice_is(state, "D|K") ? WAIT_IO : WAIT_OTHER;
}

static bool names_idle(const struct log *log, struct slice text)
{
	return text.size && ((!is_digit(*text.data) && is_idle_task_name(text)) ||
			     (log->options->idle_names.count && log_is_idle_option(log, text)));
}

static int read_numbered(struct log *log, const struct record *record, uint64_t number,
			 struct slice name, uint32_t *thread)
{
	uint64_t pid;

	log->numbered_rows += number != 0;
	*thread = log_threads_numbered(&log->threads, number);
	if (name.size && !number && !log->threads.all.items[THREAD_IDLE].rows++)
		log_warn(log, "tid 0 is idle time, though it is named '%.*s'", SLICE_SHOWN(name));
	if (name.size)
		log_threads_rename(&log->threads, *thread, name);
	if (record->fields[ROLE_PID].size && number &&
	    decimal_parse_whole(record->fields[ROLE_PID], log->time.mark, &pid) && pid <= INT32_MAX)
		log->threads.all.items[*thread].pid = (int32_t)pid;
	return 0;
}

static int read_named(struct log *log, struct slice id, struct slice name, uint32_t *thread)
{
	struct log_threads *threads = &log->threads;
	bool is_respelled;

	log->named_rows++;
	*thread = log_threads_loosely_named(threads, id, &is_respelled);
	if (is_respelled)
		log_warn(log, "'%.*s' is taken to be the thread '%s'", SLICE_SHOWN(id),
			 intern_get(&threads->names, threads->all.items[*thread].name));
	threads->all.items[*thread].rows++;
	log_threads_rename(threads, *thread, name);
	return 0;
}

static int refuse_id(struct log *log, struct slice id, bool may_be_idle)
{
	error_set(&log->error, "'%.*s' is not a thread id", SLICE_SHOWN(id));
	if (may_be_idle)
		error_set_remedy(&log->error, "if it stands for no thread, give --idle='%.*s'",
				 SLICE_SHOWN(id));
	return log_bad(log);
}

/* An "id" that goes up by one in every row is the row's, and then the name is the thread. */
static enum role identity_of(const struct log *log, const struct record *record)
{
	enum role role = record_identity(record);
	bool is_serial = log->trial && log->trial->records > 3 && !log->trial->id_jumps;

	return role == ROLE_ID && is_serial && record->fields[ROLE_NAME].size ? ROLE_NAME : role;
}

static void follow_ids(struct log *log, struct slice id)
{
	uint64_t number = 0;
	bool is_next =
		id.size && decimal_parse_whole(id, '.', &number) && number == log->last_id + 1;

	log->id_jumps += log->records && !is_next;
	log->last_id = number;
}

static int read_thread(struct log *log, const struct record *record, uint32_t *thread)
{
	enum role role = identity_of(log, record);
	struct slice id = record->fields[role], name = record->fields[ROLE_NAME];
	struct decimal number;

	if (role == ROLE_NAME || (!name.size && role == ROLE_TID))
		name = record->fields[ROLE_TASK];
	*thread = id.size ? THREAD_IDLE : THREAD_NONE;
	if (!id.size || names_idle(log, id) || names_idle(log, name))
		return 0;
	if (!decimal_parse(id, log->time.mark ? log->time.mark : '.', &number) ||
	    number.suffix.size)
		return is_placeholder(id) ? refuse_id(log, id, true)
					  : read_named(log, id, name, thread);

	/* gem5 gives every kernel thread the id -1, and a name. */
	if (number.negative && name.size) {
		read_named(log, name, name, thread);
		log->threads.all.items[*thread].is_many = true;
		return 0;
	}
	if (number.negative || number.billionths || number.is_rounded)
		return refuse_id(log, id, number.negative);
	log->time.seen.has_pointed_ids |= number.has_point;
	return read_numbered(log, record, number.whole, name, thread);
}

bool record_take_name(struct log *log, const struct record *record)
{
	uint32_t thread;

	return record->fields[ROLE_NAME].size && record_identity(record) != ROLE_NAME &&
	       read_thread(log, record, &thread) == 0;
}

static void follow_plain_word(struct log *log, struct core_words *core, enum action action)
{
	if (action != ACTION_IN && action != ACTION_OUT)
		return;
	log->plain_ins += action == ACTION_IN;
	log->plain_outs += action == ACTION_OUT;
	log->has_unpaired_words |= action == core->last_plain;
	core->last_plain = action;
}

/*
 * Where plain words take each core in and out by turns, they are the whole schedule. Where there
 * are only some, a loose word may start a thread on a core that nothing has.
 */
static enum action settle_loose_word(struct log *log, const struct core_words *core,
				     struct slice event, enum action action)
{
	const struct log *trial = log->trial;

	if (!trial || !trial->plain_ins)
		return action;
	if (trial->plain_outs && !trial->has_unpaired_words)
		return ACTION_OTHER;
	if (action != ACTION_IN || !core->is_taken)
		return action;
	if (!log->ignored_starts++)
		log_warn_at(
			log, log->line,
			"'%.*s' is not taken for a switch, since the core is in use and the log has plainer words for one",
			SLICE_SHOWN(event));
	return ACTION_OTHER;
}

static struct meaning read_event(struct log *log, struct slice event, uint16_t number)
{
	struct meaning meaning = meaning_of(event);
	struct core_words *core = vec_at(&log->core_words, number);
	enum action action = meaning.action;

	if (meaning.is_loose)
		action = settle_loose_word(log, core, event, action);
	else
		follow_plain_word(log, core, action);
	if (action != ACTION_OTHER && action != ACTION_MARKER)
		core->is_taken = action == ACTION_IN;
	meaning.action = action;
	return meaning;
}

/* A state in words is the thread's new one. One in Linux's letters is the outgoing thread's. */
static int read_action(struct log *log, const struct record *record, struct meaning *meaning,
		       struct row *row)
{
	enum action *action = &meaning->action;
	struct slice state = record->fields[ROLE_STATE], flag = record->fields[ROLE_IDLE];
	struct slice previous = record->fields[ROLE_PREVIOUS_STATE],
		     event = record->fields[ROLE_EVENT];
	int is_idle = flag.size ? idle_flag_named(flag) : 0;

	*meaning = event.size ? read_event(log, event, row->core)
			      : (struct meaning){ .action = ACTION_IN };
	if (state.size && (state.size == 1 ? is_letter(*state.data) : slice_is(state, "R+"))) {
		previous = state;
	} else if (state.size && *action == ACTION_OUT) {
		*action = action_named(state) == ACTION_PREEMPTED ? ACTION_PREEMPTED : ACTION_OUT;
	} else if (state.size && *action == ACTION_IN &&
		   (!event.size || action_named(state) == ACTION_IDLE)) {
		*meaning = meaning_of(state);
	}
	if (previous.size) {
		row->detail = wait_reason_named(previous);
		log->knows_preemptions = log->knows_io_waits = true;
	}
	if (is_idle < 0) {
		error_set(&log->error, "the idle flag '%.*s' is not 0 or 1, or a word for one",
			  SLICE_SHOWN(flag));
		return log_bad(log);
	}
	if (*action == ACTION_IDLE || (is_idle && *action == ACTION_IN))
		*action = ACTION_IDLE;
	return 0;
}

static int read_end(struct log *log, const struct record *record, int64_t start, int64_t *end)
{
	enum role role = record->fields[ROLE_END].size ? ROLE_END : ROLE_DURATION;
	const struct time_unit *unit =
		record->units[role] ? record->units[role] : record->units[ROLE_TIME];

	if (timebase_read(&log->time, record->fields[role], unit, role == ROLE_DURATION, end,
			  &log->error) < 0)
		return log_bad(log);
	if (role == ROLE_DURATION)
		*end = add_saturating(start, *end);
	if (*end >= start)
		return 0;
	error_set(&log->error, "the interval ends before it starts");
	return log_bad(log);
}

/* Returns whether the record has news of its thread. */
static bool add_news(struct log *log, const struct record *record, struct meaning meaning,
		     struct row row)
{
	if (!meaning.news || (meaning.action != ACTION_OTHER && meaning.action != ACTION_PREEMPTED))
		return false;

	struct slice id = record->fields[identity_of(log, record)];
	struct slice waker = record->fields[ROLE_WAKER];
	uint32_t mention = mentions_add(&log->mentions, id);

	if (mention == THREAD_NONE)
		return false;

	/* A new thread need not be ready, so its life begins when it is first woken or runs. */
	if (meaning.news == NEWS_CREATED) {
		log->mentions.all.items[mention].is_born = true;
		return true;
	}
	log->tells_of_all_wakeups |= meaning.news == NEWS_WOKEN || meaning.news == NEWS_READY;
	row.detail = WAKER_UNKNOWN;
	row.kind = meaning.news == NEWS_DELETED ? ROW_EXIT
		   : meaning.news == NEWS_READY ? ROW_READY
						: ROW_WAKEUP;
	log_add_mentions(log, row, id, waker);
	return true;
}

static void add_switch(struct log *log, const struct record *record, struct meaning meaning,
		       struct row row)
{
	enum action action = meaning.action;
	struct slice kind =
		record->fields[record->fields[ROLE_EVENT].size ? ROLE_EVENT : ROLE_STATE];

	if (action == ACTION_PREEMPTED) {
		row.detail = WAIT_PREEMPTED;

		/* As an event, "ready" may be kept for wake-ups. The schedule will show. */
		log->knows_preemptions |= !meaning.news || !record->fields[ROLE_EVENT].size;
	}
	log->names_sleeps |= action == ACTION_OUT && meaning.is_sleep;
	if (action == ACTION_OUT && !log->has_switch_outs)
		log->has_switch_outs = text_ends_with(word_of(kind).text, "out");
	row.kind = action == ACTION_OUT || action == ACTION_PREEMPTED ? ROW_STOP : ROW_RUN;
	if (action == ACTION_IDLE_END)
		row = (struct row){ .time = row.time,
				    .value = 0,
				    .subject = THREAD_IDLE,
				    .core = row.core,
				    .kind = ROW_IDLE_END };
	if (action == ACTION_OTHER)
		log_other(log, kind);
	else if (action != ACTION_MARKER && (row.subject != THREAD_NONE || row.kind == ROW_STOP))
		log_add(log, &row);
}

static int add_extras(struct log *log, const struct record *record, struct row row)
{
	if (record->fields[ROLE_MARKER].size)
		log_add_marker(log, row, record->fields[ROLE_MARKER]);
	for (row.subject = 0; row.subject < log->options->counters.count; row.subject++) {
		struct slice value = record->fields[ROLES + row.subject];

		if (slice_has_digit(value) && log_add_value(log, row, value) < 0)
			return -1;
	}
	return 0;
}

/* "idle_end" may stand for the event or for the thread. Beside a real thread, it is a switch. */
static enum action settle_idle_end(const struct record *record, enum action action, uint32_t thread)
{
	struct slice id = record->fields[record_identity(record)];

	if (thread != THREAD_IDLE && thread != THREAD_NONE)
		return action == ACTION_IDLE_END ? ACTION_IN : action;
	if (action == ACTION_IN && id.size > strlen("idle") && action_named(id) == ACTION_IDLE_END)
		return ACTION_IDLE_END;
	return action;
}

static int read_row(struct log *log, const struct record *record, struct meaning *meaning,
		    struct row *row)
{
	enum action *action = &meaning->action;
	const struct slice *fields = record->fields;
	const struct time_unit *unit = record->units[ROLE_TIME];

	if (fields[ROLE_UNIT].size && !unit)
		unit = time_unit_named(fields[ROLE_UNIT]);
	if (log_read_time(log, fields[ROLE_TIME], unit, &row->time) < 0 ||
	    (fields[ROLE_CPU].size && log_read_core(log, fields[ROLE_CPU], &row->core) < 0) ||
	    read_action(log, record, meaning, row) < 0)
		return -1;
	row->subject = *action == ACTION_IDLE ? THREAD_IDLE : THREAD_NONE;
	if (*action == ACTION_IDLE || *action == ACTION_OTHER)
		return 0;
	if (read_thread(log, record, &row->subject) < 0)
		return -1;
	*action = settle_idle_end(record, *action, row->subject);
	if (row->subject != THREAD_NONE || *action != ACTION_IN || has_extras(record, log->options))
		return 0;
	error_set(&log->error, "the record has a time but no thread");
	return log_bad(log);
}

int record_take(struct log *log, const struct record *record)
{
	bool has_end = record->fields[ROLE_END].size || record->fields[ROLE_DURATION].size;
	struct row row = { 0 };
	struct meaning meaning;
	int64_t end = 0;

	if (read_row(log, record, &meaning, &row) < 0 ||
	    (has_end && read_end(log, record, row.time, &end) < 0))
		return -1;

	follow_ids(log, record->fields[ROLE_ID]);

	/* Idle intervals are often a list of their own, after the switches. */
	if (!log_begin_record(log, log_stream(row.core, has_end && row.subject == THREAD_IDLE),
			      row.time))
		return -1;
	if (!add_news(log, record, meaning, row) || meaning.action != ACTION_OTHER)
		add_switch(log, record, meaning, row);
	if (has_end && (meaning.action == ACTION_IN || meaning.action == ACTION_IDLE) &&
	    row.subject != THREAD_NONE) {
		timebase_extend(&log->time, end, log->line);
		log_add(log, &(struct row){ .time = end,
					    .value = 0,
					    .subject = row.subject,
					    .core = row.core,
					    .kind = row.subject == THREAD_IDLE ? ROW_IDLE_END
									       : ROW_END });
	}
	return add_extras(log, record, row);
}
