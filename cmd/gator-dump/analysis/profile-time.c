/* Profiles whose weights are nanoseconds off the cores, or of the threads' whole lives. */
#include "gator-dump/analysis/idlers.h"
#include "gator-dump/analysis/profile.h"
#include "gator-dump/symbols/notes.h"

#include <math.h>

struct thread_time {
	int64_t running, samples;
	int64_t samples_paid, running_paid;
};

/* The profile stays empty until the end, which shows what a sample weighs and who is an idler. */
struct time_weights {
	struct view *view;
	struct profile samples, waits[SPAN_STATES];
	struct idlers idlers;
	VEC(struct thread_time) threads; /* by index */
};

static uint32_t add_note(struct view *view, enum note note, uint32_t callers)
{
	struct location location = note_location(note);

	return stacks_add(&view->stacks, &location, 1, callers);
}

uint32_t stack_of_time(struct view *view, const struct wait *wait, enum span_state state)
{
	if (state == SPAN_RUNNING)
		return add_note(view, NOTE_NOT_SAMPLED, EMPTY_STACK);
	if (state == SPAN_UNKNOWN)
		return EMPTY_STACK;
	if (wait->stack != EMPTY_STACK)
		return wait->stack;
	if (wait->is_first)
		return add_note(view, wait->start ? NOTE_NEW_THREAD : NOTE_EARLIER_WAIT,
				EMPTY_STACK);
	return add_note(view,
			wait->end - wait->start < view->facts->min_wait_ns ? NOTE_SHORT_WAIT
									   : NOTE_NO_STACK,
			EMPTY_STACK);
}

uint32_t stack_with_state(struct view *view, uint32_t stack, enum span_state state)
{
	return add_note(view, (enum note)state, stack);
}

static void count_span(void *self, const struct span *span, enum span_state state)
{
	struct profile *profile = self;
	struct time_weights *times = profile->times;
	int64_t length = span->end - span->start;

	if (thread_is_idle(span->thread) || (profile->measure->time != TIME_WALL &&
					     (state == SPAN_RUNNING || state == SPAN_UNKNOWN)))
		return;
	if (state == SPAN_RUNNING) {
		vec_at(&times->threads, span->thread->index)->running += length;
		return;
	}
	profile_add(&times->waits[state], span->thread,
		    stack_of_time(times->view, span->wait, state), length);
}

static void count_sample(void *self, const struct sample *sample)
{
	struct profile *profile = self;

	if (thread_is_idle(sample->thread))
		return;
	profile_add(&profile->times->samples, sample->thread, sample->stack, 1);
	vec_at(&profile->times->threads, sample->thread->index)->samples++;
}

static void observe_idlers(void *self, const struct span *span, enum span_state state)
{
	idlers_observe(&((struct profile *)self)->times->idlers, span, state);
}

static void add_unless_idle(struct profile *profile, const struct thread *thread, uint32_t stack,
			    int64_t ns)
{
	if (ns && !idlers_leave_out(&profile->times->idlers, thread))
		profile_add(profile, thread, stack, ns);
}

/* The switches say how long a thread ran, and its samples only how that time is shared out. */
static void share_out_running_time(struct profile *profile)
{
	struct time_weights *times = profile->times;
	struct view *view = times->view;

	for (size_t i = 0; i < profile_tally_count(&times->samples); i++) {
		struct tally tally = profile_tally(&times->samples, i);
		struct thread_time *time = vec_at(&times->threads, tally.thread->index);

		time->samples_paid += tally.weight;

		double share = (double)time->samples_paid / (double)time->samples;
		int64_t due = llround((double)time->running * share) - time->running_paid;

		add_unless_idle(profile, tally.thread, tally.stack, due);
		time->running_paid += due;
	}
	vec_foreach(time, &times->threads)
		if (time->running && !time->samples)
			profile_add(&times->waits[SPAN_RUNNING],
				    view->threads.all.items[time - times->threads.items],
				    stack_of_time(view, NULL, SPAN_RUNNING), time->running);
}

static void finish(void *self)
{
	struct profile *profile = self;
	struct time_weights *times = profile->times;

	times->view->idlers_left_out = idlers_choose(&times->idlers);
	share_out_running_time(profile);
	for (enum span_state state = 0; state < SPAN_STATES; state++) {
		struct profile *waits = &times->waits[state];

		for (size_t i = 0; i < profile_tally_count(waits); i++) {
			struct tally tally = profile_tally(waits, i);

			add_unless_idle(profile, tally.thread,
					stack_with_state(times->view, tally.stack, state),
					tally.weight);
		}
		profile_free(waits);
	}
	profile_free(&times->samples);
	idlers_free(&times->idlers);
	vec_free(&times->threads);
	free(times);
	profile->times = NULL;
}

struct observer profile_time_observer(struct profile *profile, struct view *view)
{
	/* Samples that a counter triggered do not stand for time. */
	bool uses_samples = profile->measure->time == TIME_WALL && view->facts->sample_rate;

	profile->times = xzalloc(1, sizeof(*profile->times));
	profile->times->view = view;
	profile->times->samples.view = view;
	array_foreach(waits, profile->times->waits)
		waits->view = view;

	bool may_drown = idlers_init(&profile->times->idlers, view);

	return (struct observer){ .self = profile,
				  .needs_stacks = true,
				  .needs_waits = true,
				  .sample = uses_samples ? count_sample : NULL,
				  .span = count_span,
				  .whole_span = may_drown ? observe_idlers : NULL,
				  .end = finish };
}
