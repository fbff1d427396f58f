/*
 * An idler is a thread with nothing to do, such as a pool's spare worker or most daemons. Each
 * waits for as long as the capture lasts, so a crowd of them hides every wait that matters. They
 * are judged over the whole capture, since in a short range any thread may sleep. A zeroed set has
 * seen nothing.
 */
#pragma once

#include "gator-dump/analysis/observer.h"
#include "gator-dump/analysis/view.h"

/* A few do no harm, and one of them may be the thread that is stuck. */
#define IDLERS_THAT_DROWN 5

struct idlers {
	VEC(struct liveliness) threads; /* by index */
};

/* Takes what an observer's `whole_span` is told. */
void idlers_observe(struct idlers *idlers, const struct span *span, enum span_state state);

/*
 * Leaves out the view's idlers if there are at least `least`, other threads remain, and the view
 * does not keep them. Returns how many it left out.
 */
size_t idlers_choose(struct idlers *idlers, const struct view *view, size_t least);
bool idlers_leave_out(const struct idlers *idlers, const struct thread *thread);

void idlers_free(struct idlers *idlers);
