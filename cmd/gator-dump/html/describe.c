#include "gator-dump/html/describe.h"

#include "cli/cli.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/doubts-json.h"
#include "gator-dump/html/code.h"
#include "gator-dump/html/lanes.h"
#include "gator-dump/json.h"
#include "gator-dump/overview.h"
#include "util/number.h"
#include "util/text.h"

#define LANES_SIZE_MAX (13 * MIB)
#define LOG_SIZE_MAX   (2 * MIB)

/* All that one pass over the capture gathers for the page. */
struct description {
	struct usage usage;
	struct lanes lanes;
	struct page_samples samples;
	struct buffer log; /* JSON */
	size_t unlogged;
};

static void add_capture(struct buffer *json, const struct dump *dump)
{
	const struct capture_facts *facts = dump->view.facts;

	json_text(json, "title", dump->view.source->path);
	json_integer(json, "from", dump->view.from);
	json_integer(json, "to", dump->view.to);
	json_integer(json, "resolution", dump->finest_bin);
	json_boolean(json, "isFiltered",
		     filter_chooses_threads(dump->view.filter) || dump->view.filter->has_cores);
	json_boolean(json, "hasAllThreads", view_has_all_threads(&dump->view));
	json_boolean(json, "hasSwitches", !facts->no_switches);
	json_boolean(json, "knowsIdle", view_knows_idle(&dump->view) && !facts->no_switches);
	json_boolean(json, "knowsModes", facts_show_modes(facts));
	json_boolean(json, "knowsWakeups", facts->has_wakeups);
	json_boolean(json, "knowsRunnable", facts_show_preemptions(facts));
	json_boolean(json, "knowsIo", facts_show_io_waits(facts));
	json_open(json, "cores", '[');
	for (int core = 0; core < facts->cores; core++)
		if (filter_has_core(dump->view.filter, core))
			json_integer(json, NULL, core);
	json_close(json, ']');
}

/* The page may be passed on, so it names no thread that the filter leaves out but a leader. */
static void add_threads(struct buffer *json, const struct dump *dump)
{
	bool *leads_chosen = xzalloc(dump->view.threads.all.count, sizeof(*leads_chosen));

	vec_foreach(thread, &dump->view.threads.all)
		leads_chosen[(*thread)->leader->index] |= (*thread)->selected;
	json_open(json, "threads", '[');
	vec_foreach(entry, &dump->view.threads.all) {
		const struct thread *thread = *entry;
		bool is_named = thread->selected || leads_chosen[thread->index];

		json_open(json, NULL, '{');
		json_integer(json, "pid", thread->pid);
		json_integer(json, "tid", thread->tid);
		json_text(json, "name", is_named ? thread->name : "");
		json_integer(json, "leader", thread->leader->index);
		json_close(json, '}');
	}
	json_close(json, ']');
	free(leads_chosen);
}

static void add_counters(struct buffer *json, const struct capture_facts *facts)
{
	json_open(json, "counters", '[');
	vec_foreach(counter, &facts->counters) {
		const struct counter_style *style = &counter->style;

		json_open(json, NULL, '{');
		json_text(json, "title", style->title);
		json_text(json, "name", style->name);
		json_text(json, "units", style->units);
		json_text(json, "description", style->description);
		json_text(json, "display", style_display_name(style));
		json_real(json, "multiplier", style->multiplier);
		json_boolean(json, "isIncrement", style_is_increment(style));
		json_boolean(json, "isRunningTime", text_equal(counter->name, COUNTER_THREAD_TIME));
		json_boolean(json, "isMachineWide", counter->is_machine_wide);
		json_boolean(json, "perCore", style->per_cpu);
		json_integer(json, "activity", derived_activity(facts, counter));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void on_annotation(void *self, const struct thread *thread, const struct event *event)
{
	struct description *description = self;
	struct buffer *log = &description->log;

	if (log->size > LOG_SIZE_MAX) {
		description->unlogged++;
		return;
	}
	json_open(log, NULL, '{');
	json_integer(log, "time", event->time);
	json_integer(log, "thread", thread->index);
	json_text(log, "group", event->annotation.group);
	json_text(log, "channel", event->annotation.channel);
	json_text(log, "text", event->annotation.text);
	json_close(log, '}');
}

static void add_overview(struct buffer *json, const struct usage *usage)
{
	struct overview overview;

	overview_write(&overview, usage);
	json_open(json, "details", '[');
	vec_foreach(detail, &overview.details) {
		json_open(json, NULL, '{');
		json_text(json, "label", detail->label);
		json_text(json, "text", detail->text);
		json_close(json, '}');
	}
	json_close(json, ']');
	overview_free(&overview);
}

static void add_doubts(struct buffer *json, struct dump *dump)
{
	doubts_to_json(json, "doubts", &dump->view.doubts);
	json_open(json, "hints", '[');
	vec_foreach(hint, symbols_hints(dump->symbols))
		json_text(json, NULL, *hint);
	json_close(json, ']');
}

PRINTF_LIKE(2, 3) static void add_omission(struct buffer *json, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);
	json_text(json, NULL, text);
	cli_note("%s; --from and --to bring the detail back", text);
	free(text);
}

/* What the page leaves out to stay small. */
static void add_omissions(struct buffer *json, const struct description *description)
{
	json_open(json, "omissions", '[');
	if (description->unlogged)
		add_omission(json, "the last %zu annotations are left out", description->unlogged);
	if (description->lanes.quantum)
		add_omission(json, "the timeline is averaged over bins of %s",
			     format_duration(description->lanes.quantum).text);
	if (description->samples.stride > 1)
		add_omission(json,
			     "one sample in %" PRId64
			     " is kept, so counts by function or range are estimates",
			     description->samples.stride);
	json_close(json, ']');
}

void page_describe(struct dump *dump, struct buffer *json, struct buffer *bulk)
{
	struct description description = { 0 };
	struct view *view = &dump->view;

	replay_for(view, usage_observer(&description.usage, view),
		   lanes_observer(&description.lanes, view, dump->finest_bin, LANES_SIZE_MAX),
		   page_samples_observer(&description.samples, view, dump->symbols),
		   (struct observer){ .self = &description, .annotation = on_annotation });
	lanes_pack(&description.lanes, bulk);
	page_samples_pack(&description.samples, bulk);

	json_open(json, NULL, '{');
	add_capture(json, dump);
	add_counters(json, view->facts);
	add_threads(json, dump);
	json_open(json, "log", '[');
	buffer_add(json, description.log.data, description.log.size);
	json_close(json, ']');
	json_integer(json, "stride", description.samples.stride);
	json_boolean(json, "listsAllCode", page_add_code(json, &description.samples, dump));
	add_overview(json, &description.usage);
	add_doubts(json, dump);
	add_omissions(json, &description);
	json_close(json, '}');

	buffer_free(&description.log);
	page_samples_free(&description.samples);
	lanes_free(&description.lanes);
	usage_free(&description.usage);
}
