#include "capture/losses.h"

void losses_add(struct losses *losses, const struct event *loss)
{
	struct core_losses *core = vec_at(&losses->cores, MAX(loss->core, 0));

	core->lost += loss->loss.lost;
	core->throttled += loss->loss.throttled;
}

struct core_losses losses_total(const struct losses *losses)
{
	struct core_losses total = { 0 };

	vec_foreach(core, &losses->cores) {
		total.lost += core->lost;
		total.throttled += core->throttled;
	}
	return total;
}

void losses_free(struct losses *losses)
{
	vec_free(&losses->cores);
	vec_free(&losses->cuts);
}
