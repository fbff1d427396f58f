#include "gator-dump/html/describe.h"

#include "cli/cli.h"
#include "gator-dump/analysis/facts.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/html/json.h"
#include "gator-dump/html/lanes.h"
#include "gator-dump/html/samples.h"
#include "util/number.h"
#include "util/text.h"

#define LANES_SIZE_MAX (13 * MIB)
#define LOG_SIZE_MAX   (2 * MIB)

struct description {
	struct dump *dump;
	struct buffer *json;
	struct facts facts;
	string_list omissions; /* what the page leaves out to stay small */
	size_t log_end, unlogged;
};

#define omit(description, ...) \
	vec_push(&(description)->omissions, pool_printf(&(description)->facts.pool, __VA_ARGS__))

static void add_capture(struct buffer *json, const struct dump *dump)
{
	const struct capture_meta *meta = dump->meta;

	json_text(json, "title", apc_reader_path(dump->reader));
	json_integer(json, "from", dump->from);
	json_integer(json, "to", dump->to);
	json_integer(json, "resolution", finest_bin_width(dump));
	json_boolean(json, "isFiltered",
		     filter_chooses_threads(dump->filter) || dump->filter->has_cores);
	json_boolean(json, "hasSwitches", !meta->no_switches);
	json_boolean(json, "knowsIdle", dump_knows_idle(dump) && !meta->no_switches);
	json_boolean(json, "knowsRunnable", !meta->no_switches && !meta->no_preemptions);
	json_boolean(json, "knowsIo", !meta->no_switches && !meta->no_io_waits);
	json_open(json, "cores", '[');
	for (int core = 0; core < meta->cores; core++)
		if (filter_has_core(dump->filter, core))
			json_integer(json, NULL, core);
	json_close(json, ']');
}

/* The page may be passed on, so it names no thread that the filter leaves out but a leader. */
static void add_threads(struct buffer *json, const struct dump *dump)
{
	bool *leads_chosen = xzalloc(dump->threads.all.count, sizeof(*leads_chosen));

	vec_foreach(thread, &dump->threads.all)
		leads_chosen[(*thread)->leader->index] |= (*thread)->selected;
	json_open(json, "threads", '[');
	vec_foreach(entry, &dump->threads.all) {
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

static void add_counters(struct buffer *json, const struct capture_meta *meta)
{
	json_open(json, "counters", '[');
	vec_foreach(counter, &meta->counters) {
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
		json_boolean(json, "perCore", style->per_cpu);
		json_integer(json, "activity", derived_activity(meta, counter));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void on_annotation(void *self, const struct thread *thread, const struct event *event)
{
	struct description *description = self;
	struct buffer *json = description->json;

	if (json->size > description->log_end) {
		description->unlogged++;
		return;
	}
	json_open(json, NULL, '{');
	json_integer(json, "time", event->time);
	json_integer(json, "thread", thread->index);
	json_text(json, "group", event->annotation.group);
	json_text(json, "channel", event->annotation.channel);
	json_text(json, "text", event->annotation.text);
	json_close(json, '}');
}

static void add_log(struct description *description)
{
	description->log_end = description->json->size + LOG_SIZE_MAX;
	json_open(description->json, "log", '[');
	replay_for(description->dump,
		   (struct observer){ .self = description, .annotation = on_annotation });
	json_close(description->json, ']');
	if (description->unlogged)
		omit(description, "the last %zu annotations are left out", description->unlogged);
}

static void add_lanes(struct description *description, struct buffer *bulk)
{
	struct lanes lanes;

	lanes_gather(&lanes, description->dump, LANES_SIZE_MAX);
	lanes_pack(&lanes, bulk);
	if (lanes.quantum)
		omit(description, "the timeline is averaged over bins of %s",
		     format_duration(lanes.quantum).text);
	lanes_free(&lanes);
}

static void add_samples(struct description *description, const struct usage *usage,
			struct buffer *bulk)
{
	struct page_samples samples;

	page_samples_gather(&samples, usage);
	page_samples_pack(&samples, bulk);
	json_integer(description->json, "stride", samples.stride);
	json_boolean(description->json, "listsAllCode", page_add_code(description->json, &samples));
	if (samples.stride > 1)
		omit(description,
		     "one sample in %" PRId64
		     " is kept, so counts by function or range are estimates",
		     samples.stride);
	page_samples_free(&samples);
}

static void add_texts(struct buffer *json, const char *key, const string_list *texts)
{
	json_open(json, key, '[');
	vec_foreach(text, texts)
		json_text(json, NULL, *text);
	json_close(json, ']');
}

static void add_facts(struct description *description)
{
	struct symbols *symbols = description->dump->symbols;
	struct buffer *json = description->json;

	json_open(json, "details", '[');
	vec_foreach(fact, &description->facts.details) {
		json_open(json, NULL, '{');
		json_text(json, "label", fact->label);
		json_text(json, "text", fact->text);
		json_close(json, '}');
	}
	json_close(json, ']');
	vec_foreach(warning, symbols_warnings(symbols))
		vec_push(&description->facts.doubts, *warning);
	add_texts(json, "doubts", &description->facts.doubts);
	add_texts(json, "hints", symbols_hints(symbols));
	add_texts(json, "omissions", &description->omissions);
}

void page_describe(struct dump *dump, struct buffer *json, struct buffer *bulk)
{
	struct description description = { .dump = dump, .json = json };
	struct usage usage;

	replay_for(dump, usage_observer(&usage, dump));
	usage_finish(&usage);
	facts_gather(&description.facts, &usage);

	json_open(json, NULL, '{');
	add_capture(json, dump);
	add_counters(json, dump->meta);
	add_log(&description);
	add_lanes(&description, bulk);
	add_samples(&description, &usage, bulk);
	add_threads(json, dump);
	add_facts(&description);
	json_close(json, '}');

	vec_foreach(omission, &description.omissions)
		cli_note("%s; --from and --to bring the detail back", *omission);
	vec_free(&description.omissions);
	facts_free(&description.facts);
	usage_free(&usage);
}
