#include "cli/cli.h"
#include "gator-record/recorder.h"
#include "util/text.h"

#define NAMES_SHOWN 3

static bool follows_threads(const struct binding *binding)
{
	switch (binding->source) {
	case FROM_DERIVATION:
	case FROM_SWITCHES:
	case FROM_TRACEPOINT_FIELD:
		return true;
	case FROM_PERF:
		return !binding->pmu || !binding->pmu->is_uncore;
	default:
		return false;
	}
}

void request_accept(struct recorder *recorder, struct request *request)
{
	request->counter.is_machine_wide = !follows_threads(&request->binding);
	request->index = facts_add_counter(&recorder->capture.facts, &request->counter);
}

void request_skip(struct recorder *recorder, const struct request *request, const char *reason)
{
	const struct capture_counter *counter = &request->counter;
	struct capture_facts *facts = &recorder->capture.facts;

	vec_push(&facts->skipped_counters,
		 (struct skipped_counter){ .name = counter->name,
					   .title = counter->style.title,
					   .label = counter->style.name,
					   .reason = pool_strdup(&facts->pool, reason) });
}

static bool is_titled(const struct counter_style *style, const char *title, const char *name)
{
	return text_equal(style->title, title) && text_equal(style->name, name);
}

bool requests_are_alike(const struct request *a, const struct request *b)
{
	return is_titled(&a->counter.style, b->counter.style.title, b->counter.style.name);
}

/*
 * A file that serves many boards names one event for each, and one of them is all that was meant.
 */
static bool is_news(const struct capture_facts *facts, size_t earlier,
		    const struct skipped_counter *skipped)
{
	struct counter_style style = style_plain(skipped->title, skipped->label);

	vec_foreach(counter, &facts->counters)
		if (is_titled(&counter->style, skipped->title, skipped->label))
			return false;
	for (size_t i = 0; i < earlier; i++)
		if (is_titled(&style, facts->skipped_counters.items[i].title,
			      facts->skipped_counters.items[i].label))
			return false;
	return true;
}

void requests_report_skipped(struct recorder *recorder)
{
	struct capture_facts *facts = &recorder->capture.facts;
	struct buffer names = { 0 };
	size_t kept = 0;

	vec_foreach(skipped, &facts->skipped_counters) {
		if (!is_news(facts, kept, skipped))
			continue;
		facts->skipped_counters.items[kept++] = *skipped;
		if (kept > NAMES_SHOWN)
			continue;
		buffer_join(&names, ", ", skipped->title);
		buffer_printf(&names, "%s%s (%s)", *skipped->label ? ": " : "", skipped->label,
			      skipped->reason);
	}
	facts->skipped_counters.count = kept;
	if (kept > NAMES_SHOWN)
		buffer_printf(&names, ", and %zu more that 'gator-dump counters' lists",
			      kept - NAMES_SHOWN);
	if (kept)
		cli_note("skipping %s", buffer_text(&names));
	buffer_free(&names);
}
