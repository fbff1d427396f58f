/*
 * Where one record of a perf.data file ends and the next begins. The numbers are those of perf's
 * perf.data-file-format.txt and of simpleperf's record.h. All of a file is in its maker's byte
 * order.
 */
#pragma once

#include "apc/pack.h"

#include <linux/perf_event.h>

/* Those that the system's headers may lack, or that the tool and not the kernel writes. */
enum record_type {
	RECORD_KERNEL_SYMBOL = 17,
	RECORD_DEFERRED_CHAIN = 22,

	RECORD_FIRST_OF_TOOL = 64,
	RECORD_ATTRIBUTES = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_ID_INDEX = 69,
	RECORD_TRACE_INFO = 70,
	RECORD_TRACE = 71,
	RECORD_STAT_CONFIG = 75,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED_PADDED = 83,

	RECORD_FIRST_OF_SIMPLEPERF = 32768,
	RECORD_KALLSYMS = 32769,
	RECORD_SPLIT = 32772,
	RECORD_SPLIT_END = 32773,
	RECORD_EVENT_IDS = 32774,
	RECORD_SIMPLEPERF_TRACING_DATA = 32777,
};

/* It points into the bytes that it was taken from, and so may not be aligned. */
struct framed {
	struct perf_event_header header;
	struct slice whole; /* with whatever follows the record and belongs to it */
};

/* Room for an aligned copy of any of the kernel's records. */
union record_room {
	struct perf_event_header header;
	uint64_t words[(UINT16_MAX + 1) / sizeof(uint64_t)];
};

static inline void take_value(struct cursor *in, void *value, size_t size)
{
	struct slice bytes = unpack_bytes(in, size);

	if (bytes.size)
		memcpy(value, bytes.data, size);
}

static inline uint32_t take_u32(struct cursor *in)
{
	uint32_t value = 0;

	take_value(in, &value, sizeof(value));
	return value;
}

static inline uint64_t take_u64(struct cursor *in)
{
	uint64_t value = 0;

	take_value(in, &value, sizeof(value));
	return value;
}

static inline struct cursor framed_body(const struct framed *record)
{
	return cursor_over(record->whole.data + sizeof(record->header),
			   record->whole.size - sizeof(record->header));
}

/* Takes a record off `rest`. Returns false, and leaves it alone, if no whole record begins it. */
static inline bool framed_take(struct slice *rest, struct framed *record)
{
	struct cursor in = cursor_over(rest->data, rest->size);

	record->header = (struct perf_event_header){ 0 };
	take_value(&in, &record->header, sizeof(record->header));

	uint64_t size = record->header.size;

	if (record->header.type > RECORD_FIRST_OF_SIMPLEPERF)
		size += (uint32_t)record->header.misc << 16;
	else if (record->header.type == RECORD_TRACING_DATA)
		size += take_u32(&in);
	if (!record->header.type || size < sizeof(record->header) || size > rest->size)
		return false;
	record->whole = (struct slice){ .data = rest->data, .size = size };
	rest->data += size;
	rest->size -= size;
	return true;
}

/* One of the kernel's records, where it is or else in `room`. */
static inline const struct perf_event_header *framed_aligned(const struct framed *record,
							     union record_room *room)
{
	if ((uintptr_t)record->whole.data % sizeof(uint64_t) == 0)
		return (const void *)record->whole.data;
	return memcpy(room, record->whole.data, record->whole.size);
}
