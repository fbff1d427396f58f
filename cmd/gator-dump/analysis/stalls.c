#include "gator-dump/analysis/stalls.h"

#include "gator-dump/analysis/idlers.h"

const char *const span_state_names[SPAN_STATES] = { "running", "runnable", "io", "sleeping",
						    "unknown" };

static struct stall without_holder(const struct span *span, enum span_state state)
{
	struct stall stall = { .state = state,
			       .core = span->core,
			       .start = span->start,
			       .end = span->end,
			       .wait = *span->wait };

	stall.wait.holders = NULL;
	return stall;
}

struct stall stall_of(const struct span *span, enum span_state state)
{
	const struct wait *wait = span->wait;
	struct stall stall = without_holder(span, state);

	if (state == SPAN_RUNNABLE)
		stall.holding = holders_find(wait->holders, span->core, span->start, span->end);
	else if (wait->has_ended)
		stall.holding =
			holders_find(wait->holders, wait->core, wait_ready_time(wait), wait->end);
	return stall;
}

bool wait_goes_beyond(const struct wait *wait, enum span_state state, int64_t start, int64_t end)
{
	int64_t ready = wait_ready_time(wait);

	if (start == wait->start && wait_began_before_capture(wait))
		return true;
	if (state == SPAN_RUNNABLE)
		return start > ready || end < wait->end || !wait->has_ended;
	return start > wait->start || end < ready || !(wait->was_woken || wait->has_ended);
}

struct candidate {
	int64_t distance, length;
	struct stall stall;
};

struct shortlist {
	VEC(struct candidate) kept; /* up to twice the limit, so that sorting is rare */
	bool is_pruned;             /* so one must beat the last within the limit */
};

/* Each thread's sleeps have a list of their own, because only the end shows who are idlers. */
struct finder {
	struct view *view;
	struct stall_search search;
	stall_list *found;
	VEC(struct shortlist) sleeps; /* by a thread's index */
	struct shortlist others;
	struct idlers idlers;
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

static void prune(struct shortlist *list, size_t limit)
{
	vec_sort(&list->kept, compare_candidates);
	list->kept.count = MIN(list->kept.count, limit);
	list->is_pruned = true;
}

static void shortlist_add(struct shortlist *list, struct candidate candidate, size_t limit)
{
	vec_push(&list->kept, candidate);
	if (list->kept.count / 2 >= limit)
		prune(list, limit);
}

static int64_t distance_from(int64_t time, const struct span *span)
{
	return time < 0 ? 0 : MAX(MAX(span->start - time, time - (span->end - 1)), 0);
}

static struct span uncut(struct span span, enum span_state state)
{
	int64_t ready = wait_ready_time(span.wait);

	span.start = state == SPAN_RUNNABLE ? ready : span.wait->start;
	span.end = state == SPAN_RUNNABLE ? span.wait->end : ready;
	return span;
}

static bool is_trigger(const struct snapshot *snapshot, const struct wait *wait)
{
	return wait->thread->tid == snapshot->stalled_tid && wait->start < snapshot->trigger_ns &&
	       wait->end >= snapshot->trigger_ns;
}

static void consider(void *self, const struct span *span, enum span_state state)
{
	struct finder *finder = self;
	const struct stall_search *search = &finder->search;

	if (state == SPAN_RUNNING || state == SPAN_UNKNOWN ||
	    (search->state != ANY_WAIT && state != search->state) ||
	    (search->wants_trigger && !is_trigger(&finder->view->facts->snapshot, span->wait)))
		return;
	struct shortlist *list = state == SPAN_SLEEPING
					 ? vec_at(&finder->sleeps, span->thread->index)
					 : &finder->others;
	const struct candidate *last =
		list->is_pruned ? &list->kept.items[search->limit - 1] : NULL;
	int64_t distance = distance_from(search->near, span), length = span->end - span->start;

	if (last &&
	    (distance != last->distance ? distance > last->distance : length < last->length))
		return;

	/* On the way to a time, almost every wait is the nearest so far. */
	struct span kept = search->wants_whole ? uncut(*span, state) : *span;
	struct candidate candidate = { .distance = distance,
				       .length = length,
				       .stall = distance ? without_holder(&kept, state)
							 : stall_of(&kept, state) };

	shortlist_add(list, candidate, search->limit);
}

static void observe_idlers(void *self, const struct span *span, enum span_state state)
{
	idlers_observe(&((struct finder *)self)->idlers, span, state);
}

static void finish(void *self)
{
	struct finder *finder = self;
	struct shortlist *best = &finder->others;

	finder->view->idlers_left_out = idlers_choose(&finder->idlers);
	vec_foreach(list, &finder->sleeps) {
		vec_foreach(candidate, &list->kept)
			if (!idlers_leave_out(&finder->idlers, candidate->stall.wait.thread))
				shortlist_add(best, *candidate, finder->search.limit);
		vec_free(&list->kept);
	}
	prune(best, finder->search.limit);
	vec_foreach(candidate, &best->kept)
		vec_push(finder->found, candidate->stall);
	vec_free(&best->kept);
	vec_free(&finder->sleeps);
	idlers_free(&finder->idlers);
	free(finder);
}

struct observer stalls_observer(stall_list *found, struct view *view, struct stall_search search)
{
	struct finder *finder = xzalloc(1, sizeof(*finder));

	*found = (stall_list){ 0 };
	*finder = (struct finder){ .view = view, .search = search, .found = found };

	bool may_drown = idlers_init(&finder->idlers, view) &&
			 (search.state == ANY_WAIT || search.state == SPAN_SLEEPING);

	return (struct observer){ .self = finder,
				  .needs_waits = true,
				  .span = consider,
				  .whole_span = may_drown ? observe_idlers : NULL,
				  .end = finish };
}
