#include "gator-dump/reports/story.h"

#include "util/number.h"

/* How many callers are shown before a place. */
#define CALLERS 3

struct teller {
	struct wait_namer *namer;
	story_lines *lines;
	struct buffer line;
	VEC(const struct thread *) mentioned;
};

#define say(teller, ...) buffer_printf(&(teller)->line, __VA_ARGS__)

static void end_line(struct teller *teller, bool is_calls)
{
	const char *text = pool_strdup(&teller->namer->pool, buffer_text(&teller->line));

	vec_push(teller->lines, (struct story_line){ .text = text, .is_calls = is_calls });
	teller->line.size = 0;
}

/* A thread goes by its name alone once it has been introduced, unless a namesake has been too. */
static void say_thread(struct teller *teller, const struct thread *thread)
{
	bool is_known = false, has_namesake = false;

	vec_foreach(other, &teller->mentioned) {
		is_known |= *other == thread;
		has_namesake |= *other != thread && text_equal((*other)->name, thread->name);
	}
	say(teller, "%s", thread->name);
	if (!is_known || has_namesake)
		say(teller, " (tid %" PRId32 "%s)", thread->tid,
		    thread->is_stranger ? ", not recorded" : "");
	vec_push(&teller->mentioned, thread);
}

static void list_callers(struct wait_namer *namer, struct place place, function_list *callers)
{
	const struct stacks *stacks = &namer->dump->view.stacks;
	size_t level = place.level + 1;

	stack_foreach(frame, stacks, place.frame) {
		symbols_resolve(namer->dump->symbols, stack_location(stacks, frame), false,
				&namer->functions);
		for (; level < namer->functions.count; level++) {
			if (callers->count == CALLERS ||
			    !place_is_like(&namer->places, place, namer->functions.items[level]))
				return;
			vec_push(callers, namer->functions.items[level]);
		}
		level = 0;
	}
}

/* In a stripped program, a caller that has a name reads better than an address. */
static void say_place(struct teller *teller, const char *preposition, uint32_t stack)
{
	struct place place = place_of_wait(&teller->namer->places, stack);
	const struct function *named = place.function;
	function_list callers = { 0 };

	if (!named)
		return;
	list_callers(teller->namer, place, &callers);
	vec_foreach(caller, &callers)
		if (function_is_unnamed(named) && !function_is_unnamed(*caller))
			named = *caller;
	say(teller, " %s %s", preposition, name_function(teller->namer, named));
	vec_free(&callers);
}

/* Ends a sentence. Under it go the calls around its place, as "a > b > place (file:1) > read". */
static void end_sentence(struct teller *teller, uint32_t stack)
{
	struct wait_namer *namer = teller->namer;
	struct place place = place_of_wait(&namer->places, stack);
	function_list callers = { 0 };

	say(teller, ".");
	end_line(teller, false);
	if (!place.function)
		return;
	struct source_line source = symbols_source_line(
		namer->dump->symbols, stack_location(&namer->dump->view.stacks, place.frame),
		place.level);

	list_callers(namer, place, &callers);
	if (!callers.count && !source.file && !place.callee)
		return;
	while (callers.count)
		say(teller, "%s > ", name_function(namer, callers.items[--callers.count]));
	say(teller, "%s", name_function(namer, place.function));
	if (source.file)
		say(teller, " (%s:%d)", path_base(source.file), source.line);
	if (place.callee)
		say(teller, " > %s", name_function(namer, place.callee));
	end_line(teller, true);
	vec_free(&callers);
}

static void say_time(struct teller *teller, const struct link *link)
{
	bool is_longer = link->kind != LINK_MEANWHILE && stall_is_cut(&link->stall);

	say(teller, " %s%s", is_longer ? "at least " : "", format_duration(link->total_ns).text);
}

static void say_when(struct teller *teller, const struct link *link)
{
	if (link->count > 1)
		say(teller, ", over %" PRId64 " waits of up to %s", link->count,
		    format_duration(stall_length(&link->stall)).text);
	else if (link->kind == LINK_SUBJECT && !link->stall.start &&
		 wait_began_before_capture(&link->stall.wait))
		say(teller, ", since before the capture");
	else if (link->kind == LINK_SUBJECT)
		say(teller, ", from %s s", name_start(teller->namer, &link->stall));
}

static void say_delay(struct teller *teller, const struct link *link)
{
	const struct wait *wait = &link->stall.wait;

	if (link->kind != LINK_SUBJECT || !wait->has_ended)
		return;
	if (wait->end == wait->wakeup.time)
		say(teller, ", and it ran at once");
	else
		say(teller, ", and it ran %s later",
		    format_duration(wait->end - wait->wakeup.time).text);
}

static void tell_of_waker(struct teller *teller, const struct link *link)
{
	const struct wake *waker = &link->stall.wait.wakeup;
	bool is_exit = place_of_wait(&teller->namer->places, waker->stack).is_exit;

	if (link->count > 1)
		say(teller, "From the longest, ");
	say_thread(teller, waker->thread);
	say(teller, " woke it%s", is_exit ? " by exiting" : "");
	if (!is_exit)
		say_place(teller, "from", waker->stack);
	say_delay(teller, link);
	end_sentence(teller, is_exit ? EMPTY_STACK : waker->stack);
}

