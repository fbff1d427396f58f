/*
 * The chain of causes behind one stall. Whoever ended a wait was what it waited for, so each link
 * is what that thread chiefly did meanwhile. The chain ends at a thread that ran, or at a waker
 * that is not a recorded thread. It borrows the view's threads and stacks.
 */
#pragma once

#include "gator-dump/analysis/stalls.h"
#include "gator-dump/symbols/symbols.h"

enum link_kind {
	LINK_SUBJECT,   /* the stall itself */
	LINK_MEANWHILE, /* what the waker or the holder of the link before was doing */
	LINK_AFTERMATH, /* the subject's wait for a core once it was woken, if that was long */
};

struct link {
	enum link_kind kind;

	/*
	 * The longest of `count` that were alike, with its wake-up settled. For a thread that ran,
	 * its wait has only the thread, and a stack that ends where most of its samples were.
	 */
	struct stall stall;
	int64_t count, total_ns;
	int followers; /* links before it that are left out, since they were queued behind it */
	bool goes_on;  /* the chain was too long to follow beyond it */
	double share;  /* of a running thread's samples that are there or under it */
};

typedef VEC(struct link) link_list;

/* Replays part of the capture for each link. The caller frees the list. */
void causes_follow(link_list *links, const struct stall *subject, struct view *view,
		   struct symbols *symbols);
