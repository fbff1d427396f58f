#include "gator-dump/dump.h"

#include "cli/cli.h"
#include "util/number.h"

static bool is_set(enum setting setting, bool fallback)
{
	return setting == SETTING_UNSET ? fallback : setting == SETTING_YES;
}

static void apply_filter(struct dump *dump)
{
	const struct filter *filter = dump->filter;
	int64_t duration = dump->meta->duration_ns;
	bool any = false;

	dump->from = MIN(filter->from, duration);
	dump->to = MIN(filter->to, duration);
	if (filter->from > 0 && filter->from >= duration)
		cli_warn("--from is past the end: the capture lasts %s",
			 format_duration(duration).text);
	if (filter->has_cores && cpu_set_next(&filter->cores, 0) >= dump->meta->cores)
		cli_warn("the capture has only cores 0 to %d", dump->meta->cores - 1);
	vec_foreach(thread, &dump->threads.all)
		any |= (*thread)->selected;
	if (!any)
		cli_warn("no thread matches the filter; the threads report lists them");
}

void dump_open(struct dump *dump, const char *path, const struct options *options)
{
	struct error error;

	*dump = (struct dump){ .options = options,
			       .filter = &options->filter,
			       .reader = apc_reader_open(path, &error) };
	if (!dump->reader)
		cli_die(&error);
	dump->meta = apc_reader_meta(dump->reader);
	dump->high_resolution =
		is_set(options->high_resolution, dump->meta->settings.high_resolution);
	threads_survey(&dump->threads, dump->reader, dump->filter);
	dump->symbols =
		symbols_new(dump->reader, &options->search,
			    is_set(options->debug_info, dump->meta->settings.parse_debug_info));
	apply_filter(dump);
}

static void show_notes(const struct capture_meta *meta)
{
	uint64_t lost = meta_total_losses(meta).lost;

	for (size_t i = meta->stop_reason == STOP_ERROR ? 0 : meta->stored_notes;
	     i < meta->notes.count; i++)
		cli_warn("%s", meta->notes.items[i]);
	if (lost)
		cli_warn("%" PRIu64 " records were lost while recording; the summary says where",
			 lost);
}

void dump_close(struct dump *dump, bool notes_shown)
{
	if (!notes_shown || !dump->meta->complete)
		show_notes(dump->meta);
	vec_foreach(warning, symbols_warnings(dump->symbols))
		cli_warn("%s", *warning);
	vec_foreach(hint, symbols_hints(dump->symbols))
		cli_hint("%s", *hint);
	symbols_free(dump->symbols);
	threads_free(&dump->threads);
	apc_reader_close(dump->reader);
}
