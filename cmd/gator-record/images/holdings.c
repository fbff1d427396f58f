#include "gator-record/images/holdings.h"

#include "gator-record/perf/session.h"

#define SWEEP_NS (2 * NS_PER_SEC)

void holdings_free(struct holdings *holdings)
{
	vec_foreach(held, &holdings->by_image)
		if (held->is_held)
			jit_map_release(&held->jit_map);
	vec_free(&holdings->by_image);
}

void holdings_use(struct holdings *holdings, uint32_t image, int32_t tid, int64_t time)
{
	struct recorder *recorder = holdings->recorder;
	struct held_image *held = vec_at(&holdings->by_image, image);

	held->last_used = MAX(held->last_used, time);
	if (held->is_held)
		return;
	const char *path = intern_get(&recorder->images, image);

	held->is_held = true;
	held->jit_map = (struct jit_map){ .directory = -1 };
	if (image_is_jit_map(path))
		held->jit_map = jit_map_find(path);
	else
		mapped_files_open(recorder->files, image, tid);
}

int holdings_open_jit_map(const struct holdings *holdings, uint32_t image)
{
	return jit_map_open(&holdings->by_image.items[image].jit_map);
}

static void note_mapped(struct holdings *holdings, int64_t now)
{
	idmap_foreach(slot, &tracker_tasks(holdings->recorder->perf->tracker)->processes) {
		const struct maps *maps = &((const struct task_process *)slot->pointer)->maps;

		for (const struct mapping *at = NULL; (at = maps_next(maps, at));)
			vec_at(&holdings->by_image, at->image)->last_used = now;
	}
}

static void release(struct holdings *holdings, uint32_t image)
{
	struct held_image *held = &holdings->by_image.items[image];

	mapped_files_release(holdings->recorder->files, image);
	unwinder_forget(holdings->recorder->perf->unwinder, image);
	if (held->is_held)
		jit_map_release(&held->jit_map);
	held->is_held = false;
}

/* A mapping may have lasted until just before the sweep that first misses it. */
void holdings_sweep(struct holdings *holdings, int64_t now, int64_t needed_from)
{
	VEC(uint32_t) unused = { 0 };

	if (now - holdings->swept_at < SWEEP_NS)
		return;
	note_mapped(holdings, now);
	idmap_foreach(slot, mapped_files_in_use(holdings->recorder->files)) {
		const struct held_image *held = vec_at(&holdings->by_image, slot->key);

		if (held->last_used < (held->is_held ? needed_from - SWEEP_NS : now))
			vec_push(&unused, (uint32_t)slot->key);
	}
	vec_foreach(image, &unused)
		release(holdings, *image);
	holdings->swept_at = now;
	vec_free(&unused);
}
