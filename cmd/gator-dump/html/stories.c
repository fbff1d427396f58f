#include "gator-dump/html/stories.h"

#include "gator-dump/html/discretion.h"
#include "gator-dump/html/lanes.h"
#include "gator-dump/json.h"
#include "gator-dump/reports/story.h"

#define STORIES_MAX 100 /* in each state */

/* Each link of a story takes a replay. Past this effort, only the longest in each state is told. */
#define EFFORT_MAX 3000000

/* A step of a replay takes about as long as reading so many bytes of a capture. */
#define BYTES_PER_STEP 32

struct story {
	const struct stall *stall;
	link_list links;
};

void page_stories_begin(struct page_stories *stories, struct dump *dump, observer_list *observers)
{
	*stories = (struct page_stories){ .dump = dump };
	for (enum span_state state = SPAN_RUNNABLE; state < SPAN_UNKNOWN; state++) {
		struct stall_search search = { .state = state, .limit = STORIES_MAX, .near = -1 };

		vec_push(observers, stalls_observer(&stories->stalls[state], &dump->view, search));
	}
}

void page_stories_free(struct page_stories *stories)
{
	array_foreach(stalls, stories->stalls)
		vec_free(stalls);
}

/* Deferred work runs on the stack of whichever thread it found on the core. */
static bool shows_bystander(const struct view *view, const struct wake *wakeup)
{
	stack_foreach(frame, &view->stacks, wakeup->stack)
		if (wakeup->kind == WAKER_INTERRUPT &&
		    stack_location(&view->stacks, frame).image != IMAGE_KERNEL)
			return filter_chooses_threads(view->filter);
	return false;
}

static bool may_be_told(const struct view *view, const link_list *links)
{
	vec_foreach(link, links) {
		const struct wait *wait = &link->stall.wait;

		if (!page_may_name(view, wait->thread))
			return false;
		if (wait->was_woken && (!page_may_name(view, wait->wakeup.thread) ||
					shows_bystander(view, &wait->wakeup)))
			return false;
		if (link->stall.state == SPAN_RUNNABLE &&
		    !page_may_name(view, link->stall.holding.thread))
			return false;
	}
	return true;
}

static void add_story(struct buffer *json, struct wait_namer *namer, const struct story *story)
{
	const struct stall *stall = story->stall;
	story_lines lines = { 0 };

	if (may_be_told(&namer->dump->view, &story->links))
		story_tell(&lines, namer, &story->links);
	json_open(json, NULL, '{');
	json_integer(json, "thread", stall->wait.thread->index);
	json_integer(json, "source", STATE_SOURCE(stall->state));
	json_integer(json, "from", stall->start);
	json_integer(json, "to", stall->end);
	json_boolean(json, "isCut", stall_is_cut(stall));
	json_open(json, "lines", '[');
	vec_foreach(line, &lines) {
		json_open(json, NULL, '{');
		json_text(json, "text", line->text);
		json_boolean(json, "isCalls", line->is_calls);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
	vec_free(&lines);
}

static uint64_t effort_of(const struct view *view)
{
	return view->steps + view->bytes_read / BYTES_PER_STEP;
}

void page_stories_describe(const struct page_stories *stories, struct buffer *json)
{
	struct dump *dump = stories->dump;
	uint64_t last_effort = effort_of(&dump->view) + EFFORT_MAX;
	VEC(struct story) told = { 0 };
	struct wait_namer namer;

	for (size_t rank = 0; rank < STORIES_MAX; rank++) {
		array_foreach(stalls, stories->stalls) {
			if (rank >= stalls->count)
				continue;
			struct story *story =
				vec_push(&told, (struct story){ .stall = &stalls->items[rank] });

			if (!rank || effort_of(&dump->view) < last_effort)
				causes_follow(&story->links, story->stall, &dump->view,
					      dump->symbols);
		}
	}
	wait_namer_init(&namer, dump);
	vec_foreach(story, &told)
		vec_foreach(link, &story->links)
			wait_namer_meet(&namer, &link->stall.wait);
	json_open(json, "stories", '[');
	vec_foreach(story, &told) {
		add_story(json, &namer, story);
		vec_free(&story->links);
	}
	json_close(json, ']');
	wait_namer_free(&namer);
	vec_free(&told);
}
