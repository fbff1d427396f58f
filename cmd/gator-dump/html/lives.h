/*
 * Every run and wait, for the page. A life is one thread's spans, end to end. What is known of a
 * span beyond its length is its kind, of which a life has few. A thread that is on several cores at
 * once, as the idle one is, has several lives.
 *
 * The lives borrow the view and the wakers. Begin with the observer, replay, and then pack.
 */
#pragma once

#include "gator-dump/html/wakers.h"

struct lives {
	struct view *view;
	struct wakers *wakers;
	VEC(struct life *) all;
	struct idmap by_key;
	struct intern kinds;   /* of all the lives */
	VEC(uint32_t) numbers; /* of each of those, within its life */
	size_t spans, limit;
};

/* Past `limit` spans they are all given up, and pack as none. */
struct observer lives_observer(struct lives *lives, struct view *view, struct wakers *wakers,
			       size_t limit);
void lives_free(struct lives *lives);

static inline bool lives_are_whole(const struct lives *lives)
{
	return lives->spans <= lives->limit;
}

/*
 * Appends them as varints, in the order that page/life.js reads. If the capture explains its waits,
 * `times` gets a tally for each kind, with the time that it took.
 */
void lives_pack(struct lives *lives, struct profile *times, struct buffer *out);
