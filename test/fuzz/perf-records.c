/*
 * A ring buffer's records through the tracker, as the recorder feeds it. The input is a byte of
 * options, a struct perf_layout, and the records.
 */
#include "fuzz.h"

#include "perf/tracker.h"

/* Looks at all that an event points to, for the sanitizers to judge. */
static void check_event(void *context, const struct event *event)
{
	size_t images = intern_count(context);

	if (event->kind == EVENT_THREAD)
		require(event->thread.image < images && strlen(event->thread.name) < 64);
	if (event->kind != EVENT_SAMPLE)
		return;
	require(event->sample.depth && event->sample.executable < images);
	for (size_t i = 0; i < event->sample.depth; i++)
		require(event->sample.stack[i].image < images);
}

static bool is_within(const struct perf_event_header *record, const void *part, size_t size)
{
	const char *start = (const char *)record, *at = part;

	return !size || (at >= start && size <= record->size && at + size <= start + record->size);
}

static void take_sample(struct tracker *tracker, struct moment at,
			const struct perf_event_header *record, const struct perf_layout *layout)
{
	struct perf_sample sample;
	const struct perf_reading *reading = &sample.reading;

	if (!perf_parse_sample(record, layout, &sample))
		return;
	size_t reading_size = reading->count ? 8 * ((reading->count - 1) * reading->stride + 1) : 0;
	size_t registers = sample.registers ? __builtin_popcountll(layout->user_registers) : 0;

	require(is_within(record, sample.raw.data, sample.raw.size));
	require(is_within(record, sample.stack.data, sample.stack.size));
	require(is_within(record, sample.registers, 8 * registers));
	require(is_within(record, reading->values, reading_size));
	require(!reading->ids || is_within(record, reading->ids, reading_size));
	tracker_has_caught(tracker, at, sample.tid);
	tracker_sample(tracker, at, &sample);
	tracker_leaving(tracker, at.core, sample.tid);
}

/* Each record has an allocation of its own, so that a read past its end is seen. */
static struct perf_event_header *take_record(struct slice *input)
{
	struct perf_event_header header;

	if (input->size < sizeof(header))
		return NULL;
	memcpy(&header, input->data, sizeof(header));
	header.size = MIN(MAX(header.size, sizeof(header)), input->size) & ~7U;

	struct perf_event_header *record = xzalloc(1, header.size);

	memcpy(record, input->data, header.size);
	*record = header;
	*input = slice_from(*input, header.size);
	return record;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice input = { .data = (const char *)data, .size = size };
	uint8_t flags = fuzz_take_byte(&input);
	struct perf_layout layout;
	struct intern images = { 0 };

	if (input.size < sizeof(layout))
		return 0;
	memcpy(&layout, input.data, sizeof(layout));
	input = slice_from(input, sizeof(layout));
	images_init(&images);

	struct tracker *tracker =
		tracker_new((struct image_namer){ .images = &images },
			    (struct event_sink){ .take = check_event, .context = &images },
			    (struct tracker_options){ .system_wide = flags & 1,
						      .thumb_addresses = flags & 2,
						      .infer_switches = flags & 4 });
	struct moment at = { 0 };

	tasks_add_existing(tracker_tasks(tracker), 100, 100, "/app", "app");
	for (struct perf_event_header *record; (record = take_record(&input)); free(record)) {
		struct perf_stamp stamp = { 0 };

		perf_parse_stamp(record, &layout, &stamp);
		at = (struct moment){ .core = (int32_t)(stamp.time & 1),
				      .time = at.time + 1,
				      .previous = at.time };
		if (record->type == PERF_RECORD_SAMPLE)
			take_sample(tracker, at, record, &layout);
		else
			tracker_record(tracker, at, record, &stamp);
		tasks_forget_exited(tracker_tasks(tracker), at.time - (flags >> 3));
	}
	tracker_free(tracker);
	intern_free(&images);
	return 0;
}
