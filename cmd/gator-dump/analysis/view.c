#include "gator-dump/analysis/view.h"

#include "util/number.h"

static void learn_thread(void *threads, const struct event *event)
{
	if (event->kind == EVENT_THREAD)
		threads_learn(threads, event);
}

/* The last moment of the capture is inside a range that reaches it, but no gap goes beyond it. */
static struct range_losses losses_on(const struct view *view, size_t core)
{
	const struct losses *losses = &view->source->capture->losses;

	return losses_in_range(losses, (int32_t)core, view->filter->from,
			       MIN(view->filter->to, view->to + 1));
}

struct view_losses view_losses(const struct view *view)
{
	const struct losses *losses = &view->source->capture->losses;
	struct view_losses total = { 0 };

	if (losses->is_uncounted)
		return (struct view_losses){ .lost = -1, .throttled = -1, .unknown_ns = -1 };
	for (size_t core = 0; core < losses->cores.count; core++) {
		if (!filter_has_core(view->filter, (int32_t)core))
			continue;
		struct range_losses range = losses_on(view, core);

		total.lost = add_saturating(total.lost, (int64_t)MIN(range.lost, INT64_MAX));
		total.throttled =
			add_saturating(total.throttled, (int64_t)MIN(range.throttled, INT64_MAX));
		total.unknown_ns = add_saturating(total.unknown_ns, range.unknown_ns);
	}
	if (losses->lacks_gaps && total.lost)
		total.unknown_ns = -1;
	return total;
}

static const char *remedy_for_loss(const struct capture_facts *facts)
{
	if (facts->scope == SCOPE_LOG)
		return "give the tracer a larger buffer";
	if (facts_come_from_perf(facts))
		return "give perf larger buffers with --mmap-pages, or lower its --freq";
	if (!facts_cover_all_threads(facts) && !facts->has_thread_timers)
		return "lower the sample rate, or use --unwind fp, or on a busy machine --period-per thread";
	return "lower the sample rate, record fewer processes, or use --unwind fp";
}

/* A gap cuts the waits on every core, and may hide an exec, so no filter by core removes it. */
static void doubt_losses(struct view *view, size_t core)
{
	struct range_losses range = losses_on(view, core);
	bool is_chosen = filter_has_core(view->filter, (int32_t)core);
	struct doubt doubt = { .code = DOUBT_THROTTLED,
			       .remedy = "lower the sample rate",
			       .has_core = true,
			       .core = (int32_t)core };

	if (is_chosen && range.throttled)
		doubts_add_about(&view->doubts, doubt,
				 "the kernel throttled sampling %" PRIu64 " time%s on core %zu",
				 range.throttled, range.throttled == 1 ? "" : "s", core);
	doubt.code = DOUBT_LOSS;
	doubt.remedy = remedy_for_loss(view->facts);
	doubt.from = range.from;
	doubt.to = range.to;
	if (is_chosen && range.lost)
		doubts_add_about(&view->doubts, doubt, "core %zu lost %" PRIu64 " records", core,
				 range.lost);
	doubt.code = DOUBT_GAP;
	if (!range.lost && facts_come_from_perf(view->facts))
		doubt.remedy = NULL;
	if (range.gaps)
		doubts_add_about(
			&view->doubts, doubt,
			"nothing is known of core %zu for %s between %.3f s and %.3f s; that time is nobody's, and no wait on any core is counted across it",
			core, format_duration(range.unknown_ns).text,
			(double)range.from / NS_PER_SEC, (double)range.to / NS_PER_SEC);
	if (range.lost && view->source->capture->losses.lacks_gaps)
		doubts_add(
			&view->doubts, DOUBT_GAP,
			"the capture does not say when records were lost, so times may be too long or too short in any range");
}

void view_open(struct view *view, const struct event_source *source, const struct filter *filter)
{
	struct event_query query = query_for(EVENT_BIT(EVENT_THREAD));

	*view = (struct view){ .source = source,
			       .facts = &source->capture->facts,
			       .measure = MEASURE_SAMPLES };
	capture_list_doubts(source->capture, &view->doubts);
	threads_init(&view->threads, filter);
	event_source_read(source, &query,
			  (struct event_sink){ .take = learn_thread, .context = &view->threads },
			  &view->doubts);
	threads_find_leaders(&view->threads);
	view_set_filter(view, filter);
	for (size_t core = 0; core < source->capture->losses.cores.count; core++)
		doubt_losses(view, core);
}

void view_set_filter(struct view *view, const struct filter *filter)
{
	view->filter = filter;
	view->from = MIN(filter->from, view->facts->duration_ns);
	view->to = MIN(filter->to, view->facts->duration_ns);
	threads_select(&view->threads, filter);
}

bool view_has_any_thread(const struct view *view)
{
	vec_foreach(thread, &view->threads.all)
		if ((*thread)->selected)
			return true;
	return false;
}

void view_close(struct view *view)
{
	measure_free(&view->measure);
	threads_free(&view->threads);
	stacks_free(&view->stacks);
	doubts_free(&view->doubts);
}
