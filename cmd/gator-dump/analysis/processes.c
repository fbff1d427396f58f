#include "gator-dump/analysis/processes.h"

struct entry {
	struct process_usage usage;
	bool is_in_range, has_level;
};

struct gathering {
	const struct view *view;
	int64_t range_end;
	VEC(struct entry) entries;
	struct idmap entry_by_leader; /* a place in those */
};

static struct entry *entry_of(struct gathering *gathering, const struct thread *leader)
{
	struct entry *entry = vec_at(&gathering->entries,
				     idmap_number(&gathering->entry_by_leader, leader->index));

	entry->usage.leader = leader;
	return entry;
}

static bool holds_figure(const struct capture_counter *counter)
{
	return counter->figure;
}

static enum process_figure figure_in(const struct gathering *gathering,
				     const struct counter_span *span)
{
	return gathering->view->facts->counters.items[span->counter].figure;
}

static void add_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	struct entry *entry = entry_of(self, amount->thread);
	int64_t *total = &entry->usage.figures[figure_in(self, amount)];

	*total = add_saturating(*total, in_view.whole);
	entry->is_in_range |= in_view.whole != 0;
}

static void add_level(void *self, const struct counter_span *level)
{
	struct entry *entry = entry_of(self, level->thread);
	struct process_usage *usage = &entry->usage;
	int64_t resident = MAX(level->value, 0);

	usage->figures[PROCESS_RESIDENT] = MAX(usage->figures[PROCESS_RESIDENT], resident);
	if (!entry->has_level)
		usage->first_resident = resident;
	entry->is_in_range = entry->has_level = true;

	/* What is stored as a process ends is its peak. */
	if (level->start < level->thread->process_end) {
		usage->last_resident = resident;
		usage->has_resident = true;
	}
}

/* Each reading overrules the one before, so it is a figure's last that decides. */
static void judge(struct gathering *gathering, const struct counter_span *span, int64_t time,
		  bool may_close)
{
	int64_t end = MIN(span->thread->process_end, gathering->view->facts->duration_ns);
	bool is_whole = gathering->range_end < end ? time >= gathering->range_end
						   : time >= end && may_close;

	entry_of(gathering, span->thread)->usage.certainty[figure_in(gathering, span)] =
		is_whole ? WHOLE_FIGURE : LOWER_BOUND;
}

static void judge_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	(void)in_view;
	judge(self, amount, amount->end, !amount->value);
}

static void judge_level(void *self, const struct counter_span *level)
{
	judge(self, level, level->start, true);
}

/* What did not change in the range has no reading there, so this takes the whole capture. */
static void find_certainties(struct gathering *gathering, struct view *view)
{
	const struct filter *chosen = view->filter;
	struct filter any_time = *chosen;

	any_time.from = 0;
	any_time.to = INT64_MAX;
	view_set_filter(view, &any_time);
	replay_for(view, (struct observer){ .self = gathering,
					    .needs_counter = holds_figure,
					    .amount = judge_amount,
					    .level = judge_level });
	view_set_filter(view, chosen);
}

static void add_running_times(struct gathering *gathering, const struct usage *usage)
{
	vec_foreach(row, &usage->threads) {
		if (thread_is_idle(row->thread))
			continue;
		struct entry *entry = entry_of(gathering, row->thread->leader);

		entry->usage.running_ns =
			add_saturating(entry->usage.running_ns, row->time[SPAN_RUNNING]);
		entry->is_in_range = true;
	}
}

static int compare_sizes(const void *first, const void *second)
{
	const struct process_usage *a = first, *b = second;

	if (a->figures[PROCESS_RESIDENT] != b->figures[PROCESS_RESIDENT])
		return COMPARE(b->figures[PROCESS_RESIDENT], a->figures[PROCESS_RESIDENT]);
	if (a->running_ns != b->running_ns)
		return COMPARE(b->running_ns, a->running_ns);
	return COMPARE(a->leader->index, b->leader->index);
}

static void measure(process_list *processes, struct view *view, const struct usage *usage,
		    bool wants_certainties)
{
	struct gathering gathering = { .view = view, .range_end = view->to };

	add_running_times(&gathering, usage);
	if (facts_have_figure(view->facts, PROCESS_RESIDENT)) {
		replay_for(view, (struct observer){ .self = &gathering,
						    .needs_counter = holds_figure,
						    .amount = add_amount,
						    .level = add_level });
		if (wants_certainties)
			find_certainties(&gathering, view);
	}
	*processes = (process_list){ 0 };
	vec_foreach(entry, &gathering.entries) {
		if (usage->busy_ns < 0)
			entry->usage.running_ns = -1;
		if (!entry->has_level)
			entry->usage.certainty[PROCESS_RESIDENT] = UNKNOWN_FIGURE;
		if (entry->is_in_range)
			vec_push(processes, entry->usage);
	}
	vec_sort(processes, compare_sizes);
	vec_free(&gathering.entries);
	idmap_free(&gathering.entry_by_leader);
}

void processes_measure(process_list *processes, struct view *view, const struct usage *usage)
{
	measure(processes, view, usage, true);
}

static int64_t bytes_moved(const struct process_usage *process)
{
	return add_saturating(process->figures[PROCESS_READ], process->figures[PROCESS_WRITTEN]);
}

static int64_t peak(const struct process_usage *process)
{
	return process->figures[PROCESS_RESIDENT];
}

void processes_choose(struct view *view, const struct usage *usage, size_t most,
		      struct idmap *ranks)
{
	static int64_t (*const scores[])(const struct process_usage *) = { process_growth,
									   bytes_moved, peak };
	process_list processes;

	measure(&processes, view, usage, false);
	for (size_t turn = 0, misses = 0; ranks->count < most && misses < ARRAY_SIZE(scores);
	     turn++) {
		const struct process_usage *best = NULL;
		int64_t best_score = 0;

		vec_foreach(process, &processes) {
			int64_t score = scores[turn % ARRAY_SIZE(scores)](process);

			if (score > best_score && !idmap_find(ranks, process->leader->index)) {
				best = process;
				best_score = score;
			}
		}
		size_t rank = ranks->count;

		if (best)
			idmap_put(ranks, best->leader->index)->index = rank;
		misses = best ? 0 : misses + 1;
	}
	vec_free(&processes);
}
