#include "gator-dump/html/lives.h"

#include "gator-dump/analysis/stalls.h"
#include "gator-dump/bytes.h"
#include "gator-dump/html/lanes.h"

/* The number of the kind that fills the time in which a life has nothing to tell. */
#define NO_KIND 0

/* It is interned, so it has no padding. */
struct kind {
	uint32_t life;
	uint32_t source; /* as a lane's; a run that took no time has no mode */
	int32_t core;
	uint16_t is_switch; /* a run is split where its mode changes, and this is its first part */
	uint16_t is_cut;    /* a wait went on for longer */
	uint32_t stack, waker;
};

struct part {
	struct kind kind;
	int64_t start, end;
};

struct timed_kind {
	struct kind kind;
	int64_t ns;
};

struct life {
	const struct thread *thread;
	uint32_t index;
	VEC(struct timed_kind) kinds;

	bool has_open, has_arrival;
	struct part open;    /* the latest, which may still grow */
	struct part arrival; /* a switch to the thread, of whose run nothing has been told yet */

	/* Apart, they compress better. */
	struct buffer numbers, lengths;
	int64_t packed_until;
	size_t count;
};

static enum span_state state_of(const struct kind *kind)
{
	return kind->source < STATE_SOURCE(0) ? SPAN_RUNNING : kind->source - STATE_SOURCE(0);
}

static void pack_span(struct lives *lives, struct life *life, uint32_t number, int64_t end)
{
	bytes_add_varint(&life->numbers, number);
	bytes_add_varint(&life->lengths, end - life->packed_until);
	life->packed_until = end;
	life->count++;
	lives->spans++;
}

static void pack_open(struct lives *lives, struct life *life)
{
	const struct part *open = &life->open;

	if (!life->has_open)
		return;
	uint32_t *number = vec_at(&lives->numbers,
				  intern_bytes(&lives->kinds, &open->kind, sizeof(open->kind)));

	if (*number == NO_KIND) {
		vec_push(&life->kinds, (struct timed_kind){ .kind = open->kind });
		*number = life->kinds.count;
	}
	vec_at(&life->kinds, *number - 1)->ns += open->end - open->start;
	if (open->start > life->packed_until)
		pack_span(lives, life, NO_KIND, open->start);
	pack_span(lives, life, *number, open->end);
	life->has_open = false;
}

static bool goes_on_running(const struct part *open, const struct part *next)
{
	return state_of(&next->kind) == SPAN_RUNNING && !next->kind.is_switch &&
	       next->start == open->end && next->kind.source == open->kind.source &&
	       next->kind.core == open->kind.core;
}

static void append(struct lives *lives, struct life *life, struct part next)
{
	if (life->has_open && goes_on_running(&life->open, &next)) {
		life->open.end = next.end;
		return;
	}
	pack_open(lives, life);
	life->open = next;
	life->open.kind.life = life->index;
	life->has_open = true;
}

/* A switch that no run follows was to a run that took no time. */
static void append_arrival(struct lives *lives, struct life *life)
{
	if (life->has_arrival && life->arrival.start >= life->open.end)
		append(lives, life, life->arrival);
	life->has_arrival = false;
}

/* The first of the thread's lives that has reached no further than the part's start. */
static struct life *life_for(struct lives *lives, const struct thread *thread,
			     const struct part *part)
{
	uint64_t key = id_pair(thread->index, thread_is_idle(thread) ? part->kind.core : 0);
	struct life *life = idmap_get(&lives->by_key, key);

	while (life && life->open.end > part->start)
		life = idmap_get(&lives->by_key, ++key);
	if (life)
		return life;
	life = xzalloc(1, sizeof(*life));
	*life = (struct life){ .thread = thread, .index = lives->all.count };
	vec_push(&lives->all, life);
	idmap_put(&lives->by_key, key)->pointer = life;
	return life;
}

static void add_part(struct lives *lives, const struct thread *thread, struct part part)
{
	if (!lives_are_whole(lives))
		return;
	struct life *life = life_for(lives, thread, &part);
	const struct part *arrival = &life->arrival;

	if (life->has_arrival && state_of(&part.kind) == SPAN_RUNNING &&
	    part.start == arrival->start && part.kind.core == arrival->kind.core) {
		part.kind.is_switch = true;
		life->has_arrival = false;
	} else if (part.start >= arrival->start) {
		append_arrival(lives, life);
	}
	append(lives, life, part);
}

