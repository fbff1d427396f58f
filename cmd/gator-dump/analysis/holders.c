#include "gator-dump/analysis/holders.h"

struct turn {
	int64_t start;
	const struct thread *thread;
};

/* A ring, once it is full. */
struct turn_list {
	VEC(struct turn) turns;
	size_t taken;
};

void holders_note(struct holders *holders, int32_t core, int64_t time, const struct thread *thread)
{
	struct turn_list *list = vec_at(&holders->cores, core);

	*vec_at(&list->turns, list->taken++ % TURNS_KEPT) =
		(struct turn){ .start = time, .thread = thread };
}

/* Counting back from 0, the latest. NULL beyond those that are kept. */
static const struct turn *turn_before(const struct holders *holders, int32_t core, size_t age)
{
	const struct turn_list *list =
		(size_t)core < holders->cores.count ? &holders->cores.items[core] : NULL;

	return list && age < list->turns.count
		       ? &list->turns.items[(list->taken - 1 - age) % TURNS_KEPT]
		       : NULL;
}

const struct thread *holders_latest(const struct holders *holders, int32_t core)
{
	const struct turn *turn = turn_before(holders, core, 0);

	return turn ? turn->thread : NULL;
}

struct holding holders_find(const struct holders *holders, int32_t core, int64_t from, int64_t to)
{
	struct idmap places = { 0 }; /* by thread: a place in the next */
	VEC(int64_t) totals = { 0 };
	struct holding longest = { 0 };
	const struct turn *turn;

	for (size_t age = 0; to > from && (turn = turn_before(holders, core, age)); age++) {
		int64_t length = to - MAX(turn->start, from);

		to = MIN(to, turn->start);
		if (length <= 0 || !turn->thread)
			continue;
		size_t place = idmap_number(&places, (uintptr_t)turn->thread);
		int64_t total = *vec_at(&totals, place) += length;

		if (total > longest.ns)
			longest = (struct holding){ .thread = turn->thread, .ns = total };
	}
	idmap_free(&places);
	vec_free(&totals);
	return longest;
}

void holders_free(struct holders *holders)
{
	vec_foreach(list, &holders->cores)
		vec_free(&list->turns);
	vec_free(&holders->cores);
}
