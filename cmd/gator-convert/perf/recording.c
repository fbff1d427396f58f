#include "gator-convert/perf/recording.h"

#include "machine/trace-format.h"
#include "util/slice.h"

#include <elf.h>
#include <sys/utsname.h>

#define BUILD_ID_MAX      20
#define BUILD_ID_HAS_SIZE (1 << 15)

/* Where write_backward and sample_max_stack are, which the headers before Linux 4.8 lack. */
#define FLAGS_OFFSET     40
#define WRITE_BACKWARD   (UINT64_C(1) << 27)
#define DEPTH_MAX_OFFSET 108

void recording_free(struct recording *recording)
{
	vec_free(&recording->events);
	vec_free(&recording->event_names);
	vec_free(&recording->streams);
	idmap_free(&recording->stream_by_id);
	idmap_free(&recording->pmu_names);
	intern_free(&recording->listed_paths);
	vec_free(&recording->build_ids);
	buffer_free(&recording->kallsyms);
	buffer_free(&recording->split);
	pool_free(&recording->pool);
}

static void add_stream(struct recording *recording, uint64_t id, uint64_t event)
{
	if (event >= recording->events.count || idmap_find(&recording->stream_by_id, id))
		return;
	idmap_put(&recording->stream_by_id, id)->index = recording->streams.count;
	vec_push(&recording->streams, (struct event_stream){ .event = event, .core = NO_CORE });
}

const struct event_stream *recording_stream(const struct recording *recording, uint64_t id)
{
	const struct idmap_slot *slot = idmap_find(&recording->stream_by_id, id);

	return slot ? &recording->streams.items[slot->index] : NULL;
}

int recording_add_event(struct recording *recording, struct slice attr, struct slice ids,
			struct error *error)
{
	struct recorded_event event = { 0 };
	struct cursor in = cursor_over(attr.data, attr.size);

	if (attr.size < PERF_ATTR_SIZE_VER0)
		return fail(error, "an event's attributes are damaged");
	if (recording->events.count == RECORDED_EVENTS_MAX)
		return fail(error, "it has more than %d events", RECORDED_EVENTS_MAX);
	memcpy(&event.attr, attr.data, MIN(attr.size, sizeof(event.attr)));
	unpack_bytes(&in, FLAGS_OFFSET);
	event.overwrites = take_u64(&in) & WRITE_BACKWARD;
	unpack_bytes(&in, DEPTH_MAX_OFFSET - FLAGS_OFFSET - sizeof(uint64_t));
	take_value(&in, &event.depth_max, sizeof(event.depth_max));
	event.layout = (struct perf_layout){ .sample_type = event.attr.sample_type,
					     .read_format = event.attr.read_format,
					     .user_registers = event.attr.sample_regs_user };
	event.name = *vec_at(&recording->event_names, recording->events.count);
	vec_push(&recording->events, event);
	for (in = cursor_over(ids.data, ids.size); cursor_left(&in) >= sizeof(uint64_t);)
		add_stream(recording, take_u64(&in), recording->events.count - 1);
	return 0;
}

/* A length, and then that many bytes, the last of which are padding. NULL if it is empty. */
static const char *take_string(struct recording *recording, struct cursor *in)
{
	struct slice text = unpack_bytes(in, take_u32(in));

	return text.size && *text.data ? pool_copy(&recording->pool, text.data, text.size) : NULL;
}

static void take_command_line(struct recording *recording, struct cursor *in)
{
	struct buffer line = { 0 };

	for (uint32_t count = take_u32(in); count && !in->failed; count--) {
		const char *word = take_string(recording, in);

		if (word)
			buffer_join(&line, " ", line.size ? word : path_base(word));
	}
	if (line.size)
		recording->command_line = pool_strdup(&recording->pool, buffer_text(&line));
	buffer_free(&line);
}

static void take_event_names(struct recording *recording, struct cursor *in)
{
	uint32_t count = take_u32(in), attr_size = take_u32(in);

	/* A stream may have the names before the events, or after. */
	for (size_t i = 0; i < MIN(count, RECORDED_EVENTS_MAX) && !in->failed; i++) {
		unpack_bytes(in, attr_size);
		uint64_t ids = take_u32(in);
		const char *name = take_string(recording, in);

		if (name && !is_letter(*name) && !is_digit(*name))
			name = NULL;
		*vec_at(&recording->event_names, i) = name;
		if (i < recording->events.count)
			recording->events.items[i].name = name;
		unpack_bytes(in, ids * sizeof(uint64_t));
	}
}

static void take_pmus(struct recording *recording, struct cursor *in)
{
	for (uint32_t count = take_u32(in); count && !in->failed; count--) {
		uint32_t type = take_u32(in);

		idmap_put(&recording->pmu_names, type)->pointer =
			(void *)take_string(recording, in);
	}
}

/* Before perf 5.10 gave the size, a short id was only padded with zeros. */
static size_t build_id_size(const struct framed *record, const uint8_t *id)
{
	size_t size = BUILD_ID_MAX;

	if (record->header.misc & BUILD_ID_HAS_SIZE)
		return MIN(id[BUILD_ID_MAX], size);
	while (size && !load_le32(id + size - sizeof(uint32_t)))
		size -= sizeof(uint32_t);
	return size;
}

