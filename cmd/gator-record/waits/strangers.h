/*
 * The threads that are not recorded, as sched_switch shows them: which one holds each core, and
 * what it is called. That is emitted only while a recorded thread is waiting for a core, so that a
 * capture does not grow with the rest of the machine's switching. It borrows the session and the
 * sink's context.
 */
#pragma once

#include "gator-record/perf/session.h"

/* Takes the text of sched_switch's format. NULL if a field is missing. */
struct strangers *strangers_new(struct perf_session *session, const char *format,
				struct event_sink sink);

/* Accepts NULL. */
void strangers_free(struct strangers *strangers);

void strangers_see_switch(struct strangers *strangers, struct moment at,
			  const struct perf_sample *sample);

/* Whether some recorded thread is waiting for a core, from now on. */
void strangers_set_wanted(struct strangers *strangers, int64_t time, bool is_wanted);

/* The capture's id for one that a tracepoint gives, if it is of a living recorded thread; or 0. */
int32_t strangers_recorded_id(const struct strangers *strangers, int32_t tid);

/* The same for the thread that a sched_switch brings in. */
int32_t strangers_next(const struct strangers *strangers, const struct perf_sample *sample);

/*
 * Gives a decoded waker the capture's id, and a name if it is a stranger. The name lasts until the
 * next call.
 */
void strangers_identify(struct strangers *strangers, struct moment at,
			const struct perf_sample *sample, struct waker *waker);
