#include "apc/perf-increases.h"

/* One event on one core. */
struct track {
	bool has_begun;
	size_t gaps;          /* that the core had had by its last reading */
	int64_t unchanged_at; /* when it was last read and not passed on, or 0 */
};

void increases_free(struct increases *increases)
{
	vec_free(&increases->tracks);
	vec_free(&increases->counts);
	idmap_free(&increases->track_by_event);
	idmap_free(&increases->count_by_owner);
	idmap_free(&increases->owner_by_stream);
	idmap_free(&increases->owner_by_tid);
	vec_free(&increases->gaps);
}

/*
 * A stream is one thread's copy of one event. The timer and the switches are two streams that read
 * the same counts, so the tid joins them. A stream keeps its owner when exec changes the tid.
 */
uint32_t increases_owner(struct increases *increases, int32_t tid, uint64_t stream_id)
{
	const struct idmap_slot *stream = idmap_find(&increases->owner_by_stream, stream_id);
	struct idmap_slot *thread = idmap_put(&increases->owner_by_tid, (uint32_t)tid);

	if (stream)
		thread->index = stream->index;
	else if (thread->index == NO_OWNER)
		thread->index = ++increases->owners;
	if (stream_id)
		idmap_put(&increases->owner_by_stream, stream_id)->index = thread->index;
	return thread->index;
}

void increases_note_fork(struct increases *increases, int32_t tid)
{
	idmap_remove(&increases->owner_by_tid, (uint32_t)tid);
}

void increases_note_gap(struct increases *increases, int32_t core)
{
	++*vec_at(&increases->gaps, core);
}

/*
 * Most readings add nothing, and are not passed on. The last of those is, before one that does,
 * so that the increase is not taken to have built up over the whole of the quiet time.
 */
static void pass_on(const struct delivery *delivery, struct track *track,
		    const struct message *increase)
{
	if (track->has_begun && !increase->value) {
		track->unchanged_at = increase->time;
		return;
	}
	if (track->unchanged_at) {
		struct message quiet = *increase;

		quiet.time = track->unchanged_at;
		quiet.value = 0;
		deliver_counter(delivery, &quiet);
	}
	deliver_counter(delivery, increase);
	track->has_begun = true;
	track->unchanged_at = 0;
}

void increases_feed(struct increases *increases, struct message reading, uint64_t id,
		    uint32_t owner)
{
	size_t place = idmap_number(&increases->track_by_event, id * CORES_MAX + reading.core);
	size_t count_place = idmap_number(&increases->count_by_owner, id_pair(place, owner));
	struct track *track = vec_at(&increases->tracks, place);
	uint64_t *last = vec_at(&increases->counts, count_place);
	uint64_t count = (uint64_t)reading.value;
	size_t gaps = *vec_at(&increases->gaps, reading.core);

	/* Nobody knows whose a core's increase over a gap is. */
	if (owner == NO_OWNER && track->gaps != gaps)
		*last = count;

	/* Only a new thread, whose creation was lost, can have counted less. */
	if (owner != NO_OWNER && count < *last)
		*last = 0;
	reading.value = (int64_t)(count - *last);
	*last = count;
	track->gaps = gaps;
	pass_on(increases->delivery, track, &reading);
}
