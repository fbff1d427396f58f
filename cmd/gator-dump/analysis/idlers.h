/*
 * An idler is a thread with nothing to do, such as a pool's spare worker or most daemons. Each
 * waits for as long as the capture lasts, so a crowd of them hides every wait that matters.
 */
#pragma once

#include "gator-dump/analysis/view.h"

/* A few do no harm, and one of them may be the thread that is stuck. */
#define IDLERS_THAT_DROWN 5

/*
 * Drops the view's idlers if there are at least `least`, and other threads remain. Returns how many
 * it dropped. They are judged over the whole capture, since in a short range any thread may sleep.
 */
size_t idlers_leave_out(struct view *view, size_t least);