static void on_switch(void *self, const struct thread *incoming, const struct event *event)
{
	struct lives *lives = self;
	struct part arrival = { .kind = { .source = STATE_SOURCE(SPAN_RUNNING),
					  .core = event->core,
					  .is_switch = true },
				.start = event->time,
				.end = event->time };

	if (!lives_are_whole(lives) ||
	    (thread_is_idle(incoming) && !facts_cover_all_threads(lives->view->facts)))
		return;
	struct life *life = life_for(lives, incoming, &arrival);

	append_arrival(lives, life);
	life->arrival = arrival;
	life->has_arrival = true;
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	add_part(self, span->thread,
		 (struct part){ .kind = { .source = mode, .core = span->core },
				.start = span->start,
				.end = span->end });
}

static void on_span(void *self, const struct span *span, enum span_state state)
{
	struct lives *lives = self;
	const struct wait *wait = span->wait;

	if (state == SPAN_RUNNING)
		return;
	struct kind kind = { .source = STATE_SOURCE(state),
			     .core = span->core,
			     .is_cut = wait_goes_beyond(wait, state, span->start, span->end) };

	if (facts_explain_waits(lives->view->facts))
		kind.stack = stack_of_time(lives->view, wait, state);
	if (wait->was_woken)
		kind.waker = wakers_number(lives->wakers, &wait->wakeup);
	add_part(lives, span->thread,
		 (struct part){ .kind = kind, .start = span->start, .end = span->end });
}

/* A thread that got its core at once has no span to show for it, but the median must know. */
static void on_woken(void *self, const struct wait *wait)
{
	struct span span = { .thread = wait->thread,
			     .core = wait->core,
			     .start = wait->end,
			     .end = wait->end,
			     .wait = wait };

	if (wait->has_ended && wait->end == wait->wakeup.time)
		on_span(self, &span, SPAN_RUNNABLE);
}

static void forget(struct lives *lives)
{
	vec_foreach(life, &lives->all) {
		vec_free(&(*life)->kinds);
		buffer_free(&(*life)->numbers);
		buffer_free(&(*life)->lengths);
		free(*life);
	}
	vec_free(&lives->all);
}

static void finish(void *self)
{
	struct lives *lives = self;

	vec_foreach(life, &lives->all) {
		append_arrival(lives, *life);
		pack_open(lives, *life);
	}
	if (!lives_are_whole(lives))
		forget(lives);
}

struct observer lives_observer(struct lives *lives, struct view *view, struct wakers *wakers,
			       size_t limit)
{
	*lives = (struct lives){ .view = view, .wakers = wakers, .limit = limit };
	return (struct observer){ .self = lives,
				  .needs_waits = true,
				  .switched = on_switch,
				  .span = on_span,
				  .woken = on_woken,
				  .activity = on_activity,
				  .end = finish };
}

void lives_free(struct lives *lives)
{
	forget(lives);
	idmap_free(&lives->by_key);
	intern_free(&lives->kinds);
	vec_free(&lives->numbers);
}

/* Returns the tally, or -1. */
static int64_t tally_time(struct view *view, struct profile *times, const struct thread *thread,
			  const struct timed_kind *timed)
{
	enum span_state state = state_of(&timed->kind);

	if (!facts_explain_waits(view->facts) || thread_is_idle(thread))
		return -1;
	uint32_t stack =
		state == SPAN_RUNNING ? stack_of_time(view, NULL, state) : timed->kind.stack;

	return profile_add(times, thread, stack_with_state(view, stack, state), timed->ns);
}

void lives_pack(struct lives *lives, struct profile *times, struct buffer *out)
{
	bytes_add_varint(out, lives->all.count);
	vec_foreach(entry, &lives->all) {
		const struct life *life = *entry;

		bytes_add_varint(out, life->thread->index);
		bytes_add_varint(out, life->kinds.count);
		vec_foreach(timed, &life->kinds) {
			bytes_add_varint(out, timed->kind.source);
			bytes_add_signed(out, timed->kind.core);
			bytes_add_varint(out, timed->kind.is_switch);
			bytes_add_varint(out, timed->kind.is_cut);
			bytes_add_varint(out, timed->kind.waker);
			bytes_add_signed(out, tally_time(lives->view, times, life->thread, timed));
		}
		bytes_add_varint(out, life->count);
		buffer_add(out, life->numbers.data, life->numbers.size);
		buffer_add(out, life->lengths.data, life->lengths.size);
	}
}
