#include "gator-record/energy/probe-frames.h"

#include <endian.h>

#define ROW_NS (NS_PER_SEC / ENERGY_RATE)

/* The probe reports as though every shunt were this. */
#define NOMINAL_MILLIOHMS 100

/* A gap that would put a frame this far into the future is no gap, but a byte that was lost. */
#define FUTURE_MAX_NS (500 * NS_PER_MS)

/*
 * Two crystals differ by up to 100 ppm, which is 6 ms a minute. The promptest frame of each second
 * shows how far the probe's clock is out, and a few rows are repeated or dropped to follow it.
 */
#define DRIFT_TOLERATED_NS NS_PER_MS
#define DRIFT_ROWS         5

void probe_frames_init(struct probe_frames *frames, const struct energy_layout *layout,
		       int64_t started)
{
	*frames = (struct probe_frames){ .layout = layout,
					 .next_row = MIN(started / ROW_NS, 0),
					 .least_lag = INT64_MAX,
					 .window_end = NS_PER_SEC };
}

void probe_frames_free(struct probe_frames *frames)
{
	buffer_free(&frames->rows);
	buffer_free(&frames->partial);
}

static void add_rows(struct probe_frames *frames, int64_t count)
{
	for (; count > 0; count--) {
		if (frames->surplus)
			frames->surplus--;
		else if (frames->next_row++ >= 0)
			buffer_add(&frames->rows, frames->values, energy_row_size(frames->layout));
	}
}

static uint16_t word_at(const char *frame, size_t index)
{
	return (uint8_t)frame[2 * index] | (uint8_t)frame[2 * index + 1] << 8;
}

static void scale_values(struct probe_frames *frames, const char *frame)
{
	for (size_t i = 0; i < frames->layout->count; i++) {
		const struct energy_column *column = &frames->layout->columns[i];
		uint32_t value = word_at(frame, 1 + i);

		if (column->field != FIELD_VOLTAGE)
			value = value * NOMINAL_MILLIOHMS / column->milliohms;
		frames->values[i] = htole32(value);
	}
}

/* A missing frame is a copy of the one before it, so that a row's number is still its time. */
static void take_frame(struct probe_frames *frames, const char *frame, int64_t now)
{
	uint16_t missing = frames->started ? word_at(frame, 0) - frames->expected : 0;

	if (missing && (frames->next_row + missing) * ROW_NS > now + FUTURE_MAX_NS) {
		frames->lost_framing = true;
		frames->next_row = frames->sound_rows;
		return;
	}
	if (!missing)
		frames->sound_rows = frames->next_row;
	frames->gaps += missing > 0;
	frames->missing += missing;
	add_rows(frames, missing);
	scale_values(frames, frame);
	add_rows(frames, 1);
	frames->started = true;
	frames->expected = word_at(frame, 0) + 1;
}

static void follow_clock(struct probe_frames *frames, int64_t now)
{
	frames->least_lag = MIN(frames->least_lag, now - frames->next_row * ROW_NS);
	if (now < frames->window_end)
		return;
	if (frames->least_lag > DRIFT_TOLERATED_NS)
		add_rows(frames, DRIFT_ROWS);
	else if (frames->least_lag < -DRIFT_TOLERATED_NS)
		frames->surplus = DRIFT_ROWS;
	frames->least_lag = INT64_MAX;
	frames->window_end = now + NS_PER_SEC;
}

void probe_frames_feed(struct probe_frames *frames, struct slice bytes, int64_t now)
{
	size_t frame_size = probe_frame_size(frames->layout), used = 0;
	struct buffer *partial = &frames->partial;

	buffer_add(partial, bytes.data, bytes.size);
	for (; !frames->lost_framing && partial->size - used >= frame_size; used += frame_size)
		take_frame(frames, partial->data + used, now);
	buffer_drop_front(partial, used);
	if (used && !frames->lost_framing)
		follow_clock(frames, now);
}
