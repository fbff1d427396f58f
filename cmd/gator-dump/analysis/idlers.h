/*
 * An idler is a thread with nothing to do, such as a pool's spare worker or most daemons. Each
 * waits for as long as the capture lasts, so a crowd of them hides every wait that matters. They
 * are judged over the whole capture, since in a short range any thread may sleep. gator-waits(7)
 * states the rule. The set borrows the view.
 */
#pragma once

#include "gator-dump/analysis/observer.h"
#include "gator-dump/analysis/places.h"
#include "gator-dump/analysis/view.h"

struct idlers {
	const struct view *view;
	VEC(struct liveliness) threads; /* by index */
	struct places places;
};

/* Returns whether any could be left out. If not, there is no need to observe. */
bool idlers_init(struct idlers *idlers, const struct view *view);

/* Takes what the `whole_span` of an observer that needs waits is told. */
void idlers_observe(struct idlers *idlers, const struct span *span, enum span_state state);

/*
 * Leaves out the view's idlers if they are many, and other threads remain. Returns how many it left
 * out.
 */
size_t idlers_choose(struct idlers *idlers);
bool idlers_leave_out(const struct idlers *idlers, const struct thread *thread);

void idlers_free(struct idlers *idlers);
