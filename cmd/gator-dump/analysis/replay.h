/*
 * The replay is fed a capture's events, and tells its observers what the view's filter leaves of
 * them, with points turned into intervals. It does not care where the events come from.
 */
#pragma once

#include "gator-dump/analysis/readings.h"
#include "gator-dump/analysis/schedule.h"

struct replay {
	struct view *view;
	struct observers observers;
	struct event_query query; /* what it must be fed */
	struct schedule schedule;
	struct readings readings;

	/* For a capture that does not state it, if this pass happens to read all that it takes. */
	bool finds_coverage;
	struct coverage coverage;
};

/* The view and the observers are borrowed until the end. A view has one replay at a time. */
void replay_begin(struct replay *replay, struct view *view, struct observers observers);
void replay_feed(struct replay *replay, const struct event *event);

/* Tells what was still going on at the end of the range, and frees all. */
void replay_end(struct replay *replay);

/* All three, for one pass over the view's source. */
void replay_source(struct view *view, struct observers observers);

/*
 * The same, but quick however long the capture. It may be wrong about any wait that began before
 * `recall`, or that outlasts the range.
 */
void replay_briefly(struct view *view, struct observers observers, int64_t recall);

#define replay_for(view, ...)                                                    \
	replay_source(view,                                                      \
		      (struct observers){                                        \
			      .items = (const struct observer[]){ __VA_ARGS__ }, \
			      .count = ARRAY_SIZE(((const struct observer[]){ __VA_ARGS__ })) })
