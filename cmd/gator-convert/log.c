#include "gator-convert/log.h"

#include "gator-convert/remarks.h"
#include "util/number.h"

#define WARNINGS_MAX     5
#define OTHER_NAMES_MAX  4
#define ALL_COUNTERS_MAX 4096

void log_init(struct log *log, const struct options *options, const char *name,
	      const struct log *trial)
{
	*log = (struct log){ .options = options,
			     .name = name,
			     .trial = trial,
			     .time.options = options,
			     .cores = 1,
			     .wakeups_from = INT64_MIN };
	log_threads_init(&log->threads);
	if (trial)
		log->time.expected = trial->time.seen;
	timebase_choose_mark(&log->time, 0);
	vec_foreach(option, &options->counters) {
		struct counter_style style = style_plain("", "");

		style.class = option->is_delta ? CLASS_DELTA : CLASS_ABSOLUTE;
		style.display = option->is_delta ? DISPLAY_ACCUMULATE : DISPLAY_AVERAGE;
		log_counter(log, option->name, style);
	}
}

void log_free(struct log *log)
{
	spool_free(log->spool);
	log_threads_free(&log->threads);
	mentions_free(&log->mentions);
	vec_free(&log->time.streams);
	vec_free(&log->counters);
	vec_free(&log->lost_at_start);
	vec_free(&log->warnings);
	vec_free(&log->shown);
	vec_free(&log->core_words);
	intern_free(&log->counter_names);
	intern_free(&log->other_names);
	buffer_free(&log->layout);
	pool_free(&log->pool);
}

void log_lose(struct log *log, int32_t core, uint64_t count)
{
	const struct timebase *time = &log->time;
	struct row row = { .kind = ROW_LOSS,
			   .time = time->last,
			   .value = (int64_t)MIN(count, INT32_MAX),
			   .core = MAX(core, 0),
			   .detail = core == NO_CORE };
	const struct time_stream *stream = vec_at(&log->time.streams, log_stream(row.core, false));

	log->lost += row.value;
	log->cores = MAX(log->cores, row.core + 1);
	if (core != NO_CORE)
		row.time = stream->latest;
	if (core == NO_CORE ? !time->has_times : !stream->started)
		*vec_at(&log->lost_at_start, row.core) += row.value;
	else if (count)
		log_add(log, &row);
}

bool log_take_loss(struct log *log, struct slice line)
{
	uint64_t core = CORES_MAX, count = 1;

	if (!remark_loss(line, &core, &count))
		return false;
	log_lose(log, core < CORES_MAX ? (int32_t)core : NO_CORE, count);
	return true;
}

void log_take_unit(struct log *log, struct slice line)
{
	if (log->records)
		return;

	const struct time_unit *unit = remark_unit(line);

	if (unit) {
		log->time.stated = unit;
	} else if ((unit = remark_unit_within(line))) {
		log->mentioned_unit = unit;
		log->mention_line = log->line;
	}
}

void log_skip(struct log *log)
{
	if (log_take_loss(log, log->text))
		return;
	log_take_unit(log, log->text);
	log->skipped++;
}

void log_other(struct log *log, struct slice kind)
{
	log->others++;
	if (intern_count(&log->other_names) < OTHER_NAMES_MAX)
		intern_bytes(&log->other_names, kind.data, MIN(kind.size, 40));
}

int log_fail(struct log *log)
{
	error_set_place(&log->error, "%s:%" PRIu64, log->name, log->line);
	log->failed = true;
	return -1;
}

static int fail_on_first_bad(struct log *log)
{
	log->error = log->first_bad;
	log->line = log->first_bad_line;
	if (!*log->error.remedy)
		error_set_remedy(&log->error, "correct the line, or pass over it with --skip-bad");
	return log_fail(log);
}

static bool stops_at_bad_lines(const struct log *log)
{
	return log->spool && !log->options->skip_bad;
}

int log_bad(struct log *log)
{
	if (log->bad++)
		return stops_at_bad_lines(log) ? fail_on_first_bad(log) : -1;
	log->first_bad = log->error;
	log->first_bad_line = log->line;
	return -1;
}

static void add_warning(struct log *log, uint64_t line, const char *format, va_list arguments)
{
	const char *text = pool_vprintf(&log->pool, format, arguments);

	vec_push(&log->warnings,
		 pool_printf(&log->pool, "%s:%" PRIu64 ": %s", log->name, line, text));
}

