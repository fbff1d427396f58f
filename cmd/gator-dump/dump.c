#include "gator-dump/dump.h"

#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "util/number.h"
#include "util/text.h"

static bool is_set(enum setting setting, bool fallback)
{
	return setting == SETTING_UNSET ? fallback : setting == SETTING_YES;
}

static void warn_of_empty_filter(const struct view *view)
{
	const struct filter *filter = view->filter;
	const struct capture_facts *facts = view->facts;
	bool any = false;

	if (filter->from > 0 && filter->from >= facts->duration_ns)
		cli_warn("--from is past the end: the capture lasts %s",
			 format_duration(facts->duration_ns).text);
	if (filter->has_cores && cpu_set_next(&filter->cores, 0) >= facts->cores)
		cli_warn("the capture has only cores 0 to %d", facts->cores - 1);
	vec_foreach(thread, &view->threads.all)
		any |= (*thread)->selected;
	if (!any)
		cli_warn("no thread matches the filter; the threads report lists them");
}

void dump_open(struct dump *dump, const char *path, const struct options *options)
{
	struct error error;

	*dump = (struct dump){ .options = options, .reader = apc_reader_open(path, &error) };
	if (!dump->reader)
		cli_die(&error);

	const struct event_source *source = apc_reader_source(dump->reader);
	const struct settings *settings = &source->capture->settings;

	view_open(&dump->view, source, &options->filter);
	dump->symbols = symbols_new(source, &options->search, &dump->view.doubts,
				    is_set(options->debug_info, settings->parse_debug_info));
	dump->finest_bin =
		is_set(options->high_resolution, settings->high_resolution) ? NS_PER_US : NS_PER_MS;
	warn_of_empty_filter(&dump->view);
}

/* Doubts in a row may have one remedy, which then follows the last of them. */
static void settle_remedy(const char **owed, const char *next)
{
	if (*owed && (!next || !text_equal(*owed, next)))
		cli_hint("%s", *owed);
	*owed = next;
}

static void warn_of_doubts(const struct dump *dump)
{
	const struct view *view = &dump->view;
	const char *name = dump->name_in_warnings ? view->source->path : "";
	const char *remedy = NULL;
	unsigned shown = dump->options->report->shows;

	/* A capture that is not whole is worth a warning even beside a report that says so. */
	if (dump->doubts_shown)
		shown = view_is_complete(view) ? 0 : FIGURE_FILES;
	vec_foreach(doubt, &view->doubts.all) {
		if (!(doubt_touches(doubt) & shown))
			continue;
		settle_remedy(&remedy, doubt->remedy);
		cli_warn("%s%s%s", name, *name ? ": " : "", doubt->text);
	}
	settle_remedy(&remedy, NULL);
}

void dump_close(struct dump *dump)
{
	warn_of_doubts(dump);
	vec_foreach(hint, symbols_hints(dump->symbols))
		cli_hint("%s", *hint);
	symbols_free(dump->symbols);
	view_close(&dump->view);
	apc_reader_close(dump->reader);
}
