#include "perf/record.h"

#include "util/text.h"

#include <stdio.h>
#include <sys/sysmacros.h>

struct words {
	const uint64_t *at, *end;
	bool failed;
};

static const uint64_t *take_words(struct words *in, uint64_t count)
{
	if (count > (uint64_t)(in->end - in->at)) {
		in->failed = true;
		return NULL;
	}
	in->at += count;
	return in->at - count;
}

static uint64_t take_if(struct words *in, uint64_t present)
{
	const uint64_t *word = present ? take_words(in, 1) : NULL;

	return word ? *word : 0;
}

static void take_halves(struct words *in, uint64_t present, int32_t *first, int32_t *second)
{
	uint64_t word = take_if(in, present);
	int32_t halves[2];

	memcpy(halves, &word, sizeof(halves));
	*first = halves[0];
	*second = halves[1];
}

static struct words body_of(const struct perf_event_header *record)
{
	const uint64_t *first = perf_record_words(record);

	return (struct words){ .at = first,
			       .end = first + perf_record_word_count(record),
			       .failed = false };
}

bool perf_parse_stamp(const struct perf_event_header *record, const struct perf_layout *layout,
		      struct perf_stamp *stamp)
{
	const uint64_t trailer = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
				 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	uint64_t type = layout->sample_type;
	bool is_sample = record->type == PERF_RECORD_SAMPLE;
	struct words in = body_of(record);
	int32_t reserved;

	if (is_sample) {
		take_if(&in, type & PERF_SAMPLE_IDENTIFIER);
		take_if(&in, type & PERF_SAMPLE_IP);
	} else {
		take_words(&in, (in.end - in.at) - __builtin_popcountll(type & trailer));
	}
	take_halves(&in, type & PERF_SAMPLE_TID, &stamp->pid, &stamp->tid);
	stamp->time = take_if(&in, type & PERF_SAMPLE_TIME);
	take_if(&in, is_sample && (type & PERF_SAMPLE_ADDR));
	stamp->id = take_if(&in, type & PERF_SAMPLE_ID);
	take_if(&in, type & PERF_SAMPLE_STREAM_ID);
	take_halves(&in, type & PERF_SAMPLE_CPU, &stamp->cpu, &reserved);
	return !in.failed;
}