void log_warn(struct log *log, const char *format, ...)
{
	va_list arguments;

	if (log->warnings.count >= WARNINGS_MAX)
		return;
	va_start(arguments, format);
	add_warning(log, log->line, format, arguments);
	va_end(arguments);
}

void log_warn_at(struct log *log, uint64_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_warning(log, line, format, arguments);
	va_end(arguments);
}

int log_read_time(struct log *log, struct slice text, const struct time_unit *unit, int64_t *time)
{
	if (timebase_read(&log->time, text, unit, false, time, &log->error) < 0)
		return log_bad(log);
	if (log->time.is_mark_guessed && log->time.guess) {
		log_warn(log, "'%.*s' is taken to have %s; --decimal-mark changes that",
			 SLICE_SHOWN(text), log->time.guess);
		log->time.is_mark_guessed = false;
	}
	return 0;
}

int log_read_core(struct log *log, struct slice text, uint16_t *core)
{
	struct slice digits = text;
	uint64_t number;

	while (digits.size && (is_letter(*digits.data) || is_one_of(*digits.data, "[_ #")))
		digits = slice_from(digits, 1);
	if (digits.size && digits.data[digits.size - 1] == ']')
		digits.size--;
	if (!decimal_parse_whole(digits, 0, &number)) {
		error_set(&log->error, "'%.*s' is not the number of a core", SLICE_SHOWN(text));
		return log_bad(log);
	}
	if (number >= CORES_MAX) {
		error_set(&log->error, "core %" PRIu64 " is beyond the limit of %d cores", number,
			  CORES_MAX);
		return log->options->skip_bad ? log_bad(log) : log_fail(log);
	}
	*core = (uint16_t)number;
	log->cores = MAX(log->cores, *core + 1);
	return 0;
}

bool log_begin_record(struct log *log, size_t stream, int64_t time)
{
	if (log->bad && stops_at_bad_lines(log)) {
		fail_on_first_bad(log);
		return false;
	}
	if (log->threads.all.count > THREADS_MAX + 1) {
		error_set(&log->error, "more than the limit of %d threads", THREADS_MAX);
		error_set_remedy(&log->error,
				 "if the first column is the time, give --columns time,tid");
		log_fail(log);
		return false;
	}

	/* A line cut short in its timestamp still parses, as a time with digits missing. */
	if (log->is_cut_off && log->records && log->time.last > 0 && time <= log->time.last / 8) {
		log_warn(log,
			 "the last line is left out: it has no end, and its time steps far back");
		return false;
	}
	timebase_follow(&log->time, stream, time, log->line);
	log->records++;
	return true;
}

static void keep(struct log *log, struct row row, struct slice text)
{
	row.line = log->line;
	spool_add(log->spool, &row, text.data);
	if (log->options->dry_run && log->shown.count < DRY_RUN_ROWS)
		vec_push(&log->shown, (struct shown_row){ .row = row,
							  .text = pool_printf(&log->pool, "%.*s",
									      SLICE_SHOWN(text)) });
}

void log_add(struct log *log, const struct row *row)
{
	log->switches += row->kind == ROW_RUN;
	if (log->spool)
		keep(log, *row, (struct slice){ 0 });
}

void log_add_marker(struct log *log, struct row row, struct slice text)
{
	row.kind = ROW_MARKER;
	row.value = (int64_t)text.size;
	if (log->spool)
		keep(log, row, text);
}

void log_add_birth(struct log *log, struct row row)
{
	row.kind = ROW_BIRTH;
	log->threads.all.items[row.subject].is_born = true;
	log_add(log, &row);
}

void log_add_mentions(struct log *log, struct row row, struct slice subject, struct slice waker)
{
	row.detail |= ROW_MENTIONS;
	row.subject = mentions_add(&log->mentions, subject);
	row.waker = mentions_add(&log->mentions, waker);
	if (row.subject != THREAD_NONE)
		log_add(log, &row);
}

static bool has_mentions(const struct row *row)
{
	return (row->kind == ROW_EXIT || row->kind >= ROW_WAKEUP) && (row->detail & ROW_MENTIONS);
}

uint32_t log_subject(const struct log *log, const struct row *row)
{
	return has_mentions(row) ? log->mentions.all.items[row->subject].thread : row->subject;
}

struct waker log_waker(const struct log *log, const struct row *row)
{
	struct waker waker = { .kind = row->detail & ~ROW_MENTIONS };

	if (row->waker == THREAD_NONE)
		return waker;
	if (has_mentions(row))
		return log->mentions.all.items[row->waker].waker;
	waker.tid = log->threads.all.items[row->waker].tid;
	return waker;
}

