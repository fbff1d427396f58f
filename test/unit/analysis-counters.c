/* Counter readings through the replay, into series, meters and polled running times. */
#include "story.h"

#include "gator-dump/analysis/meters.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"

#define END INT64_MAX

/* Of the story's first counter. All NAN if it has no data in the range. */
static struct series_summary summarise(struct story *story, int64_t from, int64_t to)
{
	struct view *view = story_view(story, from, to);
	struct series_summary summary = { .total = NAN, .low = NAN, .mean = NAN, .high = NAN };
	struct binning binning;

	replay_for(view,
		   binning_observer(&binning, view, (struct binning_options){ .width = 100 * MS }));
	if (binning.series.count)
		summary = series_summarise(&binning, binning.series.items[0]);
	binning_free(&binning);
	return summary;
}

static bool was_estimate(const struct story *story)
{
	return doubts_count(&story->view.doubts, DOUBT_ESTIMATE);
}

/* It grows by 10 every 100 ms, for a second. */
static void begin_steady(struct story *story, int64_t at_time_zero)
{
	story_begin(story, 1, 1000 * MS);
	add_counter(story, "steady", CLASS_DELTA);
	for (int64_t time = 0; time <= 1000 * MS; time += 100 * MS)
		add_reading(story, time, 0, time ? 10 : at_time_zero);
}

static void steady_counter(void)
{
	static const struct {
		int64_t from_ms, to_ms;
		double total;
		bool is_estimate;
	} cases[] = {
		{ .from_ms = 0, .to_ms = 1000, .total = 100 },
		{ .from_ms = 250, .to_ms = 450, .total = 20 },
		{ .from_ms = 300, .to_ms = 400, .total = 10 },
		{ .from_ms = 290, .to_ms = 310, .total = 2, .is_estimate = true },
		{ .from_ms = 320, .to_ms = 380, .total = 6, .is_estimate = true },
		{ .from_ms = 301, .to_ms = 304, .total = 0, .is_estimate = true },
		{ .from_ms = 990, .to_ms = 5000, .total = 1, .is_estimate = true },
	};
	struct story story;

	begin_steady(&story, 0);
	array_foreach(range, cases) {
		struct series_summary got =
			summarise(&story, range->from_ms * MS, range->to_ms * MS);

		CHECK(got.total == range->total);
		CHECK_NEAR(got.low, 100);
		CHECK_NEAR(got.mean, 100);
		CHECK_NEAR(got.high, 100);
		CHECK(was_estimate(&story) == range->is_estimate);
	}
	story_end(&story);
}

static void increment_at_time_zero(void)
{
	struct story story;

	begin_steady(&story, 10);
	CHECK(summarise(&story, 0, END).total == 110);
	CHECK_NEAR(summarise(&story, 0, END).mean, 110);

	story.capture.facts.no_first_period = true;
	CHECK(summarise(&story, 0, END).total == 110);
	CHECK_NEAR(summarise(&story, 0, END).mean, 100);
	CHECK_NEAR(summarise(&story, 0, 50 * MS).high, 100);
	CHECK(summarise(&story, 0, 50 * MS).total == 15);
	CHECK(summarise(&story, 50 * MS, END).total == 95);
	story_end(&story);
}

static void adjacent_ranges_add_up(uint64_t seed, enum counter_class class)
{
	int64_t time = 0, whole = 0;
	double sum = 0;
	struct story story;

	story_begin(&story, 1, 0);
	add_counter(&story, "random", class);
	story.capture.facts.no_first_period = seed % 2;
	for (int i = 0; i < 30; i++) {
		int64_t value = (int64_t)random_below(&seed, 1000) - 100;

		time += random_below(&seed, 4) * (int64_t)random_below(&seed, 20) * MS;
		add_reading(&story, time, 0, value);
		whole += value;
	}
	story.capture.facts.duration_ns = time;
	for (int64_t from = 0, to; from != END; from = to) {
		to = from + (1 + random_below(&seed, 40)) * MS;
		to = to > time ? END : to;

		double total = summarise(&story, from, to).total;

		CHECK(isnan(total) || total == floor(total));
		sum += isnan(total) ? 0 : total;
	}
	CHECK(sum == (double)whole);
	story_end(&story);
}

