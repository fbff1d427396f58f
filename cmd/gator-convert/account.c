#include "gator-convert/account.h"

#include "cli/cli.h"
#include "util/clock.h"
#include "util/number.h"

static const char rounded[] =
	"timestamps such as 1.23E+11 have lost digits; save the column as plain numbers";

static void add_counters(struct capture_facts *facts, const struct log *log)
{
	vec_foreach(entry, &log->counters) {
		struct capture_counter counter = entry->counter;
		double scale = 1;

		for (int i = 0; i < entry->decimals; i++)
			scale *= 10;
		counter.style.multiplier = 1 / scale;
		facts_add_counter(facts, &counter);
	}
}

void describe_capture(struct capture *capture, const struct log *log)
{
	struct capture_facts *facts = &capture->facts;

	facts->producer = "gator-convert " GATOR_VERSION;
	facts->scope = SCOPE_LOG;
	facts->target = facts->subject = path_base(log->name);
	facts->cores = log->cores;
	facts->duration_ns = log->time.last - log->time.first;
	facts->wall_clock = clock_ns(CLOCK_REALTIME);
	facts->created = facts->wall_clock / NS_PER_SEC;
	facts->no_switches = !log->switches;
	facts->no_io_waits = !log->knows_io_waits;
	capture->settings.sample_rate = 0;
	capture->settings.call_stacks = false;
	capture->settings.high_resolution = true;
	add_counters(facts, log);
}

static void warn_of_flaw(struct log *log, const struct flaw *flaw, enum flaw_kind kind)
{
	static const struct {
		const char *before_time, *after_time;
	} words[FLAW_KINDS] = {
		[FLAW_TWO_CORES] = { "starts on a second core at",
				     "while it still runs on the first" },
		[FLAW_NOT_RUNNING] = { "is switched out at",
				       "but was not running, so a switch is missing" },
		[FLAW_OVERLAP] = { "runs until", "but something else has its core before then" },
	};
	const struct log_thread *thread = &log->threads.all.items[flaw->thread];
	const char *name = flaw->thread == THREAD_IDLE ? "idle"
			   : thread->name == INTERN_NONE
				   ? pool_printf(&log->pool, "%" PRId32, thread->tid)
				   : intern_get(&log->threads.names, thread->name);

	log_warn_at(log, flaw->line, "'%s' %s %s, %s (rows like that: %" PRIu64 ")", name,
		    words[kind].before_time, format_duration(flaw->time - log->time.first).text,
		    words[kind].after_time, flaw->count);
}

static void doubt_waits(struct capture *capture, const char *text, const char *remedy)
{
	doubts_add_copy(&capture->doubts,
			&(struct doubt){ .code = DOUBT_WAITS, .text = text, .remedy = remedy });
}

static void describe_waits(struct capture *capture, const struct log *log)
{
	capture->facts.no_preemptions = !log->knows_preemptions;
	capture->facts.has_wakeups = log->wakeups && (log->tells_of_all_wakeups || !log->unwoken);
	if (!log->wakeups)
		return;
	if (log->hides_interrupts)
		doubt_waits(
			capture,
			"the log does not mark interrupts, so their wake-ups are put down to the threads that they interrupted",
			"convert the perf.data itself, or ftrace's own text with its column of flags");
	if (log->hides_wakers)
		doubt_waits(
			capture,
			"sched_wakeup may be logged on the woken thread's core, so some wakers are unknown or wrong",
			"trace sched:sched_waking");
	if (!capture->facts.has_wakeups)
		doubt_waits(capture,
			    "the log has the wake-ups by calls such as resume, but not the others",
			    NULL);
	else if (log->unwoken && !log->knows_preemptions)
		doubts_add(
			&capture->doubts, DOUBT_WAITS,
			"the log does not say why threads stop, so waits that end with no wake-up count as preemptions (%" PRIu64
			" of them)",
			log->unwoken);
}

void describe_doubts(struct capture *capture, struct log *log)
{
	describe_waits(capture, log);
	for (int kind = 0; kind < FLAW_KINDS; kind++)
		if (log->flaws[kind].count)
			warn_of_flaw(log, &log->flaws[kind], kind);
	if (log->time.rounded)
		vec_push(&log->warnings, rounded);
	vec_foreach(warning, &log->warnings)
		doubts_add(&capture->doubts, DOUBT_LOG, "%s", *warning);
	if (log->bad)
		doubts_add(&capture->doubts, DOUBT_LOG,
			   "lines of the log that did not parse: %" PRIu64, log->bad);
}

static void add_count(struct buffer *line, uint64_t count, const char *one, const char *many)
{
	buffer_join(line, ", ", "");
	buffer_printf(line, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

static void tell_layout(const struct log *log, const struct format *format)
{
	const struct time_unit *unit = log->time.used;
	bool is_assumed = timebase_is_assumed(&log->time) && !format->reader->has_fixed_unit;
	struct buffer line = { 0 };

	buffer_printf(&line, "read %s as %s", log->name, format->description);
	if (log->layout.size)
		buffer_printf(&line, " (%.*s)", (int)log->layout.size, log->layout.data);
	buffer_printf(&line, ", with times in %s", unit->name);
	if (unit->name == ticks.name)
		buffer_printf(&line, " of %" PRIu64 " Hz", unit->per);
	cli_note("%s%s", buffer_text(&line), is_assumed ? " (--unit changes that)" : "");
	buffer_free(&line);
}

static void tell_counts(const struct log *log)
{
	struct buffer line = { 0 };

	add_count(&line, log->records - log->others, "event", "events");
	if (log->wakeups)
		add_count(&line, log->wakeups, "wake-up", "wake-ups");
	add_count(&line, log->threads.all.count - 1, "thread", "threads");
	add_count(&line, log->cores, "core", "cores");
	buffer_join(&line, ", ", format_duration(log->time.last - log->time.first).text);
	add_count(&line, log->skipped + log->bad, "line skipped", "lines skipped");
	if (log->time.steps_back)
		add_count(&line, log->time.steps_back, "row out of order (sorted)",
			  "rows out of order (sorted)");
	if (log->time.wraps)
		add_count(&line, log->time.wraps, "wrap", "wraps");
	if (log->lost)
		add_count(&line, log->lost, "event lost by the tracer",
			  "events lost by the tracer");
	if (log->others)
		add_count(&line, log->others,
			  "other event ignored:", "other events ignored, such as");
	vec_foreach(name, &log->other_names.entries)
		buffer_join(&line, " ", name->data);
	cli_note("%s", buffer_text(&line));
	buffer_free(&line);
}

void tell_how_it_was_read(const struct log *log, const struct format *format)
{
	tell_layout(log, format);
	tell_counts(log);
	vec_foreach(warning, &log->warnings)
		cli_warn("%s", *warning);
}
