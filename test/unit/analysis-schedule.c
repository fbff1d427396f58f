/* Switches and samples through the replay, into spans and each thread's times. */
#include "story.h"

#include "gator-dump/analysis/usage.h"

#define END INT64_MAX

enum { SENSOR = 101, RADIO = 102 };

/*
 * ms        0    10    13    20    25    30    40
 * core 0    sensor|radio|sensor    |idle
 * core 1                     |radio      |idle
 *
 * sensor is preempted at 10, radio blocks for I/O at 13, and sensor is preempted for good at 25.
 */
static void begin_story(struct story *story)
{
	story_begin(story, 2, 40 * MS);
	add_thread_event(story, 0, SENSOR, THREAD_EXISTED, "sensor");
	add_thread_event(story, 0, RADIO, THREAD_EXISTED, "radio");
	add_switch(story, 0, 0, SENSOR, WAIT_OTHER);
	add_switch(story, 10 * MS, 0, RADIO, WAIT_PREEMPTED);
	add_switch(story, 13 * MS, 0, SENSOR, WAIT_IO);
	add_switch(story, 20 * MS, 1, RADIO, WAIT_OTHER);
	add_switch(story, 25 * MS, 0, IDLE_TID, WAIT_PREEMPTED);
	add_switch(story, 30 * MS, 1, IDLE_TID, WAIT_OTHER);
}

/* Each row reads "name running/runnable/io", in milliseconds, and unknown is "?". */
static void check_usage(struct story *story, int64_t from, int64_t to, const char *wanted)
{
	struct view *view = story_view(story, from, to);
	struct buffer got = { 0 };
	struct usage usage;

	replay_for(view, usage_observer(&usage, view));
	vec_foreach(row, &usage.threads) {
		buffer_join(&got, ", ", row->thread->name);
		for (const int64_t *time = row->time; time <= &row->time[SPAN_IO]; time++) {
			buffer_add_text(&got, time == row->time ? " " : "/");
			buffer_printf(&got, *time < 0 ? "?" : "%" PRId64, *time / MS);
		}
	}
	CHECK_TEXT(buffer_text(&got), wanted);
	buffer_free(&got);
	usage_free(&usage);
}

static void times_by_thread(void)
{
	struct story story;

	begin_story(&story);
	check_usage(&story, 0, END, "idle 25/?/?, sensor 22/18/0, radio 13/0/7");
	check_usage(&story, 11 * MS, 21 * MS, "sensor 8/2/0, radio 3/0/7");
	check_usage(&story, 35 * MS, END, "idle 10/?/?, sensor 0/5/0");

	vec_push(&story.filter.tids, RADIO);
	check_usage(&story, 0, END, "radio 13/0/7");
	story.filter.has_cores = true;
	cpu_set_add(&story.filter.cores, 1);
	check_usage(&story, 0, END, "radio 10/0/0");
	story_end(&story);
}

static void what_was_not_observed_is_unknown(void)
{
	struct story story;

	begin_story(&story);
	story.capture.facts.scope = SCOPE_COMMAND;
	story.capture.facts.no_io_waits = true;
	check_usage(&story, 0, END, "sensor 22/18/?, radio 13/0/?");
	story.capture.facts.no_switches = true;
	check_usage(&story, 0, END, "sensor ?/?/?, radio ?/?/?");
	story_end(&story);
}

static void an_exit_ends_a_wait_and_frees_the_tid(void)
{
	struct story story;

	begin_story(&story);
	add_thread_event(&story, 32 * MS, SENSOR, THREAD_EXITED, NULL);
	add_thread_event(&story, 35 * MS, SENSOR, THREAD_LINKED, NULL);
	add_thread_event(&story, 35 * MS, SENSOR, THREAD_NAMED, "heir");
	add_switch(&story, 36 * MS, 0, SENSOR, WAIT_OTHER);
	check_usage(&story, 0, END, "sensor 22/10/0, idle 21/?/?, radio 13/0/7, heir 4/0/0");
	story_end(&story);
}

static void a_run_that_never_ends_stops_where_another_thread_is_sampled(void)
{
	const struct location user = { .image = IMAGE_UNKNOWN };
	struct story story;

	story_begin(&story, 1, 40 * MS);
	add_switch(&story, 0, 0, 1, WAIT_OTHER);
	add_sample(&story, 15 * MS, 2, &user, 1);
	check_usage(&story, 0, END, "1 15/0/0, 2 0/0/0");
	story_end(&story);
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	static const char *const modes[] = { "user", "system", "idle" };

	buffer_printf(self, "%s %" PRId64 "-%" PRId64 ";", modes[mode], span->start / MS,
		      span->end / MS);
}

/* Fed by hand, as a growing capture would be. */
static void check_activity(struct story *story, int64_t from, int64_t to, const char *wanted)
{
	struct buffer got = { 0 };
	const struct observer observer = { .self = &got, .activity = on_activity };
	struct replay replay;

	replay_begin(&replay, story_view(story, from, to),
		     (struct observers){ .items = &observer, .count = 1 });
	CHECK(replay.query.wanted & EARLIER_SAMPLES);
	CHECK(!(replay.query.wanted & (WHOLE_STACKS | EVENT_BIT(EVENT_COUNTER))));
	vec_foreach(event, &story->events)
		replay_feed(&replay, event);
	replay_end(&replay);
	CHECK_TEXT(buffer_text(&got), wanted);
	buffer_free(&got);
}

static void samples_say_which_side_of_the_kernel(void)
{
	const struct location user = { .image = IMAGE_UNKNOWN }, kernel = { .image = IMAGE_KERNEL };
	struct story story;

	story_begin(&story, 1, 40 * MS);
	add_switch(&story, 0, 0, SENSOR, WAIT_OTHER);
	add_sample(&story, 5 * MS, SENSOR, &user, 1);
	add_sample(&story, 15 * MS, SENSOR, &kernel, 1);
	add_switch(&story, 20 * MS, 0, IDLE_TID, WAIT_OTHER);
	add_switch(&story, 30 * MS, 0, SENSOR, WAIT_OTHER);
	check_activity(&story, 0, END,
		       "user 0-5;system 5-15;system 15-20;idle 20-30;system 30-40;");
	check_activity(&story, 3 * MS, 8 * MS, "user 3-5;system 5-8;");
	check_activity(&story, 35 * MS, END, "system 35-40;");
	story_end(&story);
}

int main(void)
{
	times_by_thread();
	what_was_not_observed_is_unknown();
	an_exit_ends_a_wait_and_frees_the_tid();
	a_run_that_never_ends_stops_where_another_thread_is_sampled();
	samples_say_which_side_of_the_kernel();
	return check_status();
}
