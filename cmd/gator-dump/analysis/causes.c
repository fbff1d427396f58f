#include "gator-dump/analysis/causes.h"

#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/analysis/interrupts.h"
#include "gator-dump/analysis/places.h"

/* A story is a few lines, but a queue for a lock counts as one link. */
#define LINKS_MAX 8
#define QUEUE_MAX 256

/* A story leaves out what adds no more than this to a stall. */
#define NEGLIGIBLE_PERCENT 10

/* What a thread was doing is first sought this little way back, since that is mostly enough. */
#define RECALL_NS (100 * NS_PER_MS)

struct inquiry {
	struct view *view;
	struct places places;
	struct interrupts interrupts;
	VEC(uint32_t) function_by_stack; /* a place's index plus two, one for none, or 0 */

	/* What one thread did in one stretch of time, by state and place. */
	struct pairs keys;
	link_list doings;
	struct link running;
	struct profile samples;
	int64_t earliest; /* the start of any of its waits */
};

static bool is_negligible(int64_t ns, const struct stall *beside)
{
	return ns <= stall_length(beside) / (100 / NEGLIGIBLE_PERCENT);
}

static struct link *doing_at(struct inquiry *inquiry, enum span_state state, uint32_t stack)
{
	uint32_t *function = vec_at(&inquiry->function_by_stack, stack);

	if (!*function) {
		struct place place = place_of_wait(&inquiry->places, stack);

		*function = place.function ? place.function->index + 2 : 1;
	}
	return vec_at(&inquiry->doings, pairs_number(&inquiry->keys, state, *function));
}

static void count_run(struct link *running, const struct span *span)
{
	if (!running->count++)
		running->stall = (struct stall){ .core = span->core,
						 .start = span->start,
						 .wait.thread = span->thread };
	running->stall.end = span->end;
	running->total_ns += span->end - span->start;
}

/* Where a thread was when it lost its core is chance, so all such waits are alike. */
static void count_span(void *self, const struct span *span, enum span_state state)
{
	struct inquiry *inquiry = self;

	if (state == SPAN_RUNNING) {
		count_run(&inquiry->running, span);
		return;
	}
	struct link *doing =
		doing_at(inquiry, state, state == SPAN_RUNNABLE ? EMPTY_STACK : span->wait->stack);

	inquiry->earliest = MIN(inquiry->earliest, span->wait->start);
	doing->count++;
	doing->total_ns += span->end - span->start;
	if (span->end - span->start > stall_length(&doing->stall))
		doing->stall = stall_of(span, state);
}

/* Finds the innermost place that has more than half of the samples in it or under it. */
static void find_hot_place(struct inquiry *inquiry, struct link *run)
{
	const struct profile *profile = &inquiry->samples;
	const struct stacks *stacks = &inquiry->view->stacks;
	VEC(int64_t) totals = { 0 }; /* by function */
	function_counts counts;
	size_t deepest = 0;

	profile_count_functions(profile, inquiry->places.symbols, false, &counts);
	vec_foreach(count, &counts)
		*vec_at(&totals, count->function->index) = count->total;
	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct place place =
			place_of_wait(&inquiry->places, profile_tally(profile, i).stack);

		while (place.function &&
		       2 * *vec_at(&totals, place.function->index) <= profile->total)
			place = place_of_wait(&inquiry->places, stack_caller(stacks, place.frame));

		size_t depth = 0;

		stack_foreach(frame, stacks, place.frame)
			depth++;
		if (place.function && depth > deepest) {
			deepest = depth;
			run->stall.wait.stack = place.frame;
			run->share = (double)totals.items[place.function->index] /
				     (double)profile->total;
		}
	}
	vec_free(&counts);
	vec_free(&totals);
}

static void forget_doings(struct inquiry *inquiry)
{
	profile_free(&inquiry->samples);
	vec_free(&inquiry->doings);
	pairs_free(&inquiry->keys);
	inquiry->running = (struct link){ 0 };
}

/* The view is of one thread. A waker is running as the range ends, so its waits are over. */
static void find_doings(struct inquiry *inquiry, int64_t recall)
{
	forget_doings(inquiry);

	const struct observer observers[] = {
		profile_observer(&inquiry->samples, inquiry->view),
		{ .self = inquiry, .needs_waits = true, .span = count_span },
	};

	inquiry->earliest = INT64_MAX;
	replay_briefly(inquiry->view,
		       (struct observers){ .items = observers, .count = ARRAY_SIZE(observers) },
		       recall);
}

