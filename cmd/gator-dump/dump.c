#include "gator-dump/dump.h"

#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "util/number.h"
#include "util/text.h"

/* Dozens of counters may take turns, and each has its doubt. */
#define COUNTER_WARNINGS_MAX 6

static bool is_set(enum setting setting, bool fallback)
{
	return setting == SETTING_UNSET ? fallback : setting == SETTING_YES;
}

void dump_warn_of_absent_cores(const struct filter *filter, const struct capture_facts *facts)
{
	if (filter->has_cores && cpu_set_next(&filter->cores, 0) >= facts->cores)
		cli_warn("the capture has only cores 0 to %d", facts->cores - 1);
}

void dump_warn_of_late_start(int64_t duration_ns)
{
	cli_warn("--from is past the end: the capture lasts %s", format_duration(duration_ns).text);
}

static void warn_of_empty_filter(const struct view *view)
{
	const struct filter *filter = view->filter;
	const struct capture_facts *facts = view->facts;

	if (filter->from > 0 && filter->from >= facts->duration_ns)
		dump_warn_of_late_start(facts->duration_ns);
	dump_warn_of_absent_cores(filter, facts);
	if (!view_has_any_thread(view))
		cli_warn("no thread matches the filter; the threads report lists them");
}

void dump_show_measure(struct dump *dump, const struct measure *measure)
{
	idmap_foreach(slot, &measure->charged) {
		const struct capture_counter *counter =
			&dump->view.facts->counters.items[slot->key];

		intern_text(&dump->measured, counter->name);
	}
}

static void choose_measure(struct dump *dump, const char *name)
{
	struct view *view = &dump->view;
	struct error error;

	if (measure_find(&view->measure, view->facts, name, &error) < 0) {
		if (dump->options->before.count)
			error_set_place(&error, "%s", view->source->path);
		cli_die(&error);
	}
	dump_show_measure(dump, &view->measure);
}

static bool has_metric(const metric_list *metrics, const struct metric *metric)
{
	vec_foreach(other, metrics)
		if (*other == metric)
			return true;
	return false;
}

void dump_find_metrics(const struct dump *dump, const struct ratios *ratios, metric_list *found)
{
	metric_list named = { 0 };
	struct error error;

	vec_foreach(name, &dump->options->metrics) {
		if (!metrics_find(&ratios->metrics, *name, &named)) {
			metrics_fail_unknown(&ratios->metrics, *name, &error);
			cli_die(&error);
		}
	}
	vec_foreach(metric, &named)
		if (!has_metric(found, *metric))
			vec_push(found, *metric);
	vec_free(&named);
}

void dump_choose_ratios(const struct dump *dump, struct ratios *ratios)
{
	metric_list chosen = { 0 };
	size_t kept = 0;

	dump_find_metrics(dump, ratios, &chosen);
	vec_foreach(ratio, &ratios->all)
		if (!chosen.count || has_metric(&chosen, ratio->metric))
			ratios->all.items[kept++] = *ratio;
	ratios->all.count = kept;
	vec_free(&chosen);
}

void dump_find_symbols(struct dump *dump, const struct event_source *source, struct doubts *doubts)
{
	dump->symbols = symbols_new(
		source, &dump->search, doubts,
		is_set(dump->options->debug_info, source->capture->settings.parse_debug_info));
}

void dump_open(struct dump *dump, const char *path, const struct options *options)
{
	struct error error;

	*dump = (struct dump){ .options = options, .search = options->search };
	if (opened_open(&dump->opened, path, options->report->heeds & HEEDS_SYMBOLS, &error) < 0)
		cli_die(&error);
	dump->search.folder = dump->opened.folder;

	const struct event_source *source = &dump->opened.source;
	const struct settings *settings = &source->capture->settings;

	view_open(&dump->view, source, &options->filter);
	dump_find_symbols(dump, source, &dump->view.doubts);
	dump->finest_bin =
		is_set(options->high_resolution, settings->high_resolution) ? NS_PER_US : NS_PER_MS;
	if (options->measure && (options->report->heeds & HEEDS_MEASURE))
		choose_measure(dump, options->measure);
	warn_of_empty_filter(&dump->view);
	dump->view.symbols = dump->symbols;
	dump->view.keeps_idlers = options->with_idle || options->filter.tids.count;
}

/* Doubts in a row may have one remedy, which then follows the last of them. */
static void settle_remedy(const char **owed, const char *next)
{
	if (*owed && (!next || !text_equal(*owed, next)))
		cli_hint("%s", *owed);
	*owed = next;
}

static bool concerns_report(const struct dump *dump, const struct doubt *doubt, unsigned shown)
{
	if (doubt->counter &&
	    intern_find(&dump->measured, doubt->counter, strlen(doubt->counter)) != INTERN_NONE)
		return true;

	/* Those are about the samples, which another measure does not count. */
	if ((doubt->code == DOUBT_UNSAMPLED || doubt->code == DOUBT_OVERHEAD ||
	     doubt->code == DOUBT_SAMPLING) &&
	    (dump->view.measure.counter || dump->view.measure.time == TIME_OFF_CPU))
		return false;

	/* Choosing a core makes every figure depend on the cores. */
	if (doubt->code == DOUBT_CORES && dump->view.filter->has_cores)
		return shown & ~FIGURE_FILES;
	return doubt_touches(doubt) & shown;
}

static void warn_of_doubts(const struct dump *dump)
{
	const struct view *view = &dump->view;
	const char *name = dump->name_in_warnings ? view->source->path : "";
	const char *remedy = NULL;
	size_t on_counters = 0;
	unsigned shown = dump->options->report->shows;

	if (view->measure.time)
		shown |= FIGURE_TIMES;

	/* A capture that is not whole is worth a warning even beside a report that says so. */
	if (dump->doubts_shown)
		shown = view_is_complete(view) ? 0 : FIGURE_FILES;
	vec_foreach(doubt, &view->doubts.all) {
		if (!concerns_report(dump, doubt, shown))
			continue;
		if (doubt->code == DOUBT_COUNTER && doubt->counter &&
		    ++on_counters > COUNTER_WARNINGS_MAX)
			continue;
		settle_remedy(&remedy, doubt->remedy);
		cli_warn("%s%s%s", name, *name ? ": " : "", doubt->text);
	}
	settle_remedy(&remedy, NULL);
	if (on_counters > COUNTER_WARNINGS_MAX)
		cli_warn("%s%sand %zu more about counters, which the summary lists", name,
			 *name ? ": " : "", on_counters - COUNTER_WARNINGS_MAX);
}

void dump_close(struct dump *dump)
{
	if (dump->view.idlers_left_out && cli_flush_stdout())
		cli_note(
			"%s%s%zu threads that seem to sit idle are left out; --with-idle keeps them",
			dump->name_in_warnings ? dump->view.source->path : "",
			dump->name_in_warnings ? ": " : "", dump->view.idlers_left_out);
	warn_of_doubts(dump);
	vec_foreach(hint, symbols_hints(dump->symbols))
		cli_hint("%s", *hint);
	intern_free(&dump->measured);
	symbols_free(dump->symbols);
	view_close(&dump->view);
	opened_close(&dump->opened);
}