int log_add_value(struct log *log, struct row row, struct slice value)
{
	struct log_counter *counter = &log->counters.items[row.subject];
	struct decimal number;
	uint32_t scale = BILLION;

	row.kind = ROW_COUNTER;
	row.detail = 9;

	bool parses = decimal_parse(value, log->time.mark, &number) && !number.is_ambiguous;

	for (; parses && row.detail && number.billionths % 10 == 0; row.detail--, scale /= 10)
		number.billionths /= 10;
	if (!parses || __builtin_mul_overflow(number.whole, scale, &row.value) ||
	    __builtin_add_overflow(row.value, number.billionths, &row.value)) {
		error_set(&log->error, "the value '%.*s' of %s is not a plain number",
			  SLICE_SHOWN(value), counter->counter.name);
		return log_bad(log);
	}
	row.value = number.negative ? -row.value : row.value;
	counter->decimals = MAX(counter->decimals, row.detail);
	counter->has_values = true;
	log_add(log, &row);
	return 0;
}

uint32_t log_counter(struct log *log, struct slice name, struct counter_style style)
{
	uint32_t index = intern_find(&log->counter_names, name.data, name.size);

	if (index != INTERN_NONE || log->counters.count == ALL_COUNTERS_MAX)
		return index;
	index = intern_bytes(&log->counter_names, name.data, name.size);

	struct capture_counter counter = { .name = intern_get(&log->counter_names, index),
					   .event = NO_EVENT_CODE,
					   .style = style };

	if (!*style.title)
		counter.style.title = counter.name;
	vec_push(&log->counters, (struct log_counter){ .counter = counter });
	return index;
}

bool log_is_idle_option(const struct log *log, struct slice text)
{
	uint64_t wanted, number;

	vec_foreach(name, &log->options->idle_names)
		if (slice_is(text, *name) ||
		    (decimal_parse_whole(slice_of(*name), 0, &wanted) &&
		     decimal_parse_whole(text, 0, &number) && number == wanted))
			return true;
	return false;
}

static int check_contents(struct log *log)
{
	if (!log->switches && !log->counters.count) {
		error_set(&log->error, "%s: %s", log->name,
			  log->records ? "no record says that a thread starts running"
				       : "no line has both a thread and a timestamp");
		return fail_remedy(
			&log->error,
			"a log is text, such as lines of 'TID TIMESTAMP'; --columns names "
			"other columns, and --pattern describes any other line");
	}
	for (size_t i = 0; i < log->options->counters.count; i++)
		if (!log->counters.items[i].has_values)
			return fail(&log->error, "%s: no column or key named %s has a value",
				    log->name, log->counters.items[i].counter.name);
	return 0;
}

static int check_times(struct log *log)
{
	const struct timebase *time = &log->time;
	struct stray strays[2];
	size_t count = timebase_find_strays(time, strays);

	if (timebase_check(time, &log->line, &log->error) < 0)
		return log_fail(log);
	for (size_t i = 0; i < count; i++)
		log_warn_at(
			log, strays[i].line,
			"the timestamp is %s %s the others, and stretches the capture by that much",
			format_duration(strays[i].distance).text,
			strays[i].is_late ? "after" : "before");
	if (!count && timebase_has_leap(time))
		log_warn_at(
			log, time->leap.line,
			"the time leaps by %s, as when a clock is set, and stretches the capture by that much",
			format_duration(time->leap.distance).text);
	if (time->first == time->last &&
	    (log->switches > 2 * (uint64_t)log->cores || log->skipped > 2 * log->records))
		log_warn_at(log, time->first_line,
			    "every record has the timestamp of this one, so no time passes");
	if (log->mentioned_unit && log->mentioned_unit != time->used && timebase_is_assumed(time))
		log_warn_at(log, log->mention_line,
			    "this line mentions %s, but says more than the unit, so the times are "
			    "taken to be %s; --unit changes that",
			    log->mentioned_unit->name, time->used->name);
	return 0;
}

int log_finish(struct log *log)
{
	log_threads_assign_tids(&log->threads);
	mentions_resolve(&log->mentions, &log->threads, log->time.mark);
	if (log->failed)
		return -1;
	if (log->bad && !log->records)
		return fail_on_first_bad(log);
	if (log->bad) {
		log->line = log->first_bad_line;
		log_warn(log, "%s; %s", log->first_bad.cause,
			 log->options->skip_bad ? "the first bad line"
						: "the last line is left out");
	}
	return check_contents(log) < 0 ? -1 : check_times(log);
}