static void extreme_amounts(void)
{
	struct counter_span amount = { .start = 0, .end = INT64_MAX / 4, .value = INT64_MAX };

	CHECK(amount_share(&amount, 0, amount.end - 1).whole +
		      amount_share(&amount, amount.end - 1, END).whole ==
	      INT64_MAX);
	amount.value = INT64_MIN;
	CHECK(amount_share(&amount, 0, 7).whole + amount_share(&amount, 7, END).whole == INT64_MIN);
}

static void incidents(void)
{
	struct story story;

	story_begin(&story, 1, 1000 * MS);
	add_counter(&story, "faults", CLASS_INCIDENT);
	add_reading(&story, 300 * MS, 0, 7);
	add_reading(&story, 1000 * MS, 0, 2);
	CHECK(isnan(summarise(&story, 0, 300 * MS).total));
	CHECK(summarise(&story, 300 * MS, 301 * MS).total == 7 && !was_estimate(&story));
	CHECK(summarise(&story, 301 * MS, END).total == 2);
	CHECK_NEAR(summarise(&story, 0, END).mean, 9);
	CHECK_NEAR(summarise(&story, 0, END).high, 70);
	story_end(&story);
}

static void levels(void)
{
	struct story story;

	story_begin(&story, 1, 1000 * MS);
	add_counter(&story, "memory", CLASS_ABSOLUTE);
	add_reading(&story, 200 * MS, 0, 10);
	add_reading(&story, 400 * MS, 0, 50);
	add_reading(&story, 1000 * MS, 0, 99);

	struct series_summary whole = summarise(&story, 0, END);

	CHECK(whole.low == 10 && whole.high == 99 && isnan(whole.total));
	CHECK_NEAR(whole.mean, (10 * 200 + 50 * 600) / 800.0);
	CHECK_NEAR(summarise(&story, 300 * MS, 500 * MS).mean, 30);
	CHECK(summarise(&story, 400 * MS, 500 * MS).low == 50);
	CHECK(summarise(&story, 300 * MS, 400 * MS).high == 10);
	CHECK(isnan(summarise(&story, 0, 200 * MS).mean));
	story_end(&story);
}

static void bins(void)
{
	static const double wanted[] = { 7.5, 2.5 + 30, 45, 45 };
	struct story story;
	struct binning binning;

	story_begin(&story, 1, 400 * MS);
	add_counter(&story, "bytes", CLASS_DELTA);
	add_reading(&story, 200 * MS, 0, 20);
	add_reading(&story, 400 * MS, 0, 120);

	struct view *view = story_view(&story, 100 * MS, END);

	replay_for(view,
		   binning_observer(&binning, view, (struct binning_options){ .width = 75 * MS }));
	CHECK(binning.count == ARRAY_SIZE(wanted) && binning.series.count == 1);
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		CHECK_NEAR(series_value(&binning, binning.series.items[0], i), wanted[i]);
	binning_free(&binning);
	story_end(&story);
}

static void energy(void)
{
	struct story story;
	struct meters meters;

	story_begin(&story, 1, 1000 * MS);
	add_counter(&story, "package", CLASS_DELTA)->style.units = "J";
	add_reading(&story, 500 * MS, 0, 1);
	add_reading(&story, 1000 * MS, 0, 3);
	add_counter(&story, "probe", CLASS_ABSOLUTE)->style.units = "W";
	story.capture.facts.counters.items[1].known_until = 600 * MS;
	add_reading(&story, 0, 0, 4);
	add_reading(&story, 450 * MS, 0, 8);

	struct view *view = story_view(&story, 400 * MS, 700 * MS);

	replay_for(view, meters_observer(&meters, view));

	const struct meter *package = &meters.all.items[0], *probe = &meters.all.items[1];

	CHECK_NEAR(meter_sum(package), 2 * 0.1 + 6 * 0.2);
	CHECK(package->measured_ns == 300 * MS);
	CHECK_NEAR(package->peak, 6);
	CHECK_NEAR(meter_sum(probe), 4 * 0.05 + 8 * 0.15);
	CHECK_NEAR(meter_mean(probe), 7);
	meters_free(&meters);
	story_end(&story);
}

