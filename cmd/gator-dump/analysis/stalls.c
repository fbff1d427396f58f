#include "gator-dump/analysis/stalls.h"

const char *const span_state_names[SPAN_STATES] = { "running", "runnable", "io", "sleeping",
						    "unknown" };

bool stall_is_cut(const struct stall *stall)
{
	const struct wait *wait = &stall->wait;
	int64_t ready = wait_ready_time(wait);

	if (stall->start == wait->start && wait_began_before_capture(wait))
		return true;
	if (stall->state == SPAN_RUNNABLE)
		return stall->start > ready || stall->end < wait->end || !wait->has_ended;
	return stall->start > wait->start || stall->end < ready ||
	       !(wait->was_woken || wait->has_ended);
}

struct candidate {
	int64_t distance, length;
	struct stall stall;
};

struct finder {
	struct stall_search search;
	VEC(struct candidate) kept; /* up to twice the limit, so that sorting is rare */
	bool is_pruned;             /* so one must beat the last within the limit */
};

static int compare_candidates(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	if (a->distance != b->distance)
		return COMPARE(a->distance, b->distance);
	if (a->length != b->length)
		return COMPARE(b->length, a->length);
	if (a->stall.start != b->stall.start)
		return COMPARE(a->stall.start, b->stall.start);
	return COMPARE(a->stall.wait.thread->index, b->stall.wait.thread->index);
}

static void prune(struct finder *finder)
{
	vec_sort(&finder->kept, compare_candidates);
	finder->kept.count = MIN(finder->kept.count, finder->search.limit);
	finder->is_pruned = true;
}

static int64_t distance_from(int64_t time, const struct span *span)
{
	return time < 0 ? 0 : MAX(MAX(span->start - time, time - (span->end - 1)), 0);
}

static void consider(void *self, const struct span *span, enum span_state state)
{
	struct finder *finder = self;
	const struct stall_search *search = &finder->search;
	const struct candidate *last =
		finder->is_pruned ? &finder->kept.items[search->limit - 1] : NULL;
	int64_t distance = distance_from(search->near, span), length = span->end - span->start;

	if (state == SPAN_RUNNING || state == SPAN_UNKNOWN ||
	    (search->state != ANY_WAIT && state != search->state))
		return;
	if (last &&
	    (distance != last->distance ? distance > last->distance : length < last->length))
		return;
	vec_push(&finder->kept, (struct candidate){ .distance = distance,
						    .length = length,
						    .stall = stall_of(span, state) });
	if (finder->kept.count / 2 >= search->limit)
		prune(finder);
}

void stalls_find(stall_list *found, struct view *view, struct stall_search search)
{
	struct finder finder = { .search = search };

	replay_for(view,
		   (struct observer){ .self = &finder, .needs_waits = true, .span = consider });
	prune(&finder);
	*found = (stall_list){ 0 };
	vec_foreach(candidate, &finder.kept)
		vec_push(found, candidate->stall);
	vec_free(&finder.kept);
}

/* The stalls that waited for one core, whose runs come in time order. */
struct queue {
	VEC(struct stall *) all; /* by start */
	size_t begun;
	VEC(struct stall *) waiting;
};

struct holders {
	const struct stall *first;
	VEC(struct queue) cores;
	struct idmap held; /* by stall and tid: a place in the next, plus one */
	VEC(int64_t) times;
};

static void credit(struct holders *holders, struct stall *stall, const struct span *run)
{
	int64_t overlap = MIN(stall->end, run->end) - MAX(stall->start, run->start);

	if (overlap <= 0)
		return;
	struct idmap_slot *slot =
		idmap_put(&holders->held, id_pair(stall - holders->first, run->thread->tid));

	if (!slot->index)
		slot->index = holders->times.count + 1;

	int64_t *time = vec_at(&holders->times, slot->index - 1);

	*time += overlap;
	if (*time > stall->held_ns) {
		stall->holder = run->thread;
		stall->held_ns = *time;
	}
}

static void count_run(void *self, const struct span *run)
{
	struct holders *holders = self;
	struct queue *queue = vec_at(&holders->cores, run->core);
	size_t kept = 0;

	while (queue->begun < queue->all.count && queue->all.items[queue->begun]->start < run->end)
		vec_push(&queue->waiting, queue->all.items[queue->begun++]);
	vec_foreach(stall, &queue->waiting) {
		credit(holders, *stall, run);
		if ((*stall)->end > run->start)
			queue->waiting.items[kept++] = *stall;
	}
	queue->waiting.count = kept;
}

static void count_span(void *self, const struct span *span, enum span_state state)
{
	if (state == SPAN_RUNNING)
		count_run(self, span);
}

static int compare_starts(const void *first, const void *second)
{
	const struct stall *a = *(struct stall *const *)first, *b = *(struct stall *const *)second;

	return COMPARE(a->start, b->start);
}

void stalls_find_holders(struct stall *stalls, size_t count, struct view *view)
{
	struct holders holders = { .first = stalls };
	const struct filter *filter = view->filter;
	struct filter everyone = { .from = INT64_MAX };

	for (struct stall *stall = stalls; stall < stalls + count; stall++) {
		if (stall->state != SPAN_RUNNABLE)
			continue;
		struct queue *queue = vec_at(&holders.cores, stall->core);

		vec_push(&queue->all, stall);
		everyone.from = MIN(everyone.from, stall->start);
		everyone.to = MAX(everyone.to, stall->end);
	}
	if (!holders.cores.count)
		return;
	vec_foreach(queue, &holders.cores)
		vec_sort(&queue->all, compare_starts);
	view_set_filter(view, &everyone);
	replay_for(view, (struct observer){
				 .self = &holders, .span = count_span, .stranger = count_run });
	view_set_filter(view, filter);
	vec_foreach(queue, &holders.cores) {
		vec_free(&queue->all);
		vec_free(&queue->waiting);
	}
	vec_free(&holders.cores);
	idmap_free(&holders.held);
	vec_free(&holders.times);
}
