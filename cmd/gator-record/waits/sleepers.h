/*
 * The waits that are in progress at time zero, as /proc shows them. No thread is stopped. A stack
 * is kept only if its thread has not run between the look at it and time zero. The survey borrows
 * the session.
 */
#pragma once

#include "gator-record/perf/session.h"

/* Looks at every thread that the tracker knows. This is slow, and belongs before time zero. */
struct sleepers *sleepers_survey(struct perf_session *session);

/* Emits their waits. This belongs just after time zero, before any other wait. */
void sleepers_emit(const struct sleepers *sleepers);

/* Accepts NULL. */
void sleepers_free(struct sleepers *sleepers);
