/*
 * The Energy Probe's stream. The input is a byte for each channel's shunt and one for the probe's
 * head start, and then pieces, each after a byte that says how much later it came.
 */
#include "fuzz.h"

#include "gator-record/energy/probe-frames.h"

static int64_t take_delay(struct slice *input)
{
	int64_t byte = fuzz_take_byte(input);

	return byte * byte * 20000;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice input = { .data = (const char *)data, .size = size };
	struct energy_settings settings = { 0 };
	struct energy_layout layout;
	struct probe_frames frames;
	int64_t now = 0, rows = 0, frames_sent = 0;

	for (int channel = 0; channel < PROBE_CHANNELS; channel++)
		settings.milliohms[channel] = fuzz_take_byte(&input);
	energy_layout_for(&layout, &settings);
	if (!layout.count)
		return 0;
	probe_frames_init(&frames, &layout, -take_delay(&input));
	for (int pieces = 0; input.size && !frames.lost_framing && pieces < 40; pieces++) {
		now += take_delay(&input);

		struct slice piece = fuzz_take_piece(&input);

		probe_frames_feed(&frames, piece, now);
		frames_sent += (int64_t)(piece.size / (2 + 2 * layout.count) + 1);

		/*
		 * A row's number is its time, and no gap invents more than a second of the future.
		 */
		require(frames.rows.size % energy_row_size(&layout) == 0);
		rows += (int64_t)(frames.rows.size / energy_row_size(&layout));
		require(frames.lost_framing ? rows >= frames.next_row
					    : rows == MAX(frames.next_row, 0));
		require(rows <= energy_rows_before(&layout, now + NS_PER_SEC) + frames_sent);
		frames.rows.size = 0;
	}
	probe_frames_free(&frames);
	return 0;
}
