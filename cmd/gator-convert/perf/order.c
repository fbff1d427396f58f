#include "gator-convert/perf/order.h"

#include "util/heap.h"
#include "util/slice.h"

void order_free(struct order *order)
{
	vec_free(&order->runs);
	vec_free(&order->heap);
}

void order_add(struct order *order, struct slice record, const struct stamped *stamped)
{
	uint64_t time = stamped->stamp.time;
	size_t count = order->runs.count;

	/*
	 * The kernel tells of a loss as it writes the next record, which it has stamped already.
	 * Were that one sorted before the loss, the gap would seem to begin with it.
	 */
	if (order->was_loss && stamped->stamp.cpu == order->core && time)
		time = MAX(time, order->latest);
	order->was_loss = stamped->record->type == PERF_RECORD_LOST;
	order->core = stamped->stamp.cpu;
	if (count && time >= order->latest) {
		struct slice *last = &order->runs.items[count - 1].rest;

		*last = slice_between(last->data, slice_end(record));
	} else {
		vec_push(&order->runs,
			 (struct run){ .rest = record, .next = *stamped, .number = count });
	}
	order->latest = time;
}

static int compare_runs(const void *first, const void *second)
{
	const struct run *a = first, *b = second;

	if (a->next.stamp.time != b->next.stamp.time)
		return COMPARE(a->next.stamp.time, b->next.stamp.time);
	return COMPARE(a->number, b->number);
}

static bool comes_before(const void *a, const void *b)
{
	return compare_runs(a, b) < 0;
}

/* A run joins the heap only when its turn has come, which keeps the heap to about one a core. */
static void begin_next_run(struct order *order)
{
	if (!order->begun)
		vec_sort(&order->runs, compare_runs);
	if (order->begun == order->runs.count)
		return;
	struct run *run = &order->runs.items[order->begun];

	if (order->heap.count && !comes_before(run, order->heap.items[0]))
		return;

	/* It comes before all the others, so it goes all the way to the top. */
	size_t place = vec_push(&order->heap, run) - order->heap.items;

	for (; place; place = (place - 1) / 2)
		order->heap.items[place] = order->heap.items[(place - 1) / 2];
	order->heap.items[0] = run;
	order->begun++;
}

/* Passes over what was not added. Returns false at the run's end. */
static bool stamp_next(struct order *order, const struct recording *recording, struct run *run)
{
	struct framed record;

	for (struct slice rest = run->rest; framed_take(&rest, &record); run->rest = rest)
		if (record.header.type < RECORD_FIRST_OF_TOOL &&
		    recording_stamp(recording, framed_aligned(&record, &order->room), &run->next))
			return true;
	return false;
}

bool order_next(struct order *order, const struct recording *recording, struct stamped *next)
{
	struct framed record;

	begin_next_run(order);
	if (!order->heap.count)
		return false;
	struct run *run = order->heap.items[0];

	if (!framed_take(&run->rest, &record))
		return false;
	*next = run->next;
	if (stamp_next(order, recording, run))
		run->next.stamp.time = MAX(run->next.stamp.time, next->stamp.time);
	else
		order->heap.items[0] = order->heap.items[--order->heap.count];
	heap_sift(order->heap.items, order->heap.count, 0, comes_before);
	next->record = framed_aligned(&record, &order->room);
	return true;
}
