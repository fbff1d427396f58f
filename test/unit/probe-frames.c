/* The probe's frames becoming rows, on a clock that the test controls. */
#include "gator-record/energy/probe-frames.c" /* NOLINT(bugprone-suspicious-include) */
#include "apc/pack.h"
#include "check.h"

#define MINUTE_ROWS (60 * ENERGY_RATE)

static struct energy_layout layout;

static void begin(struct probe_frames *frames, int32_t milliohms, int64_t started)
{
	energy_layout_for(&layout, &(struct energy_settings){ .milliohms = { milliohms } });
	probe_frames_init(frames, &layout, started);
}

static void feed(struct probe_frames *frames, int64_t sequence, uint16_t power, int64_t now)
{
	const uint16_t frame[] = { htole16(sequence), htole16(power), htole16(5000), htole16(200) };

	probe_frames_feed(
		frames, (struct slice){ .data = (const char *)frame, .size = sizeof(frame) }, now);
}

static int64_t row_count(const struct probe_frames *frames)
{
	return (int64_t)(frames->rows.size / energy_row_size(&layout));
}

static uint32_t value(const struct probe_frames *frames, size_t row, enum energy_field field)
{
	return load_le32(frames->rows.data + (row * ENERGY_FIELDS + field) * ENERGY_VALUE_SIZE);
}

static void scaling(void)
{
	struct probe_frames frames;

	begin(&frames, 1, 0);
	feed(&frames, 0, UINT16_MAX, 0);
	CHECK(value(&frames, 0, FIELD_POWER) == UINT16_MAX * 100);
	CHECK(value(&frames, 0, FIELD_VOLTAGE) == 5000);
	CHECK(value(&frames, 0, FIELD_CURRENT) == 20000);
	probe_frames_free(&frames);
}

static void frames_before_time_zero_are_dropped(void)
{
	struct probe_frames frames;

	begin(&frames, 100, -30 * ROW_NS);
	for (int i = 0; i < 50; i++)
		feed(&frames, i, i, (i - 29) * ROW_NS);
	CHECK(row_count(&frames) == 20 && value(&frames, 0, FIELD_POWER) == 30);
	probe_frames_free(&frames);
}

static void gap_across_the_wrap(void)
{
	struct probe_frames frames;

	begin(&frames, 100, 0);
	feed(&frames, UINT16_MAX - 1, 7, ROW_NS);
	feed(&frames, 2, 9, 5 * ROW_NS);
	CHECK(frames.gaps == 1 && frames.missing == 3 && row_count(&frames) == 5);
	CHECK(value(&frames, 3, FIELD_POWER) == 7 && value(&frames, 4, FIELD_POWER) == 9);
	probe_frames_free(&frames);
}

static void long_gap_is_believed_only_if_the_time_has_passed(int64_t now, bool believed)
{
	struct probe_frames frames;

	begin(&frames, 100, 0);
	feed(&frames, 0, 7, ROW_NS);
	feed(&frames, 15000, 9, now);
	CHECK(frames.lost_framing == !believed);
	CHECK(frames.next_row == (believed ? 15001 : 0));
	probe_frames_free(&frames);
}

/* Ten minutes, in which frames are read up to 20 ms late. */
static void drift(int ppm)
{
	struct probe_frames frames;
	uint64_t seed = 1;
	int64_t now = 0, worst = 0;

	begin(&frames, 100, 0);
	for (int64_t i = 0; i < 10 * MINUTE_ROWS; i++) {
		int64_t sent = (i + 1) * ROW_NS * 1000000 / (1000000 + ppm);
		int64_t delay = i % 1000 ? 0 : random_below(&seed, 20 * NS_PER_MS);

		now = MAX(now, sent + delay);
		feed(&frames, i, 1, now);
		frames.rows.size = 0;
		worst = MAX(worst, llabs(frames.next_row * ROW_NS - sent));
	}
	CHECK(worst <= (ppm ? 2 * NS_PER_MS : 0));
	CHECK(!frames.gaps && !frames.lost_framing);
	probe_frames_free(&frames);
}

int main(void)
{
	scaling();
	frames_before_time_zero_are_dropped();
	gap_across_the_wrap();
	long_gap_is_believed_only_if_the_time_has_passed(1501 * NS_PER_MS, true);
	long_gap_is_believed_only_if_the_time_has_passed(2 * ROW_NS, false);
	drift(0);
	drift(300);
	drift(-300);
	return check_status();
}
