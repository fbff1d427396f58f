#include "cli/cli.h"
#include "gator-record/recorder.h"
#include "util/text.h"

#define NAMES_SHOWN 3

void request_accept(struct recorder *recorder, struct request *request)
{
	request->index = meta_add_counter(&recorder->meta, &request->counter);
}

void request_skip(struct recorder *recorder, const struct request *request, const char *reason)
{
	const struct capture_counter *counter = &request->counter;
	struct capture_meta *meta = &recorder->meta;

	vec_push(&meta->skipped_counters,
		 (struct skipped_counter){ .name = counter->name,
					   .title = counter->style.title,
					   .label = counter->style.name,
					   .reason = pool_strdup(&meta->pool, reason) });
}

static bool is_titled(const struct counter_style *style, const char *title, const char *name)
{
	return text_equal(style->title, title) && text_equal(style->name, name);
}

bool requests_are_alike(const struct request *a, const struct request *b)
{
	return is_titled(&a->counter.style, b->counter.style.title, b->counter.style.name);
}

/* A file that serves many boards names one event for each, and one of them is all that was meant.
 */
static bool is_news(const struct capture_meta *meta, size_t earlier,
		    const struct skipped_counter *skipped)
{
	struct counter_style style = style_plain(skipped->title, skipped->label);

	vec_foreach(counter, &meta->counters)
		if (is_titled(&counter->style, skipped->title, skipped->label))
			return false;
	for (size_t i = 0; i < earlier; i++)
		if (is_titled(&style, meta->skipped_counters.items[i].title,
			      meta->skipped_counters.items[i].label))
			return false;
	return true;
}

void requests_report_skipped(struct recorder *recorder)
{
	struct capture_meta *meta = &recorder->meta;
	struct buffer names = { 0 };
	size_t kept = 0;

	vec_foreach(skipped, &meta->skipped_counters) {
		if (!is_news(meta, kept, skipped))
			continue;
		meta->skipped_counters.items[kept++] = *skipped;
		if (kept > NAMES_SHOWN)
			continue;
		buffer_join(&names, ", ", skipped->title);
		buffer_printf(&names, "%s%s (%s)", *skipped->label ? ": " : "", skipped->label,
			      skipped->reason);
	}
	meta->skipped_counters.count = kept;
	if (kept > NAMES_SHOWN)
		buffer_printf(&names, ", and %zu more that 'gator-dump counters' lists",
			      kept - NAMES_SHOWN);
	if (kept)
		cli_note("skipping %s", buffer_text(&names));
	buffer_free(&names);
}