static void take_reading(struct words *in, uint64_t format, struct perf_reading *reading)
{
	const uint64_t format_lost = 1 << 4; /* PERF_FORMAT_LOST, from Linux 6.0 */
	bool has_id = format & PERF_FORMAT_ID;
	const uint64_t *first = in->at;
	uint64_t count = take_if(in, true);

	reading->time_enabled = take_if(in, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	reading->time_running = take_if(in, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	reading->stride = 1 + has_id + !!(format & format_lost);
	if (format & PERF_FORMAT_GROUP) {
		reading->count = MIN(count, UINT16_MAX);
		reading->values = take_words(in, reading->count * reading->stride);
		reading->ids = has_id && reading->values ? reading->values + 1 : NULL;
	} else {
		reading->count = 1;
		reading->values = first;
		reading->ids = has_id ? in->at : NULL;
		take_if(in, has_id);
		reading->lost = take_if(in, format & format_lost);
	}
}

bool perf_parse_reading(const uint64_t *words, size_t count, uint64_t read_format,
			struct perf_reading *reading)
{
	struct words in = { .at = words, .end = words + count, .failed = false };

	take_reading(&in, read_format, reading);
	return !in.failed;
}

static void take_raw(struct words *in, struct slice *raw)
{
	const char *start = (const char *)in->at;
	uint32_t size = 0;

	if (in->at < in->end)
		memcpy(&size, start, sizeof(size));
	if (take_words(in, ((uint64_t)size + sizeof(size) + 7) / 8))
		*raw = (struct slice){ .data = start + sizeof(size), .size = size };
}

static void take_user_state(struct words *in, const struct perf_layout *layout,
			    struct perf_sample *sample)
{
	sample->register_abi = take_if(in, layout->sample_type & PERF_SAMPLE_REGS_USER);
	sample->register_mask = layout->user_registers;
	if (sample->register_abi)
		sample->registers = take_words(in, __builtin_popcountll(layout->user_registers));

	uint64_t room = take_if(in, layout->sample_type & PERF_SAMPLE_STACK_USER);
	const uint64_t *stack = take_words(in, room / 8);
	uint64_t used = take_if(in, room);

	if (!stack)
		return;
	sample->stack_room = room / 8 * 8;
	sample->stack = (struct slice){ .data = (const char *)stack,
					.size = MIN(used, sample->stack_room) };
}

bool perf_parse_sample(const struct perf_event_header *record, const struct perf_layout *layout,
		       struct perf_sample *sample)
{
	uint64_t type = layout->sample_type;
	struct words in = body_of(record);
	int32_t reserved;

	*sample = (struct perf_sample){
		.in_kernel =
			(record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL,
	};
	sample->id = take_if(&in, type & PERF_SAMPLE_IDENTIFIER);
	sample->ip = take_if(&in, type & PERF_SAMPLE_IP);
	take_halves(&in, type & PERF_SAMPLE_TID, &sample->pid, &sample->tid);
	sample->time = take_if(&in, type & PERF_SAMPLE_TIME);
	take_if(&in, type & PERF_SAMPLE_ADDR);
	if (type & PERF_SAMPLE_ID)
		sample->id = take_if(&in, true);
	sample->stream_id = take_if(&in, type & PERF_SAMPLE_STREAM_ID);
	take_halves(&in, type & PERF_SAMPLE_CPU, &sample->cpu, &reserved);
	sample->period = take_if(&in, type & PERF_SAMPLE_PERIOD);
	if (type & PERF_SAMPLE_READ)
		take_reading(&in, layout->read_format, &sample->reading);

	uint64_t chain_size = take_if(&in, type & PERF_SAMPLE_CALLCHAIN);

	sample->chain = take_words(&in, chain_size);
	sample->chain_size = chain_size;
	if (type & PERF_SAMPLE_RAW)
		take_raw(&in, &sample->raw);
	if (!(type & PERF_SAMPLE_BRANCH_STACK))
		take_user_state(&in, layout, sample);
	return !in.failed;
}

/* Three words hold a device and an inode, or else a build id after its size. */
static void take_file_identity(struct words *in, unsigned misc, struct mapping_report *report)
{
	const unsigned has_build_id = 1 << 14; /* PERF_RECORD_MISC_MMAP_BUILD_ID, from Linux 5.12 */
	const size_t id_offset = 4, id_max = 20;
	const uint8_t *start = (const uint8_t *)in->at;
	int32_t major, minor;

	take_halves(in, true, &major, &minor);
	uint64_t inode = take_if(in, true), generation = take_if(in, true);

	take_words(in, 1);
	if (!(misc & has_build_id)) {
		report->device = makedev(major, minor);
		report->inode = inode;
		report->generation = (uint32_t)generation;
	} else if (!in->failed) {
		report->build_id = (struct slice){ .data = (const char *)start + id_offset,
						   .size = MIN(*start, id_max) };
	}
}

bool perf_parse_mapping(const struct perf_event_header *record, struct mapping_report *report)
{
	struct words in = body_of(record);

	take_halves(&in, true, &report->pid, &report->tid);
	report->mapping.start = take_if(&in, true);
	report->mapping.end = report->mapping.start + take_if(&in, true);
	report->mapping.file_offset = take_if(&in, true);
	if (record->type == PERF_RECORD_MMAP2)
		take_file_identity(&in, record->misc, report);
	report->path = (const char *)in.at;
	return !in.failed && !(record->misc & PERF_RECORD_MISC_MMAP_DATA) &&
	       memchr(in.at, '\0', (in.end - in.at) * sizeof(*in.at));
}
