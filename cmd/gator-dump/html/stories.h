/*
 * The stories of the longest stalls in each state, as the why report tells them. They borrow the
 * dump, and must not move. Begin, replay, and then describe.
 */
#pragma once

#include "gator-dump/dump.h"
#include "gator-dump/html/profiles.h"

struct page_stories {
	struct dump *dump;
	stall_list stalls[SPAN_STATES];
};

/* Appends the observers that must see the replay. */
void page_stories_begin(struct page_stories *stories, struct dump *dump, observer_list *observers);
void page_stories_free(struct page_stories *stories);

/* Adds the member "stories". Those that would take too long to follow have no lines. */
void page_stories_describe(const struct page_stories *stories, struct buffer *json);
