#include "gator-dump/overview.h"

#include "util/signals.h"

#include <time.h>

PRINTF_LIKE(3, 4)
static void add_detail(struct overview *overview, const char *label, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vec_push(&overview->details,
		 (struct detail){ .label = label,
				  .text = pool_vprintf(&overview->pool, format, arguments) });
	va_end(arguments);
}

static void describe_target(struct overview *overview, const struct capture_facts *facts)
{
	struct buffer kinds = { 0 };
	struct intern seen = { 0 };

	vec_foreach(core, &facts->core_names)
		intern_text(&seen, core->name);
	vec_foreach(kind, &seen.entries)
		buffer_join(&kinds, " + ", kind->data);
	add_detail(overview, "Target", "%s, %d core%s%s%s", facts->target, facts->cores,
		   facts->cores == 1 ? "" : "s", kinds.size ? ", " : "", buffer_text(&kinds));
	intern_free(&seen);
	buffer_free(&kinds);
}

static void describe_origin(struct overview *overview, const struct capture_facts *facts)
{
	static const char *const scopes[] = { "the whole system", "a command",
					      "chosen processes", "one user's processes",
					      "a converted log",  "not known" };
	const char *uname = facts_attribute(facts, "uname");
	const char *guessed_producer = facts->scope == SCOPE_UNKNOWN ? "gator-tools" : "gatord";
	time_t created = (time_t)facts->created;
	char date[40] = "";
	struct tm parts;

	if (gmtime_r(&created, &parts))
		strftime(date, sizeof(date), "%Y-%m-%d %H:%M:%S UTC", &parts);
	describe_target(overview, facts);
	if (uname)
		add_detail(overview, "System", "%s", uname);
	add_detail(overview, "Made", "%s by %s, protocol %d", date,
		   facts->producer ? facts->producer : guessed_producer, facts->protocol);
	add_detail(overview, "Scope", "%s%s%s", scopes[facts->scope], facts->subject ? ": " : "",
		   facts->subject ? facts->subject : "");
}

static void describe_options(struct overview *overview, const struct capture *capture)
{
	const struct capture_facts *facts = &capture->facts;
	const struct settings *settings = &capture->settings;

	if (facts->scope == SCOPE_LOG)
		return;
	const char *rate = facts->sample_rate
				   ? pool_printf(&overview->pool, "%d Hz", facts->sample_rate)
				   : "no timer samples";

	vec_foreach(counter, &facts->counters)
		if (counter->count)
			rate = pool_printf(&overview->pool, "a sample every %" PRId64 " of %s: %s",
					   counter->count, counter->style.title,
					   counter->style.name);

	if (facts->no_settings)
		add_detail(overview, "Options", "%s", rate);
	else
		add_detail(overview, "Options", "%s, %scall stacks, %s buffer%s", rate,
			   settings->call_stacks ? "" : "no ",
			   facts->snapshot.trigger ? "circular" : settings_buffer_name(settings),
			   facts->no_kernel_samples ? ", user space only" : "");
}

static void describe_waits(struct overview *overview, const struct capture_facts *facts)
{
	if (!facts_explain_waits(facts))
		return;
	add_detail(overview, "Waits", "%s wake-ups, %s stacks%s%s",
		   facts->has_wakeups ? "with" : "without",
		   facts->has_wait_stacks ? "with" : "without", facts->min_wait_ns ? " from " : "",
		   facts->min_wait_ns ? format_duration(facts->min_wait_ns).text : "");
}

static void describe_measures(struct overview *overview, const struct capture_facts *facts)
{
	struct buffer names = { 0 };

	measures_add_names(&names, facts);
	if (names.size)
		add_detail(overview, "Measures", "samples, %s", buffer_text(&names));
	buffer_free(&names);
}

static void describe_snapshot(struct overview *overview, const struct snapshot *snapshot)
{
	if (!snapshot->trigger)
		return;
	const char *start = snapshot->start_ns
				    ? pool_printf(&overview->pool, "%s into",
						  format_duration(snapshot->start_ns).text)
				    : "the start of";
	const char *time = snapshot->trigger_ns < 0
				   ? "before the start"
				   : pool_printf(&overview->pool, "at %s",
						 format_duration(snapshot->trigger_ns).text);

	add_detail(overview, "Snapshot", "from %s a flight recording%s", start,
		   snapshot->is_cut_by_size ? ", cut short by --keep-size" : "");
	add_detail(overview, "Trigger", "%s %s: %s", snapshot->trigger, time, snapshot->cause);
}

static void describe_load(struct overview *overview, const struct usage *usage)
{
	static const char *const endings[] = { "",
					       ", the duration asked for",
					       ", until the buffer filled",
					       ", until a signal",
					       ", until what was recorded exited",
					       ", until an error",
					       ", while the recording went on" };
	const struct view *view = usage->view;
	const struct capture_facts *facts = view->facts;
	struct view_losses losses = view_losses(view);
	int64_t length = view_length(view);
	bool lacks_start = facts->stop_reason == STOP_DURATION && facts->snapshot.start_ns;

	add_detail(overview, "Length", "%s%s%s", format_duration(facts->duration_ns).text,
		   lacks_start ? ", until the duration was up" : endings[facts->stop_reason],
		   view_is_complete(view) ? "" : " (incomplete)");
	if (facts->exit_signal)
		add_detail(overview, "Exit", "killed by %s",
			   format_signal(facts->exit_signal).text);
	else if (facts->exit_status >= 0)
		add_detail(overview, "Exit", "status %d", facts->exit_status);
	if (length != facts->duration_ns)
		add_detail(overview, "Range", "%s s to %s s", format_seconds(view->from).text,
			   format_seconds(view->to).text);
	add_detail(overview, "Events", "%" PRId64 " samples, %" PRId64 " switches, %s",
		   usage->samples, usage->switches,
		   losses.lost < 0 ? "losses not known"
				   : pool_printf(&overview->pool, "%" PRId64 " lost", losses.lost));
	if (losses.unknown_ns > 0)
		add_detail(overview, "Gaps", "%s of the cores' time is unknown",
			   format_duration(losses.unknown_ns).text);
	if (usage->busy_ns < 0 || !length)
		return;
	add_detail(overview, "Load", "%.2f cores: %s running%s%s%s",
		   (double)usage->busy_ns / (double)length, format_duration(usage->busy_ns).text,
		   usage->idle_ns < 0 ? "" : ", ",
		   usage->idle_ns < 0 ? "" : format_duration(usage->idle_ns).text,
		   usage->idle_ns < 0 ? "" : " idle");
}

void overview_write(struct overview *overview, const struct usage *usage)
{
	const struct event_source *source = usage->view->source;

	*overview = (struct overview){ 0 };
	add_detail(overview, "Capture", "%s", source->path);
	describe_origin(overview, &source->capture->facts);
	describe_options(overview, source->capture);
	describe_waits(overview, &source->capture->facts);
	describe_measures(overview, &source->capture->facts);
	describe_snapshot(overview, &source->capture->facts.snapshot);
	describe_load(overview, usage);
}

void overview_free(struct overview *overview)
{
	vec_free(&overview->details);
	pool_free(&overview->pool);
}
