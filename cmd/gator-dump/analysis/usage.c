#include "gator-dump/analysis/usage.h"

#include "util/text.h"

static struct thread_usage *usage_of(struct usage *usage, const struct thread *thread)
{
	return vec_at(&usage->threads, thread->index);
}

static void count_sample(void *self, const struct thread *thread, const struct event *event)
{
	(void)event;
	usage_of(self, thread)->samples++;
}

static void count_switch(void *self, const struct thread *incoming, const struct event *event)
{
	(void)event;
	usage_of(self, incoming)->switches++;
}

static void add_span(void *self, const struct span *span, enum span_state state)
{
	struct thread_usage *row = usage_of(self, span->thread);
	int64_t length = span->end - span->start;

	row->time[state] = add_saturating(row->time[state], length);
	if (state == SPAN_RUNNABLE)
		row->longest_runnable = MAX(row->longest_runnable, length);
}

static void add_polled_time(void *self, const struct thread *thread, const struct event *event,
			    int64_t since)
{
	struct usage *usage = self;
	const char *name = usage->dump->meta->counters.items[event->counter.index].name;

	(void)since;
	if (text_equal(name, COUNTER_IDLE_TIME))
		thread = usage->dump->threads.all.items[0];
	else if (!text_equal(name, COUNTER_THREAD_TIME))
		return;
	if (thread && thread->selected &&
	    (!thread_is_idle(thread) || meta_sees_all_threads(usage->dump->meta)))
		add_span(usage, &(struct span){ .thread = thread, .end = event->counter.value },
			 SPAN_RUNNING);
}

static bool has_polled_times(const struct capture_meta *meta)
{
	vec_foreach(counter, &meta->counters)
		if (text_equal(counter->name, COUNTER_THREAD_TIME))
			return true;
	return false;
}

struct observer usage_observer(struct usage *usage, struct dump *dump)
{
	*usage = (struct usage){ .dump = dump };
	return (struct observer){ .self = usage,
				  .sample = count_sample,
				  .switched = count_switch,
				  .span = add_span,
				  .counter =
					  has_polled_times(dump->meta) ? add_polled_time : NULL };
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

static bool is_worth_a_row(const struct dump *dump, const struct thread_usage *row)
{
	if (thread_is_idle(row->thread) && !meta_sees_all_threads(dump->meta))
		return row->samples;
	return row->samples || row->switches || row->time[SPAN_RUNNING] ||
	       row->time[SPAN_RUNNABLE] || row->time[SPAN_IO] ||
	       (row->thread->selected && filter_chooses_threads(dump->filter));
}

static void mark_unknown(const struct capture_meta *meta, bool timed, struct thread_usage *row)
{
	if (!timed)
		row->time[SPAN_RUNNING] = -1;
	if (meta->no_switches || meta->no_preemptions || thread_is_idle(row->thread))
		row->time[SPAN_RUNNABLE] = row->longest_runnable = -1;
	if (meta->no_switches || meta->no_io_waits || thread_is_idle(row->thread))
		row->time[SPAN_IO] = -1;
}

void usage_finish(struct usage *usage)
{
	const struct dump *dump = usage->dump;
	const struct thread *idle = dump->threads.all.items[0];
	bool timed = !dump->meta->no_switches || has_polled_times(dump->meta);
	size_t kept = 0;

	vec_at(&usage->threads, dump->threads.all.count - 1);
	usage->idle_ns =
		timed && dump_knows_idle(dump) ? usage_of(usage, idle)->time[SPAN_RUNNING] : -1;
	for (size_t i = 0; i < usage->threads.count; i++) {
		struct thread_usage row = usage->threads.items[i];

		row.thread = dump->threads.all.items[i];
		usage->samples += row.samples;
		usage->switches += row.switches;
		if (row.thread != idle)
			usage->busy_ns = add_saturating(usage->busy_ns, row.time[SPAN_RUNNING]);
		if (!is_worth_a_row(dump, &row))
			continue;
		mark_unknown(dump->meta, timed, &row);
		usage->threads.items[kept++] = row;
	}
	usage->busy_ns = timed ? usage->busy_ns : -1;
	usage->threads.count = kept;
	vec_sort(&usage->threads, compare_rows);
}

void usage_free(struct usage *usage)
{
	vec_free(&usage->threads);
}