static void take_build_id(struct recording *recording, const struct framed *record)
{
	struct cursor in = framed_body(record);
	uint8_t id[BUILD_ID_MAX + 4] = { 0 };

	take_u32(&in); /* which guest */
	take_value(&in, id, sizeof(id));

	struct slice path = unpack_c_string(&in);

	if (in.failed || !build_id_size(record, id))
		return;

	const char *digits = text_hex(id, build_id_size(record, id), &recording->pool);
	uint32_t index = intern_bytes(&recording->listed_paths, path.data, path.size);
	string_list *ids = &recording->build_ids;

	if (index == ids->count)
		vec_push(ids, digits);
	else if (ids->items[index] && !text_equal(ids->items[index], digits))
		ids->items[index] = NULL;
}

/* The section's entries are shaped like records, though their type may be zero. */
static void take_build_ids(struct recording *recording, struct cursor *in)
{
	while (cursor_left(in) >= sizeof(struct perf_event_header)) {
		struct framed entry;

		memcpy(&entry.header, in->at, sizeof(entry.header));
		entry.whole = unpack_bytes(in, entry.header.size);
		if (entry.whole.size < sizeof(entry.header))
			return;
		take_build_id(recording, &entry);
	}
}

const char *recording_build_id(const struct recording *recording, const char *path)
{
	uint32_t index = intern_find(&recording->listed_paths, path, strlen(path));

	return index == INTERN_NONE ? NULL : recording->build_ids.items[index];
}

void recording_take_feature(struct recording *recording, uint64_t feature, struct cursor in)
{
	switch (feature) {
	case FEATURE_TRACING_DATA:
		recording->tracing_data = unpack_bytes(&in, cursor_left(&in));
		break;
	case FEATURE_BUILD_IDS:
		take_build_ids(recording, &in);
		break;
	case FEATURE_HOST:
		recording->host = take_string(recording, &in);
		break;
	case FEATURE_RELEASE:
		recording->release = take_string(recording, &in);
		break;
	case FEATURE_ARCHITECTURE:
		recording->architecture = take_string(recording, &in);
		break;
	case FEATURE_CORES:
		recording->cores = take_u32(&in);
		recording->cores *= recording->cores <= CORES_MAX;
		break;
	case FEATURE_COMMAND_LINE:
		take_command_line(recording, &in);
		break;
	case FEATURE_EVENT_NAMES:
		take_event_names(recording, &in);
		break;
	case FEATURE_PMUS:
		take_pmus(recording, &in);
		break;
	case FEATURE_DIRECTORY:
		recording->is_directory = true;
		break;
	}
}

static int take_attributes(struct recording *recording, struct cursor in, struct error *error)
{
	struct cursor head = in;

	take_u32(&head); /* the event's type */

	uint32_t size = take_u32(&head);
	struct slice attr = unpack_bytes(&in, size ? size : PERF_ATTR_SIZE_VER0);

	return recording_add_event(recording, attr, unpack_bytes(&in, cursor_left(&in)), error);
}

static void take_id_index(struct recording *recording, struct cursor in)
{
	for (uint64_t count = take_u64(&in); count; count--) {
		uint64_t entry[4] = { 0 }; /* the id, its ring, its core and its thread */

		take_value(&in, entry, sizeof(entry));
		if (in.failed)
			return;
		struct event_stream *stream = (void *)recording_stream(recording, entry[0]);

		if (stream && entry[2] < CORES_MAX) {
			stream->core = (int32_t)entry[2];
			stream->watches_core = (int32_t)entry[3] == -1;
		}
	}
}

static void take_event_ids(struct recording *recording, struct cursor in)
{
	for (uint64_t count = take_u64(&in); count && !in.failed; count--) {
		uint64_t event = take_u64(&in), id = take_u64(&in);

		add_stream(recording, id, event);
	}
}

static void take_kallsyms(struct recording *recording, struct cursor in)
{
	struct slice text = unpack_bytes(&in, take_u32(&in));

	recording->kallsyms.size = 0;
	buffer_add(&recording->kallsyms, text.data, text.size);
}

/* simpleperf cuts up a record that would be too long for perf. Only that of the symbols matters. */
static void join_split(struct recording *recording)
{
	struct slice joined = { .data = buffer_text(&recording->split),
				.size = recording->split.size };
	struct framed record;

	if (framed_take(&joined, &record) && record.header.type == RECORD_KALLSYMS)
		take_kallsyms(recording, framed_body(&record));
	buffer_free(&recording->split);
}

int recording_take_record(struct recording *recording, const struct framed *record,
			  struct error *error)
{
	struct cursor in = framed_body(record);
	uint64_t feature;