/* The result has a count of 0 if nothing is known. */
static struct link find_chief_doing(struct inquiry *inquiry, const struct thread *thread,
				    const struct stall *during)
{
	struct view *view = inquiry->view;
	const struct filter *filter = view->filter;
	struct filter meanwhile = { .from = during->start, .to = during->end };
	int64_t recall = MAX(during->start - RECALL_NS, 0);

	vec_push(&meanwhile.tids, thread->tid);
	view_set_filter(view, &meanwhile);
	find_doings(inquiry, recall);

	/* A wait's stack comes a little before its start. */
	if (recall && inquiry->earliest < recall + NS_PER_MS && during->state != SPAN_RUNNABLE)
		find_doings(inquiry, 0);
	view_set_filter(view, filter);
	vec_free(&meanwhile.tids);

	struct link chief = inquiry->running;

	/* Of a thread that held a core, only its running matters. */
	vec_foreach(doing, &inquiry->doings)
		if (doing->total_ns > chief.total_ns && during->state != SPAN_RUNNABLE)
			chief = *doing;
	if (chief.stall.state == SPAN_RUNNING) {
		find_hot_place(inquiry, &chief);
	} else if (is_negligible(chief.total_ns - stall_length(&chief.stall), &chief.stall)) {
		chief.count = 1;
		chief.total_ns = stall_length(&chief.stall);
	}
	chief.kind = LINK_MEANWHILE;
	return chief;
}

/* Completes the link, and returns the thread that it waited for if that is worth following. */
static const struct thread *find_culprit(struct inquiry *inquiry, struct link *link)
{
	struct stall *stall = &link->stall;
	const struct thread *culprit = NULL;

	if (stall->wait.was_woken)
		stall->wait.wakeup = interrupts_settle(&inquiry->interrupts, stall->wait.wakeup);
	if (stall->state == SPAN_RUNNABLE)
		culprit = stall->holding.thread;
	else if (stall->wait.was_woken && stall->state != SPAN_UNKNOWN)
		culprit = stall->wait.wakeup.thread;

	/* The cause of one wait among many like it would be a digression. */
	if (2 * stall_length(stall) < link->total_ns)
		return NULL;
	return culprit && !culprit->is_stranger && !thread_is_idle(culprit) ? culprit : NULL;
}

static bool is_ahead_in_queue(struct places *places, const struct link *link,
			      const struct link *next)
{
	return link->kind == LINK_MEANWHILE && next->kind == LINK_MEANWHILE &&
	       link->stall.state == next->stall.state &&
	       link->stall.wait.stack == next->stall.wait.stack &&
	       stack_waits_for_lock(places, link->stall.wait.stack);
}

static void follow(struct inquiry *inquiry, link_list *links, enum link_kind kind,
		   struct stall stall)
{
	struct link link = {
		.kind = kind, .stall = stall, .count = 1, .total_ns = stall_length(&stall)
	};

	for (size_t last = links->count + LINKS_MAX; link.count;) {
		const struct thread *culprit = find_culprit(inquiry, &link);

		if (links->count &&
		    is_ahead_in_queue(&inquiry->places, &link, &links->items[links->count - 1]))
			link.followers = links->items[--links->count].followers + 1;
		link.goes_on = culprit && (links->count + 1 == last || link.followers == QUEUE_MAX);
		vec_push(links, link);
		if (!culprit || link.goes_on)
			return;
		link = find_chief_doing(inquiry, culprit, &link.stall);
	}
}

void causes_follow(link_list *links, const struct stall *subject, struct view *view,
		   struct symbols *symbols)
{
	struct inquiry inquiry = { .view = view,
				   .places = { .stacks = &view->stacks, .symbols = symbols },
				   .interrupts = { .stacks = &view->stacks, .symbols = symbols } };
	struct stall aftermath = { .state = SPAN_RUNNABLE,
				   .core = subject->wait.core,
				   .start = wait_ready_time(&subject->wait),
				   .end = subject->wait.end,
				   .wait = subject->wait,
				   .holding = subject->holding };

	*links = (link_list){ 0 };
	follow(&inquiry, links, LINK_SUBJECT, *subject);
	if (subject->state != SPAN_RUNNABLE && !is_negligible(stall_length(&aftermath), subject))
		follow(&inquiry, links, LINK_AFTERMATH, aftermath);
	forget_doings(&inquiry);
	places_free(&inquiry.places);
	interrupts_free(&inquiry.interrupts);
	vec_free(&inquiry.function_by_stack);
}