/* Both threads are read at each poll, so neither's time is squeezed in after the other's. */
static void polled_running_times(void)
{
	struct story story;
	struct usage usage;

	story_begin(&story, 1, 200 * MS);
	story.capture.facts.no_switches = true;
	add_counter(&story, COUNTER_THREAD_TIME, CLASS_DELTA)->has_threads = true;
	add_reading(&story, 100 * MS, 1, 60 * MS);
	add_reading(&story, 100 * MS, 2, 20 * MS);
	add_reading(&story, 200 * MS, 2, 100 * MS);

	struct view *view = story_view(&story, 50 * MS, 110 * MS);

	replay_for(view, usage_observer(&usage, view));
	CHECK(usage.threads.count == 2 && usage.busy_ns == 50 * MS);
	CHECK(usage.threads.items[0].thread->tid == 1 &&
	      usage.threads.items[0].time[SPAN_RUNNING] == 30 * MS);
	CHECK(usage.threads.items[1].time[SPAN_RUNNING] == 20 * MS &&
	      usage.threads.items[1].time[SPAN_RUNNABLE] == -1);
	usage_free(&usage);
	story_end(&story);
}

static void a_sleep_is_not_given_the_running_time_that_follows_it(void)
{
	struct story story;
	struct usage usage;

	story_begin(&story, 1, 1000 * MS);
	add_counter(&story, COUNTER_IDLE_TIME, CLASS_DELTA)->style.per_cpu = true;
	for (int64_t time = 0; time <= 1000 * MS; time += 100 * MS)
		add_reading(&story, time, 0, 0);
	add_counter(&story, COUNTER_THREAD_TIME, CLASS_DELTA)->has_threads = true;
	add_reading(&story, 1000 * MS, 1, 80 * MS);

	struct view *view = story_view(&story, 850 * MS, 950 * MS);

	replay_for(view, usage_observer(&usage, view));
	CHECK(usage.busy_ns == 40 * MS);
	usage_free(&usage);
	story_end(&story);
}

/* The second reading comes as the thread leaves, and the switch at that time is fed first. */
static void a_thread_counts_only_while_it_runs(void)
{
	struct story story;

	story_begin(&story, 1, 1000 * MS);

	struct capture_counter *faults = add_counter(&story, "faults", CLASS_DELTA);

	faults->has_threads = faults->style.per_cpu = true;
	add_reading(&story, 200 * MS, IDLE_TID, 0);
	add_switch(&story, 280 * MS, 0, 1, WAIT_OTHER);
	add_reading(&story, 300 * MS, 1, 1000);
	add_switch(&story, 310 * MS, 0, IDLE_TID, WAIT_OTHER);
	add_switch(&story, 380 * MS, 0, 1, WAIT_OTHER);
	add_switch(&story, 390 * MS, 0, IDLE_TID, WAIT_OTHER);
	add_reading(&story, 390 * MS, 1, 50);
	CHECK(summarise(&story, 100 * MS, 280 * MS).total == 0);
	CHECK(summarise(&story, 280 * MS, 290 * MS).total == 500);
	CHECK(summarise(&story, 290 * MS, 382 * MS).total == 500 + 10);
	story_end(&story);
}

int main(void)
{
	steady_counter();
	increment_at_time_zero();
	for (uint64_t seed = 1; seed <= 100; seed++) {
		adjacent_ranges_add_up(seed, CLASS_DELTA);
		adjacent_ranges_add_up(seed, CLASS_INCIDENT);
	}
	extreme_amounts();
	incidents();
	levels();
	bins();
	energy();
	polled_running_times();
	a_thread_counts_only_while_it_runs();
	a_sleep_is_not_given_the_running_time_that_follows_it();
	return check_status();
}
