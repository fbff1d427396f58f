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

uint64_t loss_before(const struct event *loss, int64_t time)
{
	if (time <= loss->time)
		return 0;
	if (time - loss->time >= loss->loss.length)
		return loss->loss.lost;
	return (uint64_t)((double)loss->loss.lost * (double)(time - loss->time) /
			  (double)loss->loss.length);
}

static void add_gap(struct range_losses *range, int64_t start, int64_t end)
{
	if (start >= end)
		return;
	range->unknown_ns = add_saturating(range->unknown_ns, end - start);
	range->from = range->gaps++ ? range->from : start;
	range->to = end;
}

struct range_losses losses_in_range(const struct losses *losses, int32_t core, int64_t from,
				    int64_t to)
{
	struct core_losses untimed = losses->cores.items[core];
	struct range_losses range = { 0 };

	vec_foreach(loss, &losses->timed) {
		if (loss->core != core)
			continue;
		untimed.lost -= MIN(untimed.lost, loss->loss.lost);
		untimed.throttled -= MIN(untimed.throttled, loss->loss.throttled);
		range.lost += loss_before(loss, to) - loss_before(loss, from);
		if (loss->time >= from && loss->time < to)
			range.throttled += loss->loss.throttled;
		add_gap(&range, MAX(loss->time, from), MIN(loss->time + loss->loss.length, to));
	}
	range.lost += untimed.lost;
	range.throttled += untimed.throttled;
	return range;
}

void losses_free(struct losses *losses)
{
	vec_free(&losses->timed);
	vec_free(&losses->cores);
	vec_free(&losses->cuts);
}
