/* The page's lanes keep their totals and means, however often they have to be coarsened. */
#include "story.h"

#include "gator-dump/bytes.h"
#include "gator-dump/html/lanes.h"

enum { STEPS = 10000, LIMIT = 2000 };

/* As lanes.c packs them. */
enum { FORM_TIME, FORM_AMOUNTS, FORM_LEVELS, FORM_MEANS, MEAN_SCALE = 1024 };

/* In every 10 ms, a thread runs for 3, a counter grows by 7, and a level is 0 and then 5. */
static void begin_story(struct story *story)
{
	story_begin(story, 1, 10 * MS * STEPS);
	for (int64_t step = 0; step < STEPS; step++) {
		add_switch(story, step * 10 * MS, 0, 1, WAIT_OTHER);
		add_switch(story, step * 10 * MS + 3 * MS, 0, IDLE_TID, WAIT_OTHER);
	}
	add_counter(story, "amount", CLASS_DELTA);
	for (int64_t step = 1; step <= STEPS; step++)
		add_reading(story, step * 10 * MS, 0, 7);
	add_counter(story, "level", CLASS_ABSOLUTE);
	for (int64_t step = 0; step < STEPS; step++) {
		add_reading(story, step * 10 * MS, 0, 0);
		add_reading(story, step * 10 * MS + 8 * MS, 0, 5);
	}
}

/* Adds a lane to its source's sum: of its amounts, or of its level over seconds. */
static void add_up_lane(const char **at, double *sums)
{
	uint64_t source = bytes_take_varint(at);

	bytes_take_signed(at);
	bytes_take_signed(at);

	uint64_t form = bytes_take_varint(at);

	for (uint64_t count = bytes_take_varint(at); count; count--) {
		bytes_take_varint(at);

		double length = (double)bytes_take_varint(at);
		double value = form == FORM_TIME ? length : (double)bytes_take_signed(at);

		if (form == FORM_LEVELS || form == FORM_MEANS)
			value *= length / NS_PER_SEC / (form == FORM_MEANS ? MEAN_SCALE : 1);
		sums[source] += value;
	}
}

typedef struct observer lanes_begin(struct lanes *, const struct view *, int64_t, size_t);

static void add_up_lanes(struct view *view, lanes_begin *begin, size_t limit, bool is_coarse,
			 double *sums)
{
	struct buffer packed = { 0 };
	struct lanes lanes;

	replay_for(view, begin(&lanes, view, MS, limit));
	CHECK(lanes.size <= limit && (lanes.quantum > 0) == is_coarse);
	lanes_pack(&lanes, &packed);

	const char *at = packed.data;

	for (uint64_t count = bytes_take_varint(&at); count; count--)
		add_up_lane(&at, sums);
	CHECK(at == packed.data + packed.size);
	buffer_free(&packed);
	lanes_free(&lanes);
}

static void check_lanes(struct story *story, size_t limit, bool are_counters_coarse)
{
	struct view *view = story_view(story, 0, INT64_MAX);
	double sums[COUNTER_SOURCE(2)] = { 0 };

	add_up_lanes(view, lanes_schedule_observer, limit, true, sums);
	add_up_lanes(view, lanes_counter_observer, limit, are_counters_coarse, sums);
	CHECK(sums[ACTIVITY_USER] == 3.0 * MS * STEPS && sums[ACTIVITY_IDLE] == 7.0 * MS * STEPS);
	CHECK(sums[STATE_SOURCE(SPAN_SLEEPING)] == 7.0 * MS * STEPS);
	CHECK(sums[COUNTER_SOURCE(0)] == 7 * STEPS);

	/* Each coarsening rounds a mean to one part in MEAN_SCALE. */
	CHECK(fabs(sums[COUNTER_SOURCE(1)] - 5 * 0.002 * STEPS) < 0.2);
}

int main(void)
{
	struct story story;

	begin_story(&story);
	check_lanes(&story, MIB, false);
	check_lanes(&story, LIMIT, true);
	story_end(&story);
	return check_status();
}
