#include "gator-dump/analysis/usage.h"

#include "util/text.h"

static struct thread_usage *usage_of(struct usage *usage, const struct thread *thread)
{
	return vec_at(&usage->threads, thread->index);
}

static void count_sample(void *self, const struct sample *sample)
{
	usage_of(self, sample->thread)->samples++;
}

static void count_switch(void *self, const struct thread *incoming, const struct event *event)
{
	(void)event;
	usage_of(self, incoming)->switches++;
}

static void add_span(void *self, const struct span *span, enum span_state state)
{
	struct usage *usage = self;
	struct thread_usage *row = usage_of(usage, span->thread);
	int64_t length = span->end - span->start;

	row->time[state] = add_saturating(row->time[state], length);
	row->life = add_saturating(row->life, length);
	if (state == SPAN_RUNNABLE)
		durations_add(vec_at(&usage->runnable, span->thread->index), length);
}

/* A thread that got its core at once has no span to show for it, but the median must know. */
static void count_prompt_start(void *self, const struct wait *wait)
{
	struct usage *usage = self;

	if (wait->has_ended && wait->end == wait->wakeup.time)
		durations_add(vec_at(&usage->runnable, wait->thread->index), 0);
}

static bool is_polled_time(const struct capture_counter *counter)
{
	return text_equal(counter->name, COUNTER_IDLE_TIME) ||
	       text_equal(counter->name, COUNTER_THREAD_TIME);
}

static void add_polled_time(void *self, const struct counter_span *amount, struct share in_view)
{
	struct usage *usage = self;
	const struct view *view = usage->view;
	const char *name = view->facts->counters.items[amount->counter].name;
	const struct thread *thread = amount->thread;

	if (text_equal(name, COUNTER_IDLE_TIME))
		thread = threads_idle(&view->threads);
	else if (!thread || !text_equal(name, COUNTER_THREAD_TIME))
		return;
	if (thread_is_idle(thread) && !view_knows_idle(view))
		return;
	int64_t *running = &usage_of(usage, thread)->time[SPAN_RUNNING];

	*running = add_saturating(*running, in_view.whole);
}

static bool has_polled_times(const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters)
		if (text_equal(counter->name, COUNTER_THREAD_TIME))
			return true;
	return false;
}

static int compare_rows(const void *first, const void *second)
{
	const struct thread_usage *a = first, *b = second;

	if (a->time[SPAN_RUNNING] != b->time[SPAN_RUNNING])
		return COMPARE(b->time[SPAN_RUNNING], a->time[SPAN_RUNNING]);
	if (a->samples != b->samples)
		return COMPARE(b->samples, a->samples);
	return COMPARE(a->thread->index, b->thread->index);
}

static bool is_worth_a_row(const struct view *view, const struct thread_usage *row)
{
	if (thread_is_idle(row->thread) && !facts_cover_all_threads(view->facts))
		return row->samples;

	/* A whole system has hundreds of threads that never stir. */
	if (row->life && facts_explain_waits(view->facts) && !facts_cover_all_threads(view->facts))
		return true;
	return row->samples || row->switches || row->time[SPAN_RUNNING] ||
	       row->time[SPAN_RUNNABLE] || row->time[SPAN_IO] ||
	       (row->thread->selected && filter_chooses_threads(view->filter));
}

static void mark_unknown(const struct capture_facts *facts, bool timed, struct thread_usage *row)
{
	if (!timed)
		row->time[SPAN_RUNNING] = -1;
	if (facts->no_switches || thread_is_idle(row->thread))
		row->time[SPAN_UNKNOWN] = row->life = -1;
	if (!facts_show_preemptions(facts) || thread_is_idle(row->thread)) {
		row->time[SPAN_RUNNABLE] = row->time[SPAN_SLEEPING] = -1;
		row->runnable = (struct quantiles){ .median = -1, .p99 = -1, .longest = -1 };
	}
	if (!facts_show_io_waits(facts) || thread_is_idle(row->thread))
		row->time[SPAN_IO] = -1;
}

static void finish(void *self)
{
	struct usage *usage = self;
	const struct view *view = usage->view;
	const struct thread *idle = threads_idle(&view->threads);
	bool timed = !view->facts->no_switches || has_polled_times(view->facts);
	size_t kept = 0;

	vec_at(&usage->threads, view->threads.all.count - 1);
	usage->idle_ns =
		timed && view_knows_idle(view) ? usage_of(usage, idle)->time[SPAN_RUNNING] : -1;
	for (size_t i = 0; i < usage->threads.count; i++) {
		struct thread_usage row = usage->threads.items[i];

		row.thread = view->threads.all.items[i];
		row.runnable = durations_finish(vec_at(&usage->runnable, i));
		usage->samples += row.samples;
		usage->switches += row.switches;
		if (row.thread != idle)
			usage->busy_ns = add_saturating(usage->busy_ns, row.time[SPAN_RUNNING]);
		if (!is_worth_a_row(view, &row))
			continue;
		mark_unknown(view->facts, timed, &row);
		usage->threads.items[kept++] = row;
	}
	usage->busy_ns = timed ? usage->busy_ns : -1;
	usage->threads.count = kept;
	vec_free(&usage->runnable);
	vec_sort(&usage->threads, compare_rows);
}

struct observer usage_observer(struct usage *usage, const struct view *view)
{
	*usage = (struct usage){ .view = view };
	return (struct observer){ .self = usage,
				  .sample = count_sample,
				  .switched = count_switch,
				  .span = add_span,
				  .woken = view->facts->has_wakeups ? count_prompt_start : NULL,
				  .needs_counter = is_polled_time,
				  .amount = has_polled_times(view->facts) ? add_polled_time : NULL,
				  .end = finish };
}

void usage_free(struct usage *usage)
{
	vec_free(&usage->threads);
}
