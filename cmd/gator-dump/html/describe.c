#include "gator-dump/html/describe.h"

#include "cli/cli.h"
#include "gator-dump/analysis/idlers.h"
#include "gator-dump/doubts-json.h"
#include "gator-dump/html/code.h"
#include "gator-dump/html/counters.h"
#include "gator-dump/html/discretion.h"
#include "gator-dump/html/lives.h"
#include "gator-dump/html/log.h"
#include "gator-dump/html/stories.h"
#include "gator-dump/json.h"
#include "gator-dump/overview.h"
#include "util/number.h"

#define SPANS_MAX      7000000
#define LANES_SIZE_MAX (10 * MIB)

/* All that is gathered for the page. */
struct description {
	struct usage usage;
	struct idlers idlers;
	struct lanes counters;
	struct wakers wakers;
	struct lives lives;
	struct lanes schedule; /* in place of lives that are too many */
	struct page_profiles profiles;
	struct page_stories stories;
	struct page_log log;
};

static void observe_idlers(void *self, const struct span *span, enum span_state state)
{
	idlers_observe(self, span, state);
}

static void gather(struct description *all, struct dump *dump)
{
	struct view *view = &dump->view;
	observer_list observers = { 0 };

	page_profiles_begin(&all->profiles, view, dump->symbols, &observers);
	page_stories_begin(&all->stories, dump, &observers);
	wakers_init(&all->wakers, view, &all->profiles.positions);
	vec_push(&observers, lives_observer(&all->lives, view, &all->wakers, SPANS_MAX));
	vec_push(&observers,
		 lanes_counter_observer(&all->counters, view, dump->finest_bin, LANES_SIZE_MAX));
	vec_push(&observers, page_log_observer(&all->log, view));
	vec_push(&observers, usage_observer(&all->usage, view));
	if (idlers_init(&all->idlers, view))
		vec_push(&observers,
			 (struct observer){ .self = &all->idlers, .whole_span = observe_idlers });
	replay_source(view,
		      (struct observers){ .items = observers.items, .count = observers.count });
	vec_free(&observers);

	/* The page says itself where it leaves them out. */
	idlers_choose(&all->idlers);
	view->idlers_left_out = 0;
	if (!lives_are_whole(&all->lives))
		replay_for(view, lanes_schedule_observer(&all->schedule, view, dump->finest_bin,
							 LANES_SIZE_MAX));
}

static void description_free(struct description *all)
{
	page_log_free(&all->log);
	page_stories_free(&all->stories);
	page_profiles_free(&all->profiles);
	lanes_free(&all->schedule);
	lives_free(&all->lives);
	wakers_free(&all->wakers);
	lanes_free(&all->counters);
	idlers_free(&all->idlers);
	usage_free(&all->usage);
}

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
	json_text(json, "adviceOnWaits", facts_advise_on_waits(facts));
	json_open(json, "cores", '[');
	for (int core = 0; core < facts->cores; core++)
		if (filter_has_core(dump->view.filter, core))
			json_integer(json, NULL, core);
	json_close(json, ']');
}

static void add_threads(struct buffer *json, const struct view *view, const struct idlers *idlers)
{
	json_open(json, "threads", '[');
	vec_foreach(entry, &view->threads.all) {
		const struct thread *thread = *entry;

		/* A chosen thread's process goes by its leader's name. */
		bool is_named = thread->process_is_selected || page_may_name(view, thread);

		json_open(json, NULL, '{');
		json_integer(json, "pid", thread->pid);
		json_integer(json, "tid", thread->tid);
		json_text(json, "name", is_named ? thread->name : "");
		json_integer(json, "leader", thread->leader->index);
		if (thread_end(thread) != INT64_MAX)
			json_integer(json, "end", thread_end(thread));
		if (!thread->selected)
			json_boolean(json, "isLeftOut", true);
		if (idlers_leave_out(idlers, thread))
			json_boolean(json, "isIdler", true);
		json_close(json, '}');
	}
	json_close(json, ']');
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
static void add_omissions(struct buffer *json, const struct description *all)
{
	int64_t stride = page_profiles_stride(&all->profiles);

	json_open(json, "omissions", '[');
	if (all->log.left_out)
		add_omission(json, "the last %zu annotations are left out", all->log.left_out);
	if (all->schedule.quantum)
		add_omission(
			json,
			"the timeline is averaged over bins of %s, without single runs or waits",
			format_duration(all->schedule.quantum).text);
	if (all->counters.quantum)
		add_omission(json, "the counters are averaged over bins of %s",
			     format_duration(all->counters.quantum).text);
	if (stride > 1)
		add_omission(json,
			     "one sample in %" PRId64
			     " is kept, so counts by function or range are estimates",
			     stride);
	json_close(json, ']');
}

void page_describe(struct dump *dump, const struct baseline *baseline, struct buffer *json,
		   struct buffer *bulk)
{
	struct description all = { 0 };

	gather(&all, dump);
	lanes_pack(&all.counters, bulk);
	lanes_pack(&all.schedule, bulk);
	lives_pack(&all.lives, &all.profiles.times, bulk);
	page_profiles_pack(&all.profiles, bulk);

	json_open(json, NULL, '{');
	add_capture(json, dump);
	page_add_counters(json, &all.counters);
	page_log_describe(&all.log, json);
	page_profiles_describe(&all.profiles, json);
	json_integer(json, "stride", page_profiles_stride(&all.profiles));
	page_add_code(json, &all.profiles, dump);
	wakers_describe(&all.wakers, json);
	if (baseline)
		baseline_describe(baseline, &all.profiles.positions, json);
	add_overview(json, &all.usage);
	add_doubts(json, dump);
	add_omissions(json, &all);

	/* After the hints, which must not be about other programs that a story passes through. */
	page_stories_describe(&all.stories, json);
	add_threads(json, &dump->view, &all.idlers);
	json_close(json, '}');
	description_free(&all);
}