static void say_ending(struct teller *teller, const struct link *link)
{
	const struct view *view = &teller->namer->dump->view;
	const struct wait *wait = &link->stall.wait;
	const char *lead = link->count > 1 ? ", the longest" : ",";

	if (!wait->was_woken) {
		if (!wait->has_ended && wait->end >= view->facts->duration_ns)
			say(teller, ", and was still waiting when the capture ended");
		else if (view->facts->has_wakeups)
			say(teller, "; no wake-up was recorded");
	} else if (wait->wakeup.kind == WAKER_TIMER) {
		say(teller, "%s until a timer", lead);
	} else if (wait->wakeup.kind == WAKER_INTERRUPT) {
		say(teller, "%s until an interrupt", lead);
		say_place(teller, "woke it from", wait->wakeup.stack);
	} else if (wait->wakeup.kind == WAKER_UNKNOWN) {
		say(teller, "; it is not known what woke it");
	}
}

static void tell_of_sleep(struct teller *teller, const struct link *link)
{
	const struct wait *wait = &link->stall.wait;
	bool is_io = link->stall.state == SPAN_IO;

	say(teller,
	    !is_io && wait->was_woken && wait->wakeup.kind == WAKER_TIMER ? " slept" : " waited");
	say_time(teller, link);
	say(teller, "%s", is_io ? " for I/O" : "");
	say_place(teller, "in", wait->stack);
	say_when(teller, link);
	say_ending(teller, link);
	end_sentence(teller, wait->stack);
	if (wait->was_woken && wait->wakeup.thread)
		tell_of_waker(teller, link);
}

static void tell_of_holder(struct teller *teller, const struct link *link)
{
	const struct stall *stall = &link->stall;
	const char *whole = link->count > 1 ? "the longest" : "that";

	if (!stall->holding.thread) {
		say(teller, "The capture does not say who held the core");
	} else if (thread_is_idle(stall->holding.thread)) {
		say(teller, "Core %" PRId32 " was idle for %s of %s", stall->core,
		    format_duration(stall->holding.ns).text, whole);
	} else {
		say_thread(teller, stall->holding.thread);
		say(teller, " held core %" PRId32 " for %s of %s", stall->core,
		    format_duration(stall->holding.ns).text, whole);
	}
	end_sentence(teller, EMPTY_STACK);
}

static bool has_yielded(struct teller *teller, const struct wait *wait)
{
	const struct function *callee = place_of_wait(&teller->namer->places, wait->stack).callee;

	return callee && strstr(callee->name, "yield");
}

static void tell_of_wait_for_core(struct teller *teller, const struct link *link)
{
	const struct wait *wait = &link->stall.wait;
	const char *waker = wait->was_woken ? wakeup_waker_name(&wait->wakeup) : NULL;
	bool was_preempted = !wait->was_woken && !wait->is_first;

	say(teller, " waited");
	say_time(teller, link);
	say(teller, " for a core");
	say_when(teller, link);
	if (link->kind == LINK_SUBJECT && waker && wait->wakeup.thread) {
		say(teller, ", after ");
		say_thread(teller, wait->wakeup.thread);
		say(teller, " woke it");
	} else if (link->kind == LINK_SUBJECT && waker) {
		say(teller, ", after %s %s woke it", wait->wakeup.kind == WAKER_TIMER ? "a" : "an",
		    waker);
	} else if (was_preempted && link->count == 1) {
		say(teller,
		    has_yielded(teller, wait) ? ", having yielded" : ", having been preempted");
	}
	if (link->count == 1 && link->kind != LINK_AFTERMATH)
		say_place(teller, "in", wait->stack);
	end_sentence(teller,
		     link->kind == LINK_AFTERMATH || link->count > 1 ? EMPTY_STACK : wait->stack);
	tell_of_holder(teller, link);
}

static void tell_of_run(struct teller *teller, const struct link *link)
{
	say(teller, " ran for %s", format_duration(link->total_ns).text);
	if (link->share > 0)
		say(teller, ", with %.0f%% of its samples", 100 * link->share);
	say_place(teller, "in", link->stall.wait.stack);
	end_sentence(teller, link->stall.wait.stack);
}

static void tell(struct teller *teller, const struct link *link)
{
	static const char *const openings[] = { [LINK_SUBJECT] = "",
						[LINK_MEANWHILE] = "Meanwhile ",
						[LINK_AFTERMATH] = "Once woken, " };

	if (link->followers)
		say(teller,
		    "Meanwhile %d threads were queued there, and each woke the next. The first, ",
		    link->followers + 1);
	else
		say(teller, "%s", openings[link->kind]);
	say_thread(teller, link->stall.wait.thread);
	say(teller, "%s", link->followers ? "," : "");
	if (link->stall.state == SPAN_RUNNING) {
		tell_of_run(teller, link);
	} else if (link->stall.state == SPAN_RUNNABLE) {
		tell_of_wait_for_core(teller, link);
	} else if (link->stall.state != SPAN_UNKNOWN) {
		tell_of_sleep(teller, link);
	} else {
		say(teller, " went unseen for %s, because records were lost",
		    format_duration(link->total_ns).text);
		end_sentence(teller, EMPTY_STACK);
	}
	if (!link->goes_on)
		return;
	say(teller, "The story goes on with --tid %" PRId32 " --at %s",
	    link->stall.wait.thread->tid, name_start(teller->namer, &link->stall));
	end_line(teller, false);
}

void story_tell(story_lines *lines, struct wait_namer *namer, const link_list *links)
{
	struct teller teller = { .namer = namer, .lines = lines };

	*lines = (story_lines){ 0 };
	vec_foreach(link, links)
		tell(&teller, link);
	buffer_free(&teller.line);
	vec_free(&teller.mentioned);
}
