/* Reading a perf ring, whose kernel is played by the test. */
#include "gator-record/perf/ring.c" /* NOLINT(bugprone-suspicious-include) */
#include "check.h"

#define SIZE (16 * KIB)

/* Its size does not divide the ring's, so that some wrap around. */
struct numbered {
	struct perf_event_header header;
	uint64_t number, padding[3];
};

static struct perf_event_mmap_page control;
static _Alignas(uint64_t) char data[SIZE];

static bool kernel_write(uint64_t number)
{
	struct numbered record = { .header = { .type = PERF_RECORD_SAMPLE, .size = sizeof(record) },
				   .number = number };
	char bytes[sizeof(record)];

	if (control.data_head - control.data_tail + sizeof(record) > SIZE)
		return false;
	memcpy(bytes, &record, sizeof(record));
	for (size_t i = 0; i < sizeof(record); i++)
		data[control.data_head++ % SIZE] = bytes[i];
	return true;
}

static void a_reader_that_keeps_pace_loses_nothing(void)
{
	struct ring ring = { .fd = -1, .control = &control, .data = data, .size = SIZE };
	uint64_t written = 0, read = 0;

	while (control.data_head < SIZE * 9 / 10)
		CHECK(kernel_write(written++));
	for (int drain = 0; drain < 5; drain++) {
		ring_refresh(&ring);
		for (const struct perf_event_header *record; (record = ring_peek(&ring));) {
			CHECK(kernel_write(written++));
			CHECK(((const struct numbered *)record)->number == read++);
			ring_consume(&ring, record);
		}
		ring_release(&ring);
		CHECK(control.data_tail == read * sizeof(struct numbered));
	}
	CHECK(read > 4 * SIZE / sizeof(struct numbered));
	buffer_free(&ring.unwrapped);
}

int main(void)
{
	a_reader_that_keeps_pace_loses_nothing();
	return check_status();
}