	switch (record->header.type) {
	case RECORD_ATTRIBUTES:
		return take_attributes(recording, in, error);
	case RECORD_FEATURE:
		feature = take_u64(&in);
		recording_take_feature(recording, feature, in);
		break;
	case RECORD_TRACING_DATA:
	case RECORD_SIMPLEPERF_TRACING_DATA:
		recording_take_feature(recording, FEATURE_TRACING_DATA, in);
		break;
	case RECORD_BUILD_ID:
		take_build_id(recording, record);
		break;
	case RECORD_ID_INDEX:
		take_id_index(recording, in);
		break;
	case RECORD_EVENT_IDS:
		take_event_ids(recording, in);
		break;
	case RECORD_KALLSYMS:
		take_kallsyms(recording, in);
		break;
	case RECORD_SPLIT:
		buffer_add(&recording->split, in.at, cursor_left(&in));
		break;
	case RECORD_SPLIT_END:
		join_split(recording);
		break;
	case RECORD_TRACE_INFO:
	case RECORD_TRACE:
		error_set(
			error,
			"it holds a hardware trace, such as SPE or CoreSight, which cannot be read");
		return fail_remedy(
			error,
			"'perf inject --itrace --strip -i FILE -o samples.data' makes samples of one");
	case RECORD_STAT_CONFIG:
		error_set(error, "it is from 'perf stat', and has no samples");
		return fail_remedy(error, "'perf stat report' shows it");
	}
	return 0;
}

/* Ids are where every event has them, so the first event's layout finds any record's. */
static uint64_t id_of(const struct recorded_event *first, const struct perf_event_header *record)
{
	struct perf_stamp stamp = { 0 };

	if (first->layout.sample_type & PERF_SAMPLE_IDENTIFIER)
		return perf_record_id(record);
	if (first->layout.sample_type & PERF_SAMPLE_ID)
		perf_parse_stamp(record, &first->layout, &stamp);
	return stamp.id;
}

bool recording_stamp(const struct recording *recording, const struct perf_event_header *record,
		     struct stamped *stamped)
{
	const struct recorded_event *events = recording->events.items;
	bool is_sample = record->type == PERF_RECORD_SAMPLE;
	struct perf_stamp *stamp = &stamped->stamp;

	*stamped = (struct stamped){ .record = record, .stamp.cpu = NO_CORE };
	if (!recording->events.count)
		return false;
	if (!is_sample && !events->attr.sample_id_all)
		return true;

	/* What perf writes itself, of the threads that it finds running, has the id 0. */
	uint64_t id = id_of(events, record);
	const struct event_stream *stream = id ? recording_stream(recording, id) : NULL;

	if (stream)
		stamped->event = stream->event;
	else if (is_sample && id && recording->events.count > 1)
		return false;

	const struct perf_layout *layout = &events[stamped->event].layout;

	if (!perf_parse_stamp(record, layout, stamp))
		return false;
	if (!(layout->sample_type & PERF_SAMPLE_CPU) || stamp->cpu < 0)
		stamp->cpu = stream ? stream->core : NO_CORE;
	if (stamp->cpu == NO_CORE && recording->cores == 1)
		stamp->cpu = 0;
	return stamp->time <= TIME_MAX && stamp->cpu < CORES_MAX;
}

/* Every version of the tracing data has each tracepoint's format in it as plain text. */
char *recording_trace_format(const struct recording *recording, const char *name)
{
	char *heading = xasprintf("name: %s\nID: ", name);
	const char *start = slice_find(recording->tracing_data, heading);

	free(heading);
	if (!start)
		return NULL;
	struct slice rest = slice_between(start, slice_end(recording->tracing_data));
	const char *last_line = slice_find(rest, "\nprint fmt: ");

	if (!last_line)
		return NULL;
	rest = slice_between(last_line + 1, slice_end(rest));
	return xstrndup(start, slice_end(slice_take(&rest, '\n')) - start);
}

const struct recorded_event *recording_every_hit(const struct recording *recording,
						 const char *format)
{
	uint64_t id = (uint64_t)trace_format_id(format);
	const struct recorded_event *found = NULL;

	vec_foreach(event, &recording->events) {
		const struct perf_event_attr *attr = &event->attr;

		if (attr->type == PERF_TYPE_TRACEPOINT && attr->config == id && !attr->freq &&
		    attr->sample_period == 1 && (attr->sample_type & PERF_SAMPLE_RAW))
			found = event;
	}
	return found;
}

/* A 32-bit perf under a 64-bit kernel is told that the machine is an armv8l. */
int recording_machine(const struct recording *recording)
{
	const char *name = recording->architecture;

	if (!name)
		return EM_NONE;
	if (text_equal(name, "x86_64"))
		return EM_X86_64;
	if (text_equal(name, "aarch64") || text_equal(name, "arm64"))
		return EM_AARCH64;
	return text_starts_with(name, "arm") ? EM_ARM : EM_NONE;
}

bool recording_is_local(const struct recording *recording)
{
	struct utsname system;

	return recording->host && recording->release && recording->architecture &&
	       uname(&system) == 0 && text_equal(recording->host, system.nodename) &&
	       text_equal(recording->release, system.release) &&
	       text_equal(recording->architecture, system.machine);
}
