#include "gator-dump/html/stories.h"

#include "gator-dump/html/lanes.h"
#include "gator-dump/html/wakers.h"
#include "gator-dump/json.h"
#include "gator-dump/reports/story.h"

/* In each state. A story may need a replay of all that came before it. */
#define STORIES_MAX     30
#define STORIES_MIN     3
#define REPLAYED_EVENTS 15000000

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

static bool may_be_told(const struct view *view, const link_list *links)
{
	vec_foreach(link, links) {
		const struct wait *wait = &link->stall.wait;

		if (!page_may_name(view, wait->thread) ||
		    (wait->was_woken && !page_may_name(view, wait->wakeup.thread)) ||
		    (link->stall.state == SPAN_RUNNABLE &&
		     !page_may_name(view, link->stall.holding.thread)))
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

void page_stories_describe(const struct page_stories *stories, int64_t events, struct buffer *json)
{
	struct dump *dump = stories->dump;
	size_t most = MAX(REPLAYED_EVENTS / MAX(events, 1), STORIES_MIN);
	VEC(struct story) told = { 0 };
	struct wait_namer namer;

	wait_namer_init(&namer, dump);
	array_foreach(stalls, stories->stalls) {
		for (size_t i = 0; i < MIN(stalls->count, most); i++) {
			struct story *story = vec_push(&told, (struct story){ &stalls->items[i] });

			causes_follow(&story->links, story->stall, &dump->view, dump->symbols);
			vec_foreach(link, &story->links)
				wait_namer_meet(&namer, &link->stall.wait);
		}
	}
	json_open(json, "stories", '[');
	vec_foreach(story, &told) {
		add_story(json, &namer, story);
		vec_free(&story->links);
	}
	json_close(json, ']');
	wait_namer_free(&namer);
	vec_free(&told);
}
